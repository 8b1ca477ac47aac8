// Opening examples and files, and choosing what the page begins with.

import { compareWith } from "./diff.js";
import { byId, notify } from "./dom.js";
import { decoded, isDraft } from "./drafts.js";
import { runOnce } from "./job.js";
import { onReplaced, replaceWork, setAsideNotice, showParts } from "./replacing.js";
import { baseOf, fetchFile, reconcile, withOneLineEnd } from "./saving.js";
import { baseInputs, state, update } from "./state.js";
import { BLANK, ownParts } from "./work.js";

/** Begin on another base, with its own queries and no case. */
export function open(work, then = suggestQueries) {
  replaceWork({ ...BLANK.queries, ...BLANK.case, ...work }, { then });
}

function suggestQueries() {
  const { base } = state;
  if (state.queries || !base) return;
  runOnce("suggest", baseInputs(), ({ queries }) => {
    if (!queries || state.queries || state.base !== base) return;
    update({ queries });
    showParts(["queries"]);
  });
}

async function openOwnFile() {
  const file = await fetchFile();
  if (file.error) notify(`Nothing was opened: ${file.error}.`);
  else if (file.id === state.file?.id) replaceWork(baseOf(file));
  else open(baseOf(file));
}

/** Call `use` with the name and the text of each file that the user picks. */
function onPick(input, { textBytes, messageBytes }, use) {
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    try {
      const tooLarge = new RangeError(`it is larger than the limit of ${textBytes >> 20} MiB`);
      if (file.size > messageBytes) throw tooLarge;
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      if (isDraft(text)) replaceWork(decoded(text).work);
      else if (file.size > textBytes) throw tooLarge;
      else use(file.name, withOneLineEnd(text));
    } catch (error) {
      const causes = {
        TypeError: "it is not UTF-8 text; save it as UTF-8",
        SyntaxError: "it is damaged",
      };
      notify(`${file.name} was not opened: ${causes[error.name] ?? error.message}.`);
    }
    input.value = "";
  };
}

function setUpMenu(examples, file) {
  const choices = new Map([
    ...examples.map((example) => [example.name, [example.name, () => open(example)]]),
    ["empty", ["An empty base", () => open(BLANK.base)]],
    ...(file ? [["file", [`Your file, ${file.name ?? "again"}`, openOwnFile]]] : []),
  ]);
  const menu = byId("examples");
  menu.append(...[...choices].map(([value, [label]]) => new Option(label, value)));
  onReplaced(["base"], () => (menu.value = ""));
  menu.onchange = () => {
    const { value } = menu;
    choices.get(value)?.[1]();
    menu.value = value; // So that the arrow keys can go on from here.
  };
}

/** Show the first base: what this tab had, or else the server's file, or else an example. */
export function setUpFiles(setup, file, { from, left }) {
  setUpMenu(setup.examples, file);
  onPick(byId("open-base"), setup, (name, base) => open({ name, base, own: ["base"] }));
  onPick(byId("open-queries"), setup, (_, queries) => replaceWork({ queries, own: ["queries"] }));
  onPick(byId("open-earlier"), setup, compareWith);

  const isReadable = file && !file.error;
  const hasFileOpen = isReadable && state.file?.id === file.id;
  if (hasFileOpen && from !== "this tab") update({ syntax: file.syntax, block: file.block });
  if (from) showParts(["base", "queries", "case"]);
  if (hasFileOpen) reconcile(file);
  else if (isReadable && from !== "this tab") open(baseOf(file));
  else if (!from) open(setup.first);

  if (file?.error) notify(`The file cannot be read: ${file.error}.`);
  else if (left && ownParts(left.work).length && !byId("notice").hasChildNodes())
    notify(...setAsideNotice(left, "The server was started on something else. "));
}
