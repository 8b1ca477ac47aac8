// Work that the server does, the part of the page that shows it, and the status bar.
//
// A region's data-state is "stale" from the moment that an input changes, "current" once it shows
// results for the new inputs, and "void" if there will be none.

import { request } from "./connection.js";
import { byId } from "./dom.js";
import { state } from "./state.js";

const TYPING_PAUSE = 100;
const UNNOTICED = 250;
const STOPPED = "Stopped before there was an answer.";
const LOST =
  "The server does not answer. Start amplia serve again at this address, and choose Resume; " +
  "or download your work.";

const jobs = new Set();
let statusTimer = null;

export class Job {
  phase = "unneeded"; // or "waiting", "running", "done", "stopped", "lost" or "failed"
  progress = {};
  #end = null;
  #timer = null;

  /**
   * `inputs()` gives the request, or null if there is nothing to do. `update(reply)` shows a
   * result. `stale()` and `clear(error)` take back what no longer holds, and `stopped()` follows
   * Stop or the loss of the server. A job without a `region` has `unfinished` for the status bar.
   */
  constructor(name, options) {
    const nothing = () => {};
    Object.assign(this, { name, stale: nothing, clear: nothing, stopped: nothing }, options);
    jobs.add(this);
  }

  /** The inputs have changed. Start afresh, at once or when typing pauses. */
  restart({ typing = false } = {}) {
    this.#enter("waiting");
    this.#show("stale");
    this.stale();
    if (typing) this.#timer = setTimeout(() => this.#start(), TYPING_PAUSE);
    else this.#start();
  }

  /** Start again, and meanwhile keep showing what has been found, which still holds. */
  resume() {
    if (this.region?.dataset.state === "current") this.#start();
    else this.restart();
  }

  stop(phase = "stopped") {
    if (!this.isBusy) return;
    this.#enter(phase);
    if (this.region?.dataset.state === "stale") this.void(phase === "lost" ? LOST : STOPPED);
    this.stopped();
  }

  get isInSight() {
    return !this.region?.closest("[hidden]");
  }

  get isBusy() {
    return this.phase === "waiting" || this.phase === "running";
  }

  /** The region now shows results for the present inputs. */
  current() {
    this.#show("current");
  }

  void(message, error = null) {
    this.clear(error);
    this.#show("void", message);
  }

  #start() {
    const inputs = this.inputs();
    this.#enter(inputs ? "running" : "unneeded");
    if (inputs) this.#end = request(this.name, inputs, (reply) => this.#receive(reply));
  }

  #receive(reply) {
    if (reply.lost) {
      this.stop("lost");
      return;
    }
    resumeAll("lost");
    if (reply.error) {
      this.#enter("failed");
      const { source, line, message } = reply.error;
      const place = source === state.name ? `${source}, line ${line}: ` : "";
      this.void(`No answer: ${place}${message}`, reply.error);
    } else {
      if (reply.activity) this.progress = reply;
      if (reply.end) this.#enter("done");
      this.update(reply);
      showStatusSoon();
    }
  }

  #enter(phase) {
    clearTimeout(this.#timer);
    this.#end?.();
    this.#end = null;
    this.phase = phase;
    this.progress = {};
    this.#markBusy();
    showStatus();
  }

  #show(freshness, message = "") {
    if (!this.region) return;
    this.region.dataset.state = freshness;
    this.region.querySelector(".message").textContent = message;
    this.#markBusy();
  }

  #markBusy() {
    this.region?.setAttribute("aria-busy", this.isBusy || this.region.dataset.state === "stale");
  }
}

/** Run a job that is never resumed. `failed(cause)` is told if it does not finish. */
export function runOnce(name, inputs, update, failed = () => {}) {
  const end = (cause) => {
    jobs.delete(job);
    showStatus();
    if (cause) failed(cause);
  };
  const job = new Job(name, {
    inputs: () => inputs,
    update: (reply) => (reply.end ? end() : update(reply)),
    clear: (error) => end(error.message),
    stopped: () => end(job.phase === "lost" ? "the server does not answer" : "it was stopped"),
  });
  job.restart();
}

function resumeAll(...phases) {
  for (const job of jobs) if (phases.includes(job.phase)) job.resume();
}

function showStatusSoon() {
  statusTimer ??= setTimeout(showStatus, UNNOTICED);
}

/** What is said of work that has ended is said only of the view that is shown. */
export function showStatus() {
  clearTimeout(statusTimer);
  statusTimer = null;
  const busy = [...jobs].filter((job) => job.isBusy);
  const those = (phase) => [...jobs].filter((job) => job.phase === phase && job.isInSight);
  const [lost, stopped] = [those("lost"), those("stopped")];
  const { activity, done, total } = busy.find((job) => job.progress.activity)?.progress ?? {};
  let text = ["Up to date", ...stopped.map((job) => job.unfinished)].join(". ");
  if (busy.length) text = `${activity ?? "Working"}…`;
  else if (lost.length) text = LOST;
  else if (stopped.some((job) => job.region))
    text = "Stopped. What is marked unknown has not been found.";
  else if (those("failed").length) text = "There is an error";

  const bar = byId("progress");
  bar.hidden = !busy.length;
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
  if (byId("status").textContent !== text) byId("status").textContent = text;
  byId("stop").disabled = !busy.length;
  byId("resume").hidden = busy.length > 0 || stopped.length + lost.length === 0;
}

byId("stop").onclick = () => {
  for (const job of jobs) job.stop();
  byId("resume").focus();
};

byId("resume").onclick = () => {
  resumeAll("stopped", "lost");
  byId("stop").focus();
};
