import { el } from "./dom.js";

/** @type {Status[]} Worst first. */
export const statuses = ["failed", "errored", "flaky", "passed", "skipped"];

const marks = { passed: "✓", failed: "✕", errored: "!", flaky: "~", skipped: "–", warned: "!" };

/** @param {Status | "warned"} status */
export function statusMark(status) {
  return el("span", { class: `mark ${status}`, role: "img", "aria-label": status, title: status }, marks[status]);
}

/** @param {Status | undefined} status */
export function isBroken(status) {
  return status === "failed" || status === "errored";
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 10) return `${ms.toFixed(1)} ms`;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** @param {string} time */
export function moment(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {...Child} facts */
export function factLine(...facts) {
  return el("div", "facts", facts.filter(Boolean).map((fact) => el("span", {}, fact)));
}
