// Helpers for the format modules.

export const UNPARSED_ANGLES = /<<\/?(set|run|if|else|elseif|endif|print|link|click|button|goto|include|display)\b.{0,100}|<<\/?[a-z]+ +["'$_](?![^\n]{0,300}>>).{0,100}|<<=.{0,100}|(?<!<)<\/?[a-z]+\b[^<>\n]{0,100}>>/g;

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
