// The editors of the base and the queries, with the base's errors and lint findings.

import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { Job } from "./job.js";
import { onReplaced } from "./replacing.js";
import { baseInputs, edit, state, update } from "./state.js";
import { Symbols } from "./symbols.js";

export const baseEditor = new Editor("base");
export const queryEditor = new Editor("queries");
const symbols = new Symbols(byId("symbols"), [baseEditor, queryEditor]);
const followers = { base: [], queries: [] };

/** Restart a job whenever one of these sources changes. */
export function follow(job, ...sources) {
  for (const source of sources) followers[source].push(job);
}

function changed(source, typing) {
  for (const job of followers[source]) job.restart({ typing });
}

export function showName() {
  byId("file-name").textContent = state.name + (state.unsaved ? " (edited)" : "");
  document.title = `${state.name} – amplia`;
}

onReplaced(["base"], () => {
  baseEditor.text = state.base;
  byId("syntax").value = state.syntax;
  byId("block").value = state.block;
  byId("block-field").hidden = !state.block;
  showName();
  changed("base", false);
});

onReplaced(["queries"], () => {
  queryEditor.text = state.queries;
  changed("queries", false);
});

const review = new Job("review", {
  inputs: baseInputs,
  unfinished: "The search for flaws in the rules is unfinished.",
  stale() {
    byId("summary").classList.add("stale");
    baseEditor.withdraw();
  },
  update({ summary, syntax, problems }) {
    if (summary) {
      Object.assign(byId("summary"), { textContent: summary, className: "quiet" });
      symbols.show(syntax);
    }
    if (problems) baseEditor.report(problems);
  },
  clear(error) {
    if (byId("summary").classList.contains("stale")) byId("summary").textContent = "";
    if (/\bblocks?\b/.test(error.message)) byId("block-field").hidden = false;
    baseEditor.report([error]);
  },
});
follow(review, "base");

for (const name of ["base", "queries", "syntax", "block"]) {
  byId(name).addEventListener("input", ({ target }) => {
    if (name === "base") edit(name, { base: target.value, unsaved: true });
    else if (name === "queries") edit(name, { queries: target.value });
    else update({ [name]: target.value });
    showName();
    changed(name === "queries" ? name : "base", true);
  });
}
