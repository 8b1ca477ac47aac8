// The table of queries against systems.

import { markChanges } from "./changes.js";
import { openDetail, showDetailOf } from "./detail.js";
import { byId, make } from "./dom.js";
import { Job } from "./job.js";
import { follow, queryEditor } from "./sources.js";
import { baseInputs, state, update } from "./state.js";

// Replies are gathered for so long, so that quick answers appear together.
const GATHERING = 50;

const matrix = byId("matrix");
const rows = new Map(); // The last update of each row of the table that is shown.
let hasTable = false;
const gathered = [];
let timer = null;

export const tableInputs = () => ({
  ...baseInputs(),
  queries: state.queries,
  systems: state.systems.join(","),
});

const job = new Job("answers", {
  region: byId("answers"),
  inputs() {
    const finished = [...rows.values()].filter(({ pending }) => !pending.length);
    const inputs = { ...tableInputs(), finished_rows: finished.map(({ id }) => id) };
    return hasTable || state.tab === "answers" ? inputs : null;
  },
  stale: forget,
  stopped: () => hasTable && paint(),
  update(reply) {
    gathered.push(reply);
    if (reply.end) paint();
    else timer ??= setTimeout(paint, GATHERING);
  },
  clear() {
    forget();
    byId("warnings").replaceChildren();
    for (const cell of matrix.querySelectorAll("td"))
      cell.replaceWith(make("td", { className: "no" }));
    markChanges();
    showDetailOf("answers", null);
  },
});
follow(job, "base", "queries");

function takeGathered() {
  clearTimeout(timer);
  timer = null;
  return gathered.splice(0);
}

function forget() {
  takeGathered();
  rows.clear();
  hasTable = false;
}

function paint() {
  const focused = matrix.contains(document.activeElement) && document.activeElement.id;
  const news = new Map();
  let warnings = null;
  for (const reply of takeGathered()) {
    if (reply.problems && !hasTable) {
      matrix.innerHTML = reply.html || "<p>Type a query, such as <code>bird =&gt; fly</code>.</p>";
      queryEditor.report(reply.problems);
      warnings = "";
      hasTable = true;
      job.current();
    }
    if (reply.row) news.set(reply.row.id, reply.row);
    warnings = reply.warnings || warnings;
  }
  news.forEach(paintRow);
  if (warnings !== null) byId("warnings").innerHTML = warnings;
  if (focused) byId(focused)?.focus();
  markChanges();
  showSelection();
}

/** After Resume, a row is found again from its start. Until it catches up, it only fills gaps. */
function paintRow(row) {
  const [shown, before] = [matrix.querySelector("tbody").rows[row.id], rows.get(row.id)];
  if (!before || row.pending.every((each) => before.pending.includes(each))) {
    shown.outerHTML = row.html;
    rows.set(row.id, row);
    return;
  }
  const fresh = make("tbody", { innerHTML: row.html });
  for (const cell of shown.querySelectorAll("td[data-verdict=unknown]")) {
    const { system } = cell.dataset;
    if (row.pending.includes(system)) continue;
    cell.replaceWith(fresh.querySelector(`td[data-system="${system}"]`));
    before.badges[system] = row.badges[system];
    before.pending = before.pending.filter((each) => each !== system);
    before.overview = null; // It would call this answer unknown.
  }
}

function showSelection() {
  matrix.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = [...matrix.querySelectorAll("tbody tr")].find(
    (each) => each.dataset.query === state.cell?.query,
  );
  const cell = [...(row?.cells ?? [])].find((each) => each.dataset.system === state.cell.system);
  cell?.firstElementChild.setAttribute("aria-current", "true");
  if (!cell) return showDetailOf("answers", null);
  const { overview, badges } = rows.get(row.sectionRowIndex) ?? {};
  return showDetailOf("answers", {
    title: row.querySelector("code").innerHTML,
    question: state.cell,
    inputs: { ...tableInputs(), worth: cell.dataset.worth },
    overview,
    badge: badges?.[state.cell.system],
    isUnknown: cell.dataset.verdict === "unknown",
    isSought: job.isBusy,
  });
}

matrix.addEventListener("click", ({ target }) => {
  const cell = target.closest("td[data-system]");
  if (!cell || job.region.dataset.state !== "current") return;
  update({ cell: { query: cell.parentElement.dataset.query, system: cell.dataset.system } });
  showSelection();
  openDetail();
});

matrix.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[
    event.key
  ];
  const cell = event.target.closest("td");
  if (!move || !cell || event.altKey) return;
  event.preventDefault();
  const row = cell.closest("tbody").rows[cell.parentElement.sectionRowIndex + move[0]];
  row?.cells[cell.cellIndex + move[1]]?.querySelector("button")?.focus();
});

export function setUpAnswers(systems) {
  const names = systems.map(({ name }) => name);
  update({ systems: state.systems ?? names });
  const choose = () => {
    update({ systems: [...byId("systems").querySelectorAll(":checked")].map((box) => box.value) });
    job.restart();
  };
  for (const { name, title, description } of systems) {
    const checked = state.systems.includes(name);
    const box = make("input", { type: "checkbox", value: name, checked, onchange: choose });
    byId("systems").append(make("label", { title: description }, box, ` ${title}`));
  }
  return { job, showSelection };
}
