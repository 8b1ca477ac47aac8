// A postulate, decided in every system. A counterexample opens as a base.

import { button, byId, make } from "./dom.js";
import { open } from "./files.js";
import { Job } from "./job.js";
import { onReplaced, replaceWork } from "./replacing.js";
import { bind, state } from "./state.js";
import { BLANK } from "./work.js";

const FIELDS = Object.keys(BLANK.postulate);
const EMPTY = "Choose a standard postulate, or type one with its conclusion.";

const content = byId("postulate").querySelector(".content");
const menu = byId("postulates");
let standard = {};

const job = new Job("postulate", {
  region: byId("postulate"),
  inputs: () =>
    state.tab === "postulate" ? Object.fromEntries(FIELDS.map((name) => [name, state[name]])) : null,
  update(reply) {
    if (reply.standard && menu.length === 1) {
      standard = reply.standard;
      menu.append(...Object.keys(standard).map((name) => new Option(name, name)));
    }
    if (!reply.parts) return;
    if (!reply.parts.length) return job.void(EMPTY);
    content.replaceChildren(...reply.parts.map(part));
    job.current();
  },
  clear: () => content.replaceChildren(),
});

function part({ html, work }) {
  const opener = work ? button("Open this base", () => openCounterexample(work)) : "";
  return make("section", {}, make("div", { innerHTML: html }), opener);
}

function openCounterexample({ systems, ...work }) {
  open({ ...BLANK.base, ...work }, () => {
    for (const box of byId("systems").querySelectorAll("input:not(:checked)"))
      if (systems.includes(box.value)) box.click();
    byId("tab-answers").click();
  });
}

export function setUpPostulate() {
  const typed = () => {
    menu.value = "";
    job.restart({ typing: true });
  };
  for (const name of FIELDS) bind(byId(name), name, typed, "postulate");
  menu.onchange = () => menu.value && replaceWork(standard[menu.value]);
  onReplaced(["postulate"], () => {
    for (const name of FIELDS) byId(name).value = state[name];
    if (FIELDS.some((name) => standard[menu.value]?.[name] !== state[name])) menu.value = "";
    job.restart();
  });
  job.restart();
  return { job };
}
