// What the edits do to the cases: the base as it is now, against an earlier text.

import { byId } from "./dom.js";
import { Job } from "./job.js";
import { onReplaced } from "./replacing.js";
import { follow } from "./sources.js";
import { baseInputs, state } from "./state.js";

const content = byId("diff").querySelector(".content");
let earlier = "";

const job = new Job("diff", {
  region: byId("diff"),
  inputs: () =>
    state.tab === "diff" ? { ...baseInputs(), earlier, about: byId("diff-about").value } : null,
  update({ html }) {
    if (!html) return;
    content.innerHTML = html;
    job.current();
  },
  clear: () => content.replaceChildren(),
});
follow(job, "base");

export function compareWith(description, text) {
  earlier = text;
  byId("diff-earlier").textContent = description;
  job.restart();
}

export function setUpDiff() {
  onReplaced(["base"], () => compareWith("the text that this page opened", state.base));
  byId("diff-restart").onclick = () =>
    compareWith(`the text of ${new Date().toLocaleTimeString()}`, state.base);
  byId("diff-about").oninput = () => job.restart({ typing: true });
  return { job };
}
