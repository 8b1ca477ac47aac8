// A typed derivation, marked step by step.

import { byId } from "./dom.js";
import { download } from "./downloads.js";
import { Editor } from "./editor.js";
import { Job } from "./job.js";
import { onReplaced, replaceWork } from "./replacing.js";
import { follow } from "./sources.js";
import { baseInputs, bind, state, update } from "./state.js";
import { Symbols } from "./symbols.js";

const content = byId("exercise").querySelector(".content");
const editor = new Editor("derivation");
new Symbols(byId("exercise-symbols"), [editor]);

const inputs = () => ({
  ...baseInputs(),
  derivation: state.derivation,
  system: state.exerciseSystem,
  against_base: state.againstBase,
});

const job = new Job("exercise", {
  region: byId("exercise"),
  inputs: () => (state.tab === "exercise" ? inputs() : null),
  stale() {
    byId("typeset").disabled = true;
    editor.light([]);
    editor.withdraw();
  },
  update({ html, problems, accepted, confirmed }) {
    if (!problems) return;
    content.innerHTML = html;
    editor.report(
      problems,
      problems.filter(({ kind }) => kind === "error"),
    );
    editor.light(accepted.map((line) => [line, "accepted"]));
    byId("typeset").disabled = !confirmed;
    job.current();
  },
  clear: () => content.replaceChildren(),
});
follow(job, "base");

export function setUpExercise(derivations) {
  update({ derivation: state.derivation ?? Object.values(derivations)[0] });
  editor.text = state.derivation;
  bind(editor.area, "derivation", () => job.restart({ typing: true }), "derivation");
  bind(byId("exercise-system"), "exerciseSystem", () => job.restart());
  bind(byId("against-base"), "againstBase", () => job.restart());
  const menu = byId("derivations");
  menu.append(...Object.keys(derivations).map((name) => new Option(name, name)));
  menu.onchange = () => menu.value && replaceWork({ derivation: derivations[menu.value] });
  editor.area.addEventListener("input", () => (menu.value = ""));
  onReplaced(["derivation"], () => {
    editor.text = state.derivation;
    if (derivations[menu.value] !== state.derivation) menu.value = "";
    job.restart();
  });
  byId("typeset").onclick = () => download("derivation", inputs());
  return { job };
}
