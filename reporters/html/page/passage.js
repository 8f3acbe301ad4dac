import { el } from "./dom.js";
import { treeOf } from "./values.js";

/**
 * The view that a step returned: the whole result of `observe`, or the `view` in another's.
 * @param {Step} step
 * @returns {GameView | undefined}
 */
export function viewAfter({ step, result }) {
  if (!result || typeof result !== "object" || step === "dump" || step === "call") return undefined;
  const view = step === "observe" ? result : "view" in result ? result.view : undefined;
  return view && typeof view === "object" ? view : undefined;
}

/**
 * What the player could read and choose.
 * @param {GameView} view
 * @param {string} [taken] the label that was chosen next
 */
export function passageOf({ location, text, dialog, choices }, taken) {
  return el("div", "passage",
    location && el("h4", {}, location),
    text && el("p", "prose", text),
    Boolean(dialog) && el("blockquote", {}, typeof dialog === "string" ? dialog : treeOf(dialog)),
    Array.isArray(choices) && el("ol", "choices", choices.map(({ number, label, target, disabled }) =>
      el("li", { class: label === taken ? "taken" : disabled && "muted" },
        el("span", "ordinal", number), el("span", {}, label),
        target && target !== label && el("span", "muted", `→ ${target}`),
        label === taken && el("span", "tag", "chosen next")))));
}
