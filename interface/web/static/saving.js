// The file that was named on the command line: reading it, and saving to it.

import { button, byId, notify, notifyInPassing } from "./dom.js";
import { offerPart } from "./downloads.js";
import { onReplaced, replaceWork } from "./replacing.js";
import { showName } from "./sources.js";
import { setAside, state, update } from "./state.js";
import { pick } from "./work.js";

let saving = Promise.resolve();

/** The server's file, or the result of saving it. On failure, `error` and `cause` say why. */
export async function fetchFile(options) {
  try {
    return await (await fetch("/file", options)).json();
  } catch {
    return { error: "the server does not answer" };
  }
}

export const withOneLineEnd = (text) => text.replace(/\r\n?/g, "\n");

export const baseOf = ({ id, version, name, text, syntax, block }) => ({
  name,
  base: withOneLineEnd(text),
  file: { id, version },
  syntax,
  block,
});

const downloadButton = () => button("Download my text", () => offerPart(state, "base"));

/** Call `use` with the server's file, if it is still the one that this tab has open. */
async function withOwnFile(use) {
  const file = await fetchFile();
  if (file.error) notify(`The file cannot be read: ${file.error}.`, downloadButton());
  else if (file.id === state.file?.id) use(file);
  else notify(`The server now has another file, ${file.name}.`, downloadButton());
}

function overwrite(file) {
  const theirs = pick({ ...baseOf(file), unsaved: true, own: ["base"] });
  const question = "The browser has no room to keep the text that is on disk. Overwrite it anyway?";
  if (setAside(theirs) || confirm(question)) save(file.version);
}

function tellOfChange(message) {
  notify(
    message,
    downloadButton(),
    button("Load the file from disk", () => withOwnFile((file) => replaceWork(baseOf(file)))),
    button("Overwrite the file", () => withOwnFile(overwrite)),
  );
}

/** Saves take turns, since each must know the version that the one before it wrote. */
function save(version) {
  if (state.file) saving = saving.then(() => state.file && write(version));
  else offerPart(state, "base");
}

/** `version` is the one to replace, or null if the file is to be made anew. */
async function write(version = state.file.version) {
  const { name, base, file } = state;
  const body = JSON.stringify({ text: base, id: file.id, version });
  const { error, cause, ...saved } = await fetchFile({ method: "PUT", body });
  if (error) {
    const message = `Not saved: ${error}.`;
    const remedies = cause === "deleted" ? [button("Write it again", () => save(null))] : [];
    if (cause === "changed") tellOfChange(message);
    else notify(message, downloadButton(), ...remedies);
    return;
  }
  if (state.file === file) update({ file: { ...file, ...saved }, unsaved: state.base !== base });
  showName();
  if (state.base === base) notifyInPassing(`Saved ${name}.`);
  else notify();
}

/** Mark the base as edited exactly if it differs from the file. */
function compareWith(file) {
  const unsaved = state.base !== withOneLineEnd(file.text);
  update(unsaved ? { unsaved } : { unsaved, file: baseOf(file).file });
  showName();
}

/** Settle any difference between a draft of the file and the file as it now is. */
export function reconcile(file) {
  const [wasUnsaved, hasChanged] = [state.unsaved, state.file.version !== file.version];
  compareWith(file);
  if (!hasChanged || !state.unsaved) return;
  const preface = `${file.name} has changed on disk. `;
  const { syntax, block } = state;
  if (wasUnsaved) tellOfChange(`${preface}This is your unsaved text.`);
  else replaceWork({ ...baseOf(file), syntax, block }, { preface });
}

export function setUpSaving() {
  byId("save").onclick = () => save();
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });
  onReplaced(["base"], async () => {
    byId("save").title = state.file ? `Overwrite ${state.name}` : `Download as ${state.name}`;
    const file = state.file && state.own.includes("base") && (await fetchFile());
    if (file?.id && file.id === state.file?.id) compareWith(file);
  });
}
