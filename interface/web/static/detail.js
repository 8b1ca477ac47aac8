// The reason and the proof of the cell or the conclusion that is open.

import { byId } from "./dom.js";
import { download } from "./downloads.js";
import { Job } from "./job.js";
import { baseEditor, follow } from "./sources.js";
import { bind, state, update } from "./state.js";

const panel = byId("detail");
let subject = null; // What the job is about. It is null from the moment that the base changes.
let asked = null; // The question whose answer is on the panel, perhaps faded.
let proof = null;
let shownOverview = null;
let isOpening = false;

const inputs = () => subject && { ...subject.inputs, ...subject.question, expand: state.expand };

const job = new Job("explain", {
  region: byId("explain"),
  inputs,
  stale() {
    proof = null;
    baseEditor.light([]);
    byId("detail-badge").replaceChildren();
    byId("certificate").disabled = byId("latex").disabled = true;
  },
  update(reply) {
    if (reply.reason && proof) return; // Only the proof is being set again.
    if (reply.reason) {
      byId("detail-badge").innerHTML = subject.badge ?? reply.badge;
      byId("reason").innerHTML = reply.reason;
      byId("proof").textContent = "The proof has not been found yet.";
      job.current();
    }
    if (reply.with_interval) byId("reason").innerHTML = reply.with_interval;
    if (reply.lit) {
      baseEditor.light(reply.lit);
      baseEditor.revealLit();
    }
    if (reply.steps) {
      proof = reply;
      showProof();
      if (isOpening) panel.scrollIntoView({ block: "nearest" });
      isOpening = false;
    }
  },
  clear() {
    byId("reason").replaceChildren();
    byId("proof").replaceChildren();
  },
});
follow({ restart: withdrawDetail }, "base");

function showProof() {
  if (!proof) return;
  byId("proof").innerHTML = (state.style === "tree" && proof.tree) || proof.steps;
  for (const tree of byId("proof").querySelectorAll(".tree")) tree.tabIndex = 0;
  byId("proof-heading").textContent = proof.entailed || !proof.certified ? "Proof" : "Countermodel";
  byId("styles").hidden = !proof.tree;
  byId("certificate").disabled = !proof.certified;
  byId("latex").disabled = false;
}

/** Fade what is shown, since it may no longer hold. */
export function withdrawDetail() {
  subject = null;
  job.restart();
}

export function hideDetail() {
  panel.hidden = true;
  byId("hint").hidden = false;
}

/**
 * Show the answer that is open in a view, or nothing for null. `question` says which answer it is,
 * and `inputs` has the rest of its request. `title`, `badge` and `overview` are HTML. An answer
 * that `isUnknown` has no reason yet, and `isSought` if the search for it goes on.
 */
export function showDetailOf(view, next) {
  if (view !== state.tab) return;
  const question = JSON.stringify(next?.question);
  const [isSame, before] = [question === asked, subject];
  asked = question;
  panel.hidden = !next;
  byId("hint").hidden = Boolean(next);
  if (!next) {
    withdrawDetail();
    return;
  }
  byId("detail-title").innerHTML = next.title;
  if (next.isUnknown) {
    if (isSame && (subject || next.isSought)) return;
    withdrawDetail();
    job.void("This answer has not been found yet, so it has no reason to show.");
    return;
  }
  subject = next;
  byId("overview-part").hidden = !next.overview;
  if (next.overview !== shownOverview) byId("overview").innerHTML = next.overview ?? "";
  shownOverview = next.overview;
  if (!isSame || !before) {
    job.restart();
  } else if (before.inputs.worth !== next.inputs.worth) {
    byId("detail-badge").innerHTML = next.badge;
    job.resume();
  }
}

/** Take the user to the panel. */
export function openDetail() {
  isOpening = true;
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

function close() {
  const opener = document.querySelector("[role=tabpanel]:not([hidden]) [aria-current]");
  update(state.tab === "case" ? { conclusion: null, whyNot: "" } : { cell: null });
  showDetailOf(state.tab, null);
  opener?.removeAttribute("aria-current");
  opener?.focus();
}

export function setUpDetail() {
  bind(byId("expand"), "expand", () => job.resume());
  for (const radio of byId("styles").querySelectorAll("input")) {
    radio.checked = radio.value === state.style;
    radio.onchange = () => {
      update({ style: radio.value });
      showProof();
    };
  }
  byId("close-detail").onclick = close;
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  byId("certificate").onclick = () => download("certificate", inputs());
  byId("latex").onclick = () =>
    download(state.style === "tree" && proof.tree ? "tree" : "table", inputs());
}
