import { el, paged } from "./dom.js";

const inlineLength = 32;

/**
 * A JSON value as a tree, whose deeper levels are built when they are opened.
 * @param {unknown} value
 * @param {number} [openLevels]
 * @returns {HTMLElement}
 */
export function treeOf(value, openLevels = 2) {
  if (value === null || typeof value !== "object") return scalarOf(value);
  return el("div", "tree", paged("", Object.entries(value), 100, ([key, inner]) => branchOf(key, inner, openLevels - 1)));
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {number} openLevels
 */
function branchOf(key, value, openLevels) {
  const label = el("span", "key", `${key}: `);
  if (value === null || typeof value !== "object" || JSON.stringify(value).length <= inlineLength) {
    return el("div", "leaf", label, scalarOf(value));
  }
  const size = Object.keys(value).length;
  const branch = el("details", { open: openLevels > 0 },
    el("summary", {}, label, el("span", "muted", Array.isArray(value) ? `[${size}]` : `{${size}}`)));
  const build = () => branch.children.length === 1 && branch.append(treeOf(value, openLevels));
  if (branch.open) build();
  else branch.addEventListener("toggle", build);
  return branch;
}

/** @param {unknown} value */
function scalarOf(value) {
  if (value === undefined) return el("i", "muted", "absent");
  return el("code", typeof value, JSON.stringify(value));
}

/**
 * @param {Change[]} changes
 * @param {[string, string]} headings
 */
export function changeTable(changes, [before, after]) {
  return el("table", "changes",
    el("tr", {}, el("th", {}, "Path"), el("th", {}, before), el("th", {}, after)),
    changes.map((change) => el("tr", {},
      el("td", {}, el("code", {}, change.path)),
      el("td", "before", scalarOf(change.before)),
      el("td", "after", scalarOf(change.after)))));
}

/**
 * @param {string | undefined} text
 * @returns {unknown} undefined where the text was cut short
 */
export function parsedOrNothing(text) {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}
