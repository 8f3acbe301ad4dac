// Source that a story format did not understand, and values that went wrong, shown as text.
import { fault } from "./faults.js";
import { story } from "./format.js";
import { storySource } from "./source.js";

/** Stand in the prose for a pair of brackets that the format took for its own, and hid. */
export const HIDDEN_BRACKETS = ["\ue000", "\ue001"];
const MOST_REPORTED = 20;

const WHOLE_LINK = /\[\[[^[\]\n]{1,300}\](\[[^\]\n]{0,300}\])? ?\]|\[ \[[^[\]\n]{1,300}\]\]/g;
const SINGLE_BRACKETS = /[[\ue000]([^[\]\ue000\ue001\n]{1,300})[\]\ue001]/g;
/** What is left of a link that lacks a bracket. */
const UNCLOSED_LINK = /^\[\[[^[\]]*(\p{L}|[→←…]|\.\.\.)|^\[[^[\]]*\p{L}{2}[.!?]?( ?-> ?| ?<- ?|\|)\p{L}{2}/u;
const UNOPENED_LINK = /(\p{L}|[→←…]|\.\.\.)[^[\]]{0,8}\]\]$|\p{L}{2}[.!?]?( ?-> ?| ?<- ?|\|)\p{L}{2}[^[\]]*\]$/u;
const NO_VALUE = /\bNaN\b|\bundefined\b|\[object( Object)?\]/g;
const QUOTED = /"[^"\n]{0,2000}"|(?<!\w)'[^'\n]{0,2000}'/g;
const CODE = /<<[^]{0,2000}?>>|<%[^]{0,2000}?%>|^\[(if|unless) .*/gm;

/** @param {string} prose */
function withAllBrackets(prose) {
  return prose.replaceAll(HIDDEN_BRACKETS[0], "[").replaceAll(HIDDEN_BRACKETS[1], "]");
}

/** @param {string} prose */
function wholeLinks(prose) {
  // A printed array of arrays is not a link.
  return (prose.match(WHOLE_LINK) ?? []).filter((markup) => !/^[[\]\d\s,.-]*$/.test(markup) && /[\p{L}\p{N}]/u.test(markup));
}

/** @param {string} prose */
function halfLinks(prose) {
  const opened = [];
  const stray = [];
  for (const { 0: bracket, index } of prose.matchAll(/[[\]]/g)) {
    if (bracket === "[") opened.push(index);
    else if (opened.pop() === undefined) stray.push(index);
  }
  const MOST_TRIED = 1000;
  const unopened = stray.slice(0, MOST_TRIED).map((index) => withAllBrackets(prose.slice(Math.max(index - 300, 0), index + 1)).replace(/^.*\n/s, ""));
  const unclosed = opened.slice(0, MOST_TRIED).map((index) => withAllBrackets(prose.slice(index, index + 300)).split("\n")[0]);
  return [...unopened.filter((line) => UNOPENED_LINK.test(line)), ...unclosed.filter((line) => UNCLOSED_LINK.test(line))];
}

/** Links that lack a bracket at each end. Only a real passage that is not on offer tells one from prose. @param {string} prose @param {string[]} targets */
function bareLinks(prose, targets) {
  const links = [];
  for (const [markup, inside] of prose.matchAll(SINGLE_BRACKETS)) {
    const named = (inside.match(/^.+(?:->|\|)(.+)/) ?? inside.match(/^(.+?)<-./))?.[1];
    // Brackets that are hidden are no decoration.
    const target = (named ?? (markup[0] === "[" || inside === story.location() ? "" : inside)).trim();
    if (target && storySource().names.has(target) && !targets.includes(target)) links.push(withAllBrackets(markup));
  }
  return links;
}

/** An author means a variable's name if the story escapes it, or takes its value away. @param {string} spelt */
function shouldHaveValue(spelt) {
  const { passages } = storySource();
  const name = spelt.replace(/[${}]/g, "");
  const meant = new RegExp(`(\\$\\$|\\\\[{$])${name}\\b|<<unset [^>]*\\$${name}\\b|\\b${name}["']?[:,] *undefined`);
  return passages.includes(spelt) && !meant.test(passages);
}

/** @type {Set<string> | undefined} */
let authorsOwn;

/** @param {string} word */
function isAuthorsOwn(word) {
  return (authorsOwn ??= new Set(storySource().passages.replace(CODE, "").match(NO_VALUE))).has(word);
}

/** @type {string[] | undefined} */
let quotedPhrases;

/** Code may hold prose too, as in "an undefined shape". @param {string} prose */
function withoutQuotedPhrases(prose) {
  if (prose.search(NO_VALUE) < 0) return prose;
  const { passages, scripts } = storySource();
  quotedPhrases ??= (`${passages}\n${scripts}`.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1))
    .filter((phrase) => phrase.search(NO_VALUE) >= 0 && /\p{L}{2}/u.test(phrase.replace(NO_VALUE, "")));
  return quotedPhrases.reduce((rest, phrase) => rest.replaceAll(phrase, " "), prose);
}

/** @type {string | undefined} */
let unescaped;

/** An author means markup that the story spells only with entities or backslashes. @param {string} markup */
function isUnmeant(markup) {
  const { passages } = storySource();
  const start = markup.slice(0, 16);
  if (passages.includes(start)) return true;
  unescaped ??= Object.assign(document.createElement("textarea"), { innerHTML: passages }).value.replace(/\\(?=\W)/g, "");
  return !unescaped.includes(start);
}

/** @param {string} prose @param {RegExp | undefined} pattern */
function distinctMatches(prose, pattern) {
  return [...new Set(pattern && prose.match(pattern))].slice(0, MOST_REPORTED);
}

let shownMarkup = { visit: 0, reported: new Set() };

/**
 * @param {string} prose the text shown, less code and verbatim parts
 * @param {string[]} targets where the choices lead
 * @param {number} visit changes with the passage
 */
export function reportRawMarkup(prose, targets, visit) {
  if (shownMarkup.visit !== visit) shownMarkup = { visit, reported: new Set() };
  const { unparsed, unset, swallowed } = story.format;
  const doubled = [...wholeLinks(prose), ...halfLinks(prose)].slice(0, MOST_REPORTED);
  const links = doubled.length ? doubled : bareLinks(prose, targets).slice(0, MOST_REPORTED);
  const messages = [
    ...links.filter(isUnmeant).map((markup) => `link markup is shown as text: ${markup}`),
    ...distinctMatches(prose, unparsed).map(withAllBrackets).filter(isUnmeant).map((markup) => `macro markup is shown as text: ${markup}`),
    ...((!links.length && swallowed?.(prose)) || []).map((markup) => `markup is left open, and shown as text: ${markup}`),
    ...distinctMatches(prose, unset).filter(shouldHaveValue).map((name) => `${name} is shown in place of its value`),
    ...distinctMatches(withoutQuotedPhrases(prose), NO_VALUE).filter((word) => !isAuthorsOwn(word)).map((word) => `a value is shown as ${word}`),
  ];
  for (const message of messages) {
    if (!shownMarkup.reported.has(message)) fault("game-error", message);
    shownMarkup.reported.add(message);
  }
}
