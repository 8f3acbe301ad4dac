import { el } from "./dom.js";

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
 * Shows the bold, italics and headings of a view's Markdown. The rest stays as it is written.
 * @param {string} text
 */
function emphasised(text) {
  return String(text).split(/(\*\*[^*\n]+\*\*|\*[^*\s][^*\n]*\*|^#{1,6} .+$)/m).map((part, position) => {
    if (position % 2 === 0) return part;
    return el(/^\*[^*]/.test(part) ? "em" : "strong", {}, part.replace(/^#+ |^\*+|\*+$/g, ""));
  });
}

/**
 * What the player could read and choose.
 * @param {GameView} view
 * @param {number} [taken] the number of the choice that was taken next
 */
export function passageOf({ location, position, status, text, dialog, inputs, choices }, taken) {
  return el("div", "passage",
    location && el("h4", {}, location,
      position && el("span", "muted", ` (${[position.x, position.y, position.z].map((axis) => Number(axis).toFixed(1)).join(", ")})`)),
    status && el("p", "muted", status),
    text && el("p", "prose", emphasised(text)),
    dialog && el("blockquote", {}, el("h4", {}, dialog.title), dialog.text),
    Array.isArray(inputs) && inputs.map(({ name, label, kind, value }) =>
      el("p", {}, el("span", "tag", kind), ` ${label || name}: `, el("code", {}, JSON.stringify(value)))),
    Array.isArray(choices) && el("ol", "choices", choices.map(({ number, label, target, unavailable }) =>
      el("li", { class: number === taken && "taken" },
        el("span", "ordinal", number), el("span", { class: unavailable && "muted" }, label),
        target && target !== label && el("span", "muted", `→ ${target}`),
        (number === taken || unavailable) && el("span", "tag", unavailable || "chosen next")))));
}
