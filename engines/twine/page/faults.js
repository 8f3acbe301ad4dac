// Everything that a page can get wrong, and its console.
import { sendFault, sendLine } from "./floods.js";
import { story } from "./format.js";
import { emit, oneLine, real, settings } from "./host.js";
import { toPlain } from "./values.js";

const LONGEST_MESSAGE = 4000;
/** Media that may not start, or is cut short, is the browser's doing. A missing file is reported by itself. */
const NOISE = /play\(\) (failed|request was interrupted)|no supported source|ResizeObserver loop|\[DEPRECATED\]/;

/** @type {WeakSet<Element>} */
const reportedMarkers = new WeakSet();

/** @param {string} code @param {string} message @param {{detail?: string, note?: boolean}} [more] */
export function fault(code, message, { detail = "", note = false } = {}) {
  sendFault({
    code,
    message: oneLine(message.slice(0, LONGEST_MESSAGE)),
    detail: detail.slice(0, LONGEST_MESSAGE),
    location: story.location(),
    note,
  });
}

/** @param {string} level @param {string} message */
export function log(level, message) {
  sendLine(level, message.slice(0, LONGEST_MESSAGE));
}

/** @param {any} value */
function describeValue(value) {
  if (value === null || typeof value !== "object") return String(value);
  if (typeof value.message === "string") return value.name ? `${value.name}: ${value.message}` : value.message;
  try {
    return real.stringify(toPlain(value, undefined, LONGEST_MESSAGE));
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** @param {any} thrown */
export function exception(thrown) {
  const message = describeValue(thrown);
  if (NOISE.test(message)) return log("warning", message);
  log("error", message);
  fault("game-error", message, { detail: String(thrown?.stack ?? "").replace(/\n.*\bbrewrun:\d.*/g, "") });
}

/** @param {import("./host.js").Frame} frame */
export function installFaults(frame) {
  frame.addEventListener("error", (event) => event instanceof frame.ErrorEvent && exception(event.error ?? event.message));
  frame.addEventListener("error", ({ target }) => target instanceof frame.HTMLImageElement && emit({ kind: "undrawn", name: target.currentSrc }), true);
  frame.addEventListener("unhandledrejection", (event) => exception(event.reason));
  const levels = { debug: "debug", log: "info", info: "info", warn: "warning", error: "error" };
  const output = /** @type {any} */ (frame.console);
  for (const [method, level] of Object.entries(levels)) {
    const original = output[method];
    output[method] = (/** @type {unknown[]} */ ...args) => {
      const message = args.map(describeValue).join(" ");
      if (level === "error") exception({ message, stack: /** @type {any} */ (args.find((arg) => arg instanceof frame.Error))?.stack });
      else log(level, message);
      if (settings.headed) original(...args);
    };
  }
  output.assert = (/** @type {unknown} */ holds, /** @type {unknown[]} */ ...args) => holds || output.error("Assertion failed:", ...args);
}

/** Reports the errors that the story format has written into the page. @param {ParentNode} root */
export function reportMarkers(root) {
  const { errors, describeError } = story.format;
  if (!errors) return;
  const markers = [...root.querySelectorAll(errors)];
  if (root instanceof Element && root.matches(errors)) markers.push(root);
  for (const marker of markers) {
    if (reportedMarkers.has(marker)) continue;
    const error = describeError ? describeError(marker) : { message: marker.textContent ?? "" };
    if (!error) continue;
    reportedMarkers.add(marker);
    fault("game-error", error.message, { detail: error.detail });
  }
}
