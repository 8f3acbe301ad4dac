import { el, fill } from "./dom.js";
import { pictureOf } from "./evidence.js";
import { duration, isBroken, statusMark } from "./format.js";
import { amendRoute } from "./route.js";
import { stepDetail } from "./step.js";
import { VirtualList } from "./virtual.js";

/** @typedef {{file: Evidence, position: number}} Frame */

/**
 * Finds where an attempt failed, adding a row for a failure outside any step.
 * @param {Step[]} steps
 * @param {Attempt} attempt
 */
function placeFailure(steps, { error, status }) {
  if (!error) return -1;
  const position = steps.findIndex((step) => isBroken(step.status) && step.error?.message === error.message);
  if (position >= 0) return position;
  const index = (steps.at(-1)?.index ?? 0) + 1;
  return steps.push({ index, step: "outside", summary: error.code, status, error, duration_ms: 0 }) - 1;
}

/** The steps of one attempt: a strip of its pictures, a list, and the selected step. */
export class Timeline {
  #steps;
  #attempt;
  #failedAt;
  #longest;
  #detail = el("article", { class: "step-detail", tabindex: 0 });
  /** @type {VirtualList<Step>} */
  #list = new VirtualList({ className: "steps", label: "Steps", size: 34, render: (step, position) => this.#row(step, position) });
  /** @type {VirtualList<Frame>} */
  #strip = new VirtualList({ className: "strip", label: "Pictures", size: 136, across: true, render: (frame) => this.#frame(frame) });

  /**
   * @param {Step[]} steps
   * @param {Attempt} attempt
   */
  constructor(steps, attempt) {
    this.#steps = steps;
    this.#attempt = attempt;
    this.#failedAt = placeFailure(steps, attempt);
    this.#longest = steps.reduce((most, step) => Math.max(most, step.duration_ms), 0.001);
    this.#list.show(steps);
    this.#strip.show(steps.flatMap((step, position) => [...(step.evidence ?? []), ...this.#aftermath(position)]
      .filter((file, at, all) => (file.kind === "image" || file.kind === "sheet") && all.findIndex(({ path }) => path === file.path) === at)
      .map((file) => ({ file, position }))));
    this.#strip.element.hidden = this.#strip.items.length === 0;
    this.element = el("div", "timeline", this.#strip.element, this.#list.element, this.#detail);
  }

  /** @param {number} position */
  #aftermath(position) {
    return (position === this.#failedAt && this.#attempt.evidence) || [];
  }

  /**
   * @param {Step} step
   * @param {number} position
   */
  #row(step, position) {
    const [verb, ...rest] = (step.summary || step.step).split(" ");
    const signs = [
      step.evidence && el("i", { class: "sign", title: "Has evidence" }, "▣"),
      step.changes && el("i", { class: "sign", title: "Changed the state" }, "Δ"),
      (step.logs || step.notes) && el("i", { class: "sign", title: "Has logs or notes" }, "≡"),
    ];
    const row = el("button", { class: `step-row ${step.status}`, title: [...(step.within ?? []), step.summary].join(" › "), onclick: () => this.#pick(position) },
      el("span", "ordinal", step.index), statusMark(step.status ?? "passed"),
      el("span", "name", el("b", {}, verb), ` ${rest.join(" ")}`), signs,
      el("span", "time", step.step !== "outside" && duration(step.duration_ms)));
    row.style.setProperty("--depth", String(Math.min(step.within?.length ?? 0, 4)));
    row.style.setProperty("--share", String(step.duration_ms / this.#longest));
    return row;
  }

  /** @param {Frame} frame */
  #frame({ file, position }) {
    const step = this.#steps[position];
    return el("button", { class: `frame ${step.status}`, title: step.summary, onclick: () => this.#pick(position) },
      pictureOf(file), el("span", {}, `${step.index} ${step.name || step.step}`));
  }

  /** @param {number} position */
  #pick(position) {
    if (!this.#steps[position]) return;
    this.#show(position);
    amendRoute({ step: String(this.#steps[position].index) });
  }

  /** @param {number} position */
  #show(position) {
    this.#list.select(position);
    this.#strip.select(this.#strip.items.findLastIndex((frame) => frame.position <= position));
    fill(this.#detail, stepDetail(this.#steps, position, this.#aftermath(position))).scrollTop = 0;
  }

  /** @param {string} [index] the step to start at; without one, the failure, else the last capture, else the end */
  open(index) {
    const wanted = this.#steps.findIndex((step) => String(step.index) === index);
    const position = [wanted, this.#failedAt, this.#strip.items.at(-1)?.position ?? -1, this.#steps.length - 1].find((at) => at >= 0);
    if (position !== undefined) this.#show(position);
    else fill(this.#detail, el("p", "empty", this.#attempt.status === "skipped" ? `Skipped: ${this.#attempt.reason ?? ""}` : "No steps were played."));
  }

  /** @param {number} by */
  move(by) {
    this.#pick(Math.max(0, Math.min(this.#steps.length - 1, this.#list.selected + by)));
  }
}
