// Starts the page.

import { setUpAnswers, tableInputs } from "./answers.js";
import { setUpCase } from "./case.js";
import { limitMessages } from "./connection.js";
import { setUpDetail } from "./detail.js";
import { setUpDiff } from "./diff.js";
import { byId } from "./dom.js";
import { setUpDownloads } from "./downloads.js";
import { setUpEarlier } from "./earlier.js";
import { setUpExercise } from "./exercise.js";
import { setUpFiles } from "./files.js";
import { setUpPostulate } from "./postulate.js";
import { ranksJob } from "./ranks.js";
import { fetchFile, setUpSaving } from "./saving.js";
import { restore } from "./state.js";
import { setUpTabs } from "./tabs.js";

const setup = await (await fetch("/setup")).json();
const [file, restored] = await Promise.all([
  setup.fileId ? fetchFile() : null,
  restore(setup.fileId),
]);

limitMessages(setup.messageBytes);
byId("key-panel").innerHTML = setup.key;
byId("proof-rules").innerHTML = setup.proofRules;
setUpDownloads(tableInputs);
setUpDetail();
setUpTabs({
  answers: setUpAnswers(setup.systems),
  case: setUpCase(setup.systems),
  exercise: setUpExercise(setup.derivations),
  postulate: setUpPostulate(),
  diff: setUpDiff(),
  ranks: { job: ranksJob },
});
setUpSaving();
setUpFiles(setup, file, restored);
setUpEarlier();
// Until now, what was typed would have been neither kept nor left in place.
for (const part of document.querySelectorAll("body > [inert]")) part.inert = false;
