// The list of earlier work. Nothing leaves it unless the user restores or deletes it.

import { button, byId, make } from "./dom.js";
import { offerPart } from "./downloads.js";
import { remove } from "./drafts.js";
import { bringBack } from "./replacing.js";
import { otherDrafts, update } from "./state.js";
import { ownParts, pick, textOf } from "./work.js";

const LONGEST_PREVIEW = 10_000;
const WHEN = { dateStyle: "medium", timeStyle: "short" };

const dialog = byId("earlier");

async function show() {
  const drafts = await otherDrafts();
  byId("earlier-list").replaceChildren(...drafts.map(entry));
  byId("earlier-none").hidden = drafts.length > 0;
  byId("delete-earlier").hidden = drafts.every(({ isOpen }) => isOpen);
  byId("delete-earlier").onclick = () => discard(drafts, "all of the earlier work");
}

async function discard(chosen, name) {
  if (!confirm(`Delete ${name}? This cannot be undone.`)) return;
  // A tab may have taken up one of them since the list was shown.
  const isUnchanged = ({ id, time }) => chosen.some((each) => each.id === id && each.time === time);
  for (const each of await otherDrafts()) if (!each.isOpen && isUnchanged(each)) remove(each.id);
  update(); // There may now be room for this tab's draft.
  await show();
  byId("close-earlier").focus();
}

function entry(draft) {
  const { time, served, isOpen } = draft;
  const work = pick(draft.work);
  const name = work.name ?? `the ${ownParts(work).join(" and ")}`;
  const closed = served === null ? "set aside" : "from a closed tab";
  const when = new Date(time).toLocaleString([], WHEN);
  const restore = () => {
    dialog.close();
    bringBack(draft);
  };
  const heading = make(
    "div",
    { className: "heading" },
    make("h3", {}, name),
    make("span", { className: "quiet" }, `${isOpen ? "open in another tab" : closed}, ${when}`),
    make(
      "span",
      { className: "apart controls" },
      button("Restore", restore),
      isOpen ? "" : button("Delete", () => discard([draft], `this work (${name})`)),
    ),
  );
  return make("li", {}, heading, ...ownParts(work).map((part) => preview(work, part)));
}

function preview(work, part) {
  const text = textOf(work, part);
  const shown = text.length > LONGEST_PREVIEW ? `${text.slice(0, LONGEST_PREVIEW)}…` : text;
  return make(
    "div",
    { className: "part" },
    button(`↓ ${part}`, () => offerPart(work, part), { ariaLabel: `Download this ${part}` }),
    make("pre", { tabIndex: 0, dir: "ltr" }, shown),
  );
}

export function setUpEarlier() {
  for (const opener of document.querySelectorAll("[data-opens=earlier]"))
    opener.onclick = () => show().then(() => dialog.showModal());
  byId("close-earlier").onclick = () => dialog.close();
  otherDrafts(); // This clears away the drafts of closed tabs in which nothing was typed.
}
