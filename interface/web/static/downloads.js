// Files that the browser saves. The user's own text needs no server.

import { button, byId, make, notify } from "./dom.js";
import { encoded } from "./drafts.js";
import { runOnce } from "./job.js";
import { state } from "./state.js";
import { fileNameOf, pick, textOf } from "./work.js";

const underWay = new Set();

function offer(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const offerPart = (work, part) => offer(fileNameOf(work, part), textOf(work, part));

/** Every part in one file, which any workbench can open. */
export const offerAll = () =>
  offer(fileNameOf(state, "all"), encoded({ time: Date.now(), served: null, work: pick(state) }));

/** Have the server make a file. Several can be under way, and one that is stopped is given up. */
export function download(format, inputs) {
  const wanted = { ...inputs, format };
  const key = JSON.stringify(wanted);
  if (underWay.has(key)) return;
  underWay.add(key);
  const receive = ({ name, text, notes }) => {
    if (!name) return;
    underWay.delete(key);
    offer(name, text);
    if (notes.length) notify(`About ${name}: ${notes.join("; ")}.`);
  };
  runOnce("download", wanted, receive, (cause) => {
    if (!underWay.delete(key)) return;
    const instead = button("Download the base as typed", () => offerPart(state, "base"));
    notify(`Nothing was downloaded: ${cause}.`, instead);
  });
}

/** `tableInputs()` gives what the server needs for the items that it makes. */
export function setUpDownloads(tableInputs) {
  const menu = byId("downloads");
  const close = () => {
    menu.open = false;
    menu.firstElementChild.focus();
  };
  for (const item of menu.querySelectorAll("button")) {
    const { part, download: format } = item.dataset;
    item.onclick = () => {
      close();
      if (format) download(format, tableInputs());
      else if (part) offerPart(state, part);
      else offerAll();
    };
  }
  byId("download-unkept").onclick = offerAll;
  menu.onkeydown = ({ key }) => key === "Escape" && close();
  addEventListener("click", ({ target }) => {
    if (!menu.contains(target)) menu.open = false;
  });
}
