// One case: a form with the base's attributes and atoms, and what follows from it.

import { openDetail, showDetailOf, withdrawDetail } from "./detail.js";
import { button, byId, make } from "./dom.js";
import { Job } from "./job.js";
import { onReplaced, replaceWork } from "./replacing.js";
import { follow } from "./sources.js";
import { baseInputs, bind, edit, state, update } from "./state.js";
import { BLANK } from "./work.js";

const MOST_FIELDS = 100;
const MOST_SUGGESTIONS = 1000;
const LONGEST_SHORT_NAME = 15;

const content = byId("case").querySelector(".content");
let fields = [];

const caseInputs = () => ({
  values: state.values,
  given: state.given,
  closed: state.closed,
  system: state.caseSystem,
});

const job = new Job("case", {
  region: byId("case"),
  inputs: () => (state.tab === "case" ? { ...baseInputs(), ...caseInputs() } : null),
  stale: () => state.tab === "case" && withdrawDetail(),
  update(reply) {
    if (reply.fields && JSON.stringify(reply.fields) !== JSON.stringify(fields)) {
      fields = reply.fields;
      showFields();
      showLiterals();
    }
    if (reply.html) {
      byId("conclusions").innerHTML = reply.html;
      showTies(reply.open);
      job.current();
      showSelection();
    }
  },
  clear() {
    byId("conclusions").replaceChildren();
    showTies([]);
    showDetailOf("case", null);
  },
});
follow(job, "base");

const valueOf = (name) => (Object.hasOwn(state.values, name) ? state.values[name] : "");
const isBoolean = (values) => String(values) === "true,false";
const namedValues = (values) => (Array.isArray(values) && !isBoolean(values) ? values : []);
/** A search does not mind letter case, accents, or spaces in place of _ and -. */
const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f\s_-]/g, "")
    .toLowerCase();

function showFields() {
  const sought = folded(byId("filter").value);
  const matching = fields.filter(([name, values]) =>
    [name, ...namedValues(values)].some((word) => folded(word).includes(sought)),
  );
  const shown = matching.filter(([name], index) => index < MOST_FIELDS || valueOf(name));
  byId("fields").replaceChildren(...shown.map(field));
  const more = matching.length - shown.length;
  const none = sought && !matching.length ? "No field has such a name or value." : "";
  byId("more-fields").textContent = more ? `${more} more are not shown. Find them by name.` : none;
}

/** In place of a list of values, a field may have a hint of what is to be typed. */
function field([name, valuesOrHint], index) {
  const values = Array.isArray(valuesOrHint) ? valuesOrHint : null;
  // A field of the type "number" or "date" would give no value at all for a mistake such as 10-12.
  const control = values
    ? make("select", {}, new Option("unknown", ""), ...values.map((each) => new Option(each, each)))
    : make("input", { placeholder: valuesOrHint, autocomplete: "off" });
  control.id = `field-${index}`;
  control.value = !values || values.includes(valueOf(name)) ? valueOf(name) : "";
  control.classList.toggle("set", control.value !== "");
  control.oninput = () => {
    const value = values ? control.value : control.value.trim();
    control.classList.toggle("set", value !== "");
    const entries = Object.entries({ ...state.values, [name]: value });
    edit("case", { values: Object.fromEntries(entries.filter(([, each]) => each)) });
    job.restart({ typing: !values });
  };
  const className = name.length > LONGEST_SHORT_NAME ? "long-name" : "";
  return make("div", { className }, make("label", { htmlFor: control.id }, name), control);
}

/** Suggest what may be missed: each atom, its negation, and each value of an attribute. */
function showLiterals() {
  const spelt = (name) => (/^[\p{L}_][\p{L}\p{N}\p{M}_]*$/u.test(name) ? name : `"${name}"`);
  const literals = fields.flatMap(([name, values]) =>
    isBoolean(values)
      ? [spelt(name), `!${spelt(name)}`]
      : namedValues(values).map((value) => `${spelt(name)} = ${spelt(value)}`),
  );
  const options = literals.slice(0, MOST_SUGGESTIONS).map((literal) => new Option(literal));
  byId("literals").replaceChildren(...options);
}

function showTies(literals) {
  const buttons = literals.map((literal) =>
    button(make("code", {}, literal), null, { value: literal, ariaLabel: `Why not ${literal}` }),
  );
  const lead = buttons.length ? ["See why a tie leaves open"] : [];
  byId("ties").replaceChildren(...lead, ...buttons);
}

function showSelection() {
  content.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const { conclusion, whyNot } = state;
  const chosen = [...content.querySelectorAll("button")].find((each) =>
    whyNot ? each.value === whyNot : each.dataset.conclusion === conclusion,
  );
  chosen?.setAttribute("aria-current", "true");
  if (!chosen && !whyNot) return showDetailOf("case", null);
  return showDetailOf("case", {
    title: whyNot ? make("span", {}, whyNot).innerHTML : chosen.firstElementChild.innerHTML,
    question: { ...caseInputs(), ...(whyNot ? { why_not: whyNot } : { conclusion }) },
    inputs: baseInputs(),
  });
}

function select(conclusion, whyNot) {
  update({ conclusion, whyNot });
  if (job.region.dataset.state !== "current") return;
  showSelection();
  openDetail();
}

content.addEventListener("click", ({ target }) => {
  const chosen = target.closest("button");
  if (chosen && job.region.dataset.state === "current")
    select(chosen.dataset.conclusion ?? null, chosen.value);
});

export function setUpCase(systems) {
  byId("case-system").append(...systems.map(({ name, title }) => new Option(title, name)));
  bind(byId("case-system"), "caseSystem", () => job.restart());
  bind(byId("closed"), "closed", () => job.restart());
  bind(byId("given"), "given", () => job.restart({ typing: true }), "case");
  byId("filter").oninput = showFields;
  byId("clear-case").onclick = () => replaceWork(BLANK.case);
  byId("why-not-form").onsubmit = (event) => {
    event.preventDefault();
    select(null, byId("why-not").value.trim());
  };
  onReplaced(["case"], () => {
    byId("given").value = state.given;
    byId("why-not").value = state.whyNot;
    byId("filter").value = "";
    showFields();
    job.restart();
  });
  return { job, showSelection };
}
