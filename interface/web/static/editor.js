// A plain textarea, over a coloured copy of the lines that are in view.

import { button, byId, make } from "./dom.js";
import { highlight, offsetOf } from "./highlight.js";

const MOST_LISTED = 100;
const isError = ({ kind }) => kind === "error" || kind === "refused";

export class Editor {
  #lines = [];
  #problems = new Map();
  #roles = new Map();
  #gutter = make("div");
  #backdrop = make("div");

  constructor(id) {
    const area = (this.area = byId(id));
    Object.assign(area, { wrap: "off", spellcheck: false, autocapitalize: "off", dir: "ltr" });
    this.list = byId(`${id}-problems`);
    const frame = make("div", { className: "editor", id: `${id}-editor` });
    area.replaceWith(frame);
    frame.append(
      make("div", { className: "gutter", ariaHidden: "true" }, this.#gutter),
      make("div", { className: "backdrop", ariaHidden: "true" }, this.#backdrop),
      area,
    );
    area.addEventListener("input", () => this.#reset());
    area.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(area);
  }

  set text(text) {
    this.area.value = text;
    this.area.setSelectionRange(0, 0);
    this.area.scrollTo(0, 0);
    this.#reset();
  }

  /** Type text at the cursor, or round the selection. Unlike setRangeText, this can be undone. */
  type(before, after = "") {
    const { area } = this;
    area.focus();
    const inside = after ? area.value.slice(area.selectionStart, area.selectionEnd) : "";
    document.execCommand("insertText", false, before + inside + after);
    area.selectionEnd -= after.length;
  }

  /** Show problems at their lines, and list some or all of them below. */
  report(problems, listed = problems) {
    this.#problems = new Map(problems.toReversed().map((problem) => [problem.line, problem]));
    this.list.inert = false;
    this.area.ariaInvalid = problems.some(isError);
    const items = listed.slice(0, MOST_LISTED).map((problem) => this.#item(problem));
    const more = listed.length - items.length;
    this.list.replaceChildren(...items, ...(more ? [make("li", {}, `and ${more} more`)] : []));
    this.#draw();
    const error = problems.find((problem) => isError(problem) && problem.line);
    if (error && document.activeElement !== this.area) this.#reveal(error.line, error.column);
  }

  /** Take back the problems. Their list only fades, so that the page does not jump at each key. */
  withdraw() {
    this.#problems.clear();
    this.list.inert = true;
    this.#draw();
  }

  /** Give lines a role, such as "used", from pairs of line and role. */
  light(pairs) {
    this.#roles = new Map(pairs);
    this.#draw();
  }

  /** Scroll to the first line that is lit, if none is in view. */
  revealLit() {
    const [first, last] = this.#inView();
    const lines = [...this.#roles.keys()];
    const isInView = lines.some((line) => first + 1 < line && line < last);
    if (lines.length && !isInView && document.activeElement !== this.area) this.#scrollTo(lines[0]);
  }

  #item(problem) {
    const { kind, line, column, message } = problem;
    const place = `line ${line}${column ? `, column ${column}` : ""}`;
    return make(
      "li",
      { className: isError(problem) ? "error" : "finding" },
      line ? button(place, () => this.#goTo(line, column ?? 1)) : "",
      ` ${kind}: ${message}`,
    );
  }

  #goTo(line, column) {
    const start = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const offset = start + offsetOf(this.#lines[line - 1] ?? "", column);
    this.area.focus();
    this.area.setSelectionRange(offset, offset);
    this.#reveal(line, column);
  }

  /** Scroll as far as it takes to bring a place into view, also sideways. */
  #reveal(line, column = 1) {
    const { area } = this;
    const [first, last] = this.#inView();
    if (line <= first + 1 || line >= last) this.#scrollTo(line);
    const text = this.#lines[line - 1] ?? "";
    const before = make("span", {}, text.slice(0, offsetOf(text, column)));
    this.#backdrop.append(before);
    const left = before.offsetWidth;
    const isInView = area.scrollLeft <= left && left < area.scrollLeft + area.clientWidth * 0.8;
    if (!isInView) area.scrollLeft = left - area.clientWidth / 2;
    this.#draw();
  }

  #scrollTo(line) {
    this.area.scrollTop = (line - 3) * this.#lineHeight;
  }

  #reset() {
    this.#lines = this.area.value.split("\n");
    this.#roles.clear();
    this.withdraw();
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  #inView() {
    const { scrollTop, clientHeight } = this.area;
    const first = Math.max(0, Math.floor(scrollTop / this.#lineHeight) - 1);
    return [first, Math.ceil((scrollTop + clientHeight) / this.#lineHeight)];
  }

  #draw() {
    const [first, last] = this.#inView();
    const numbers = [];
    const rows = this.#lines.slice(first, last).map((text, index) => {
      const line = first + index + 1;
      const problem = this.#problems.get(line);
      const role = this.#roles.get(line);
      const mark = problem ? (isError(problem) ? "error" : "finding") : "";
      const className = `code-line ${role ? `lit lit-${role}` : ""} ${mark}`;
      const row = make("div", { className }, ...highlight(text, problem?.column));
      row.dataset.line = line;
      const remark = problem?.message ?? role;
      if (remark) row.append(make("bdi", { className: "remark" }, remark));
      numbers.push(make("div", { className }, String(line)));
      return row;
    });
    const top = `${first * this.#lineHeight - this.area.scrollTop}px`;
    this.#gutter.replaceChildren(...numbers);
    this.#backdrop.replaceChildren(...rows);
    this.#gutter.style.translate = `0 ${top}`;
    this.#backdrop.style.translate = `${-this.area.scrollLeft}px ${top}`;
  }
}
