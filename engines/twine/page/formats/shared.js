// Helpers for the format modules.

/** @param {string} selector */
export function lastMatch(selector) {
  const matches = document.querySelectorAll(selector);
  return matches[matches.length - 1];
}

export function storyData() {
  return document.querySelector("tw-storydata");
}

export function declaredVersion() {
  return storyData()?.getAttribute("format-version") ?? "";
}
