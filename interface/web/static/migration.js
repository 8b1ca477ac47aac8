// Drafts of version 1, which amplia 0.2 kept: the whole state under the key "amplia:" and the id of
// the server's file, in each tab's own storage and in the one that tabs share.

import { newId, remove, store, tried } from "./drafts.js";

const FIRST_KEY = /^amplia:([0-9a-f]*)$/;

/** Version 1 did not record all that the user had typed, so whatever may be theirs counts. */
function workOf({ version, edited, previous, ...work }, served) {
  const own = ["queries", "case", "derivation", ...(edited || !version ? ["base"] : [])];
  return { ...work, own, file: version ? { id: served, version } : null };
}

/** Move one draft, and the work that it had set aside. Give its new id, or null. */
function move(storage, key, time) {
  const [text, served] = [storage.getItem(key), FIRST_KEY.exec(key)[1]];
  const old = JSON.parse(text);
  const drafts = [{ time, served, work: workOf(old, served) }];
  if (old.previous) drafts.push({ time, served: null, work: workOf(old.previous, served) });
  const ids = drafts.map(newId);
  storage.removeItem(key); // There may be no room for both.
  if (drafts.every((draft, index) => store(ids[index], draft))) return ids[0];
  ids.forEach(remove);
  storage.setItem(key, text);
  return null;
}

/** Bring every such draft to the present version. Give the id of this tab's own, if it has one. */
export function migrate(served) {
  const moveAll = (storage, time) =>
    Object.keys(storage)
      .filter((key) => FIRST_KEY.test(key))
      .map((key) => [key, tried(() => move(storage, key, time))]);
  const now = Date.now();
  tried(() => moveAll(localStorage, now));
  return new Map(tried(() => moveAll(sessionStorage, now))).get(`amplia:${served}`);
}
