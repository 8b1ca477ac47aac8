// The one way in which work is replaced. What was the user's own goes to the list of earlier work.

import { button, notify } from "./dom.js";
import { offerAll } from "./downloads.js";
import { remove, store, stored } from "./drafts.js";
import { makeRoom, revise, setAside, state, update } from "./state.js";
import { isWithin, ownParts, partsOf, pick } from "./work.js";

const followers = [];

/** Call `show` whenever one of these parts has been replaced. */
export function onReplaced(parts, show) {
  followers.push({ parts, show });
}

/** Put these parts of the state on the page. */
export function showParts(shown) {
  for (const { parts, show } of followers) if (parts.some((part) => shown.includes(part))) show();
}

/**
 * Replace the parts that `work` has. `preface` begins the notice that something was set aside,
 * and `then` is called once the work is in place, which may be only after a question to the user.
 */
export function replaceWork(work, { preface = "", then = () => {} } = {}) {
  const parts = partsOf(work);
  const [old, next] = [pick(state, parts), pick(work)];
  const finish = (...notice) => {
    revise({ ...next, own: [...state.own.filter((part) => !parts.includes(part)), ...next.own] });
    notify(...notice);
    showParts(parts);
    then();
  };
  if (isWithin(old, next)) return finish();
  makeRoom();
  const aside = setAside(old);
  if (aside) return finish(...setAsideNotice(aside, preface));
  update();
  return notify(
    `${preface}Nothing was replaced: the browser has no room to keep your ${subject(old)}.`,
    button("Download all of this work", offerAll),
    button("Replace it anyway", () => finish()),
  );
}

const subject = (work) => (work.name ? `work on ${work.name}` : ownParts(work).join(" and "));

/** The message that work is in the list, and the button that restores it. */
export const setAsideNotice = (draft, preface = "") => [
  `${preface}Set aside under “Earlier work”: your ${subject(draft.work)}.`,
  button("Bring it back", () => bringBack(draft)),
];

/** Move a draft from the list to this tab. One that another tab has open is copied. */
export async function bringBack({ id, time, served, work }) {
  const isOpen = (await stored()).find((each) => each.id === id)?.isOpen;
  const then = () => {
    if (isOpen) return;
    remove(id);
    if (!update()) store(id, { time, served, work });
  };
  replaceWork(work, { then });
}
