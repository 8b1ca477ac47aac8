// All that the user has typed or chosen, kept as this tab's draft.

import { byId, withdrawPassingNotice } from "./dom.js";
import { claim, newId, remove, store, stored, tried } from "./drafts.js";
import { migrate } from "./migration.js";
import { BLANK, isWithin, ownParts, pick } from "./work.js";

const TAB_KEY = "amplia-tab";
// After a reload, the page before may hold its draft for a moment longer.
const HANDOVER = 500;

export const state = {
  ...pick({}, Object.keys(BLANK)),
  derivation: null,
  systems: null,
  tab: "answers",
  style: "steps",
  expand: false,
  caseSystem: "w",
  closed: false,
  exerciseSystem: "",
  againstBase: false,
};

const draft = { time: Date.now(), served: "", work: state };
let id = null;
let isKept = true;

/**
 * Load this tab's draft, or else the latest for the server's file; one that is open elsewhere is
 * copied. Give `from`, which is "this tab", "another tab" or null, and `left`: this tab's draft for
 * another file, if the server has been started on a new one.
 */
export async function restore(served) {
  const ownId = migrate(served) ?? tried(() => sessionStorage.getItem(TAB_KEY));
  const drafts = await stored();
  const own = drafts.find((each) => each.id === ownId);
  const found = [own, ...drafts].find((each) => each?.served === served);
  const isFree = found && (await claim(found.id, found === own ? HANDOVER : 0));
  id = isFree ? found.id : newId();
  if (!isFree) await claim(id);
  Object.assign(draft, { served, time: found?.time ?? draft.time });
  Object.assign(state, found?.work);
  tried(() => sessionStorage.setItem(TAB_KEY, id));
  if (found && found === own) return { from: "this tab" };
  return { from: found ? "another tab" : null, left: own };
}

/** The drafts of other tabs, open or closed, and the work that was set aside. */
export async function otherDrafts() {
  const kept = [];
  for (const each of await stored()) {
    if (each.id === id) continue;
    const isEmpty = !ownParts(each.work).length;
    const repeats = (other) => !other.isOpen && isSame(each, other);
    if (!each.isOpen && (isEmpty || kept.some(repeats))) remove(each.id);
    else if (!isEmpty) kept.push(each);
  }
  return kept;
}

const isSame = (one, other) =>
  one.served === other.served &&
  one.work.name === other.work.name &&
  one.work.base === other.work.base &&
  isWithin(one.work, other.work);

/** Change the state, and say whether the browser has kept it. */
export function update(changes = {}) {
  Object.assign(state, changes);
  isKept = store(id, draft);
  byId("unkept").hidden = isKept;
  return isKept;
}

/** The same for a change to the work itself, as against a choice of what to look at. */
export function revise(changes) {
  draft.time = Date.now();
  withdrawPassingNotice();
  return update(changes);
}

/** The same for what the user types into one part. */
export const edit = (part, changes) =>
  revise({ ...changes, own: [...new Set([...state.own, part])] });

/** Store work as earlier work. Give its entry, or null if there is no room. */
export function setAside(work) {
  const aside = { time: Date.now(), served: null, work };
  const asideId = newId();
  return store(asideId, aside) ? { ...aside, id: asideId } : null;
}

/** Give up the room that this tab's draft takes, until the next update. */
export const makeRoom = () => remove(id);

addEventListener("beforeunload", (event) => {
  if (!isKept && ownParts(state).length) event.preventDefault();
});

/** Keep a form control and a field of the state equal. `part` is the part that it is text of. */
export function bind(control, name, changed, part = null) {
  const property = control.type === "checkbox" ? "checked" : "value";
  control[property] = state[name];
  control.addEventListener("input", () => {
    if (part) edit(part, { [name]: control[property] });
    else update({ [name]: control[property] });
    changed();
  });
}

/** What every job needs in order to read the base. */
export const baseInputs = () => ({
  name: state.name,
  base: state.base,
  syntax: state.syntax,
  block: state.block,
  file: state.file?.id ?? "",
});
