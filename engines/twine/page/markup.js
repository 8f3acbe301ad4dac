// Source that a story format did not understand, and so showed as text.
import { fault } from "./faults.js";
import { story } from "./format.js";

const WHOLE_LINK = /\[\[[^[\]\n]{1,300}\](\[[^\]\n]{0,300}\])?\]/g;
/** What is left of a link that lacks a bracket. Harlowe takes the matched pair for a hook, and hides it. */
const UNCLOSED_LINK = /^\[\[["“'‘]?\p{L}|^\[[^[\]]*\p{L}{2}[.!?]?( ?-> ?| ?<- ?|\|)\p{L}{2}/u;
const UNOPENED_LINK = /\p{L}[.!?"”]*\]\]$|\p{L}{2}[.!?]?( ?-> ?| ?<- ?|\|)\p{L}{2}[^[\]]*\]$/u;

/** @param {string} prose */
function wholeLinks(prose) {
  // A printed array of arrays is not a link.
  return (prose.match(WHOLE_LINK) ?? []).filter((markup) => !/^\[\[[\d\s,.-]*\]\]$/.test(markup) && /[\p{L}\p{N}]/u.test(markup));
}

/** @param {string} prose */
function halfLinks(prose) {
  const opened = [];
  const stray = [];
  for (const { 0: bracket, index } of prose.matchAll(/[[\]]/g)) {
    if (bracket === "[") opened.push(index);
    else if (opened.pop() === undefined) stray.push(prose.slice(Math.max(index - 300, 0), index + 1).replace(/^.*\n/s, ""));
  }
  const unclosed = opened.map((index) => prose.slice(index, index + 300).split("\n")[0]);
  return [...stray.filter((line) => UNOPENED_LINK.test(line)), ...unclosed.filter((line) => UNCLOSED_LINK.test(line))];
}

let shownMarkup = { visit: 0, reported: new Set() };

/** @param {string} prose the text shown, less code and verbatim parts @param {number} visit changes with the passage */
export function reportRawMarkup(prose, visit) {
  if (shownMarkup.visit !== visit) shownMarkup = { visit, reported: new Set() };
  const { unclosed, unset } = story.format;
  const found = { link: [...wholeLinks(prose), ...halfLinks(prose)], macro: (unclosed && prose.match(unclosed)) ?? [] };
  for (const [kind, pieces] of Object.entries(found)) {
    for (const markup of pieces) {
      if (!shownMarkup.reported.has(markup)) fault("game-error", `${kind} markup is shown as text: ${markup}`);
      shownMarkup.reported.add(markup);
    }
  }
  // Only a note, as an author may mean such text.
  for (const name of (unset && prose.match(unset)) ?? []) {
    fault("unset-variable", `${name} is shown as text, so it may have no value`, { note: true });
  }
}
