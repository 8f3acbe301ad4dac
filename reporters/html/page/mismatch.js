import { el, fill, panel } from "./dom.js";
import { figureOf, fileLink, isPicture, pictureOf } from "./evidence.js";
import { changeTable } from "./values.js";

/**
 * @param {Evidence} expected
 * @param {Evidence} actual
 */
function sliderOf(expected, actual) {
  const handle = el("input", {
    type: "range", min: 0, max: 100, value: 50, "aria-label": "Expected on the left, actual on the right",
    oninput: () => slider.style.setProperty("--split", `${handle.value}%`),
  });
  const slider = el("div", "slider", pictureOf(actual), pictureOf(expected),
    el("span", "side", "Expected"), el("span", "side right", "Actual"), handle);
  return slider;
}

/**
 * @param {Evidence} expected
 * @param {Evidence} actual
 * @param {Evidence} [difference]
 */
function pictureComparison(expected, actual, difference) {
  const stage = el("div", "stage");
  /** @type {[string, () => Child][]} */
  const modes = [["Slider", () => sliderOf(expected, actual)], ["Expected", () => figureOf(expected, "")], ["Actual", () => figureOf(actual, "")]];
  if (difference) modes.push(["Difference", () => figureOf(difference, "")]);
  const buttons = modes.map(([name, render]) => el("button", {
    onclick: () => {
      for (const button of buttons) button.ariaPressed = String(button.textContent === name);
      fill(stage, render());
    },
  }, name));
  buttons[0].click();
  return [
    el("div", "trio", figureOf(expected, "Expected"), figureOf(actual, "Actual"), difference && figureOf(difference, "Difference")),
    el("div", "segments", buttons),
    stage,
  ];
}

/**
 * A result beside its baseline.
 * @param {Mismatch} mismatch
 * @param {Failure} [error] the step's, which may describe it already
 */
export function mismatchPanel({ label, baseline, message, expected, actual, difference, changes }, error) {
  return panel(["Against the baseline", label && `: ${label}`],
    !error?.message.endsWith(message) && el("p", {}, message, " ", el("code", "muted", baseline)),
    changes && changeTable(changes, ["Expected", "Actual"]),
    actual && !isPicture(actual) && el("p", {}, fileLink(actual.path)),
    actual && isPicture(actual) && (expected ? pictureComparison(expected, actual, difference) : figureOf(actual, "Actual")));
}
