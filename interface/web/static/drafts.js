// The browser's store of drafts. Each draft has a key of its own, which only one tab writes.
//
// A draft is `{time, served, work}`. `served` is the id of the server's file, or "" for none, in a
// tab's draft, and null in work that was set aside. `work` is the state, or some parts of it.

const FORMAT = "amplia-draft";
const VERSION = 2;
const PREFIX = `${FORMAT}:`;

export const newId = () => crypto.randomUUID();

export const encoded = (draft) => JSON.stringify({ format: FORMAT, version: VERSION, ...draft });

export const isDraft = (text) => new RegExp(`^\\s*\\{\\s*"format":\\s*"${FORMAT}"`).test(text);

export function decoded(text) {
  const { version, time, served, work } = JSON.parse(text);
  if (version > VERSION) throw new RangeError("a later release of amplia wrote it");
  if (!Array.isArray(work?.own)) throw new RangeError("it is damaged");
  return { time, served, work };
}

/** What `action` gives, or null if the browser refuses storage, or has no room. */
export function tried(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** Store a draft, and say whether the browser took it. */
export const store = (id, draft) =>
  tried(() => localStorage.setItem(PREFIX + id, encoded(draft))) !== null;

export const remove = (id) => tried(() => localStorage.removeItem(PREFIX + id));

/** Every draft that this release can read, with its `id` and `isOpen`, the newest first. */
export async function stored() {
  const { held } = await navigator.locks.query().catch(() => ({ held: [] }));
  const open = new Set(held.map(({ name }) => name));
  const read = (key) => ({
    ...decoded(localStorage.getItem(key)),
    id: key.slice(PREFIX.length),
    isOpen: open.has(key),
  });
  return (tried(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => tried(() => read(key)) ?? [])
    .sort((one, other) => other.time - one.time || one.isOpen - other.isOpen);
}

/** Take a draft for as long as this page lives, unless another holds it for `patience` ms. */
export function claim(id, patience = 0) {
  const options = patience ? { signal: AbortSignal.timeout(patience) } : { ifAvailable: true };
  return new Promise((answer) => {
    const hold = (lock) => {
      answer(Boolean(lock));
      return lock && new Promise(() => {});
    };
    navigator.locks.request(PREFIX + id, options, hold).catch(() => answer(false));
  });
}
