// Searching the whole screen, frames included, by text or selector.
import { oneLine, Refusal } from "./host.js";
import { inputLabel } from "./inputs.js";
import { isShown, whyUnavailable } from "./reach.js";
import { clickableSelector, FILLABLE, labelOf, Reading } from "./reader.js";
import { openDialog } from "./view.js";

/** @typedef {{text?: string, selector?: string, exact?: boolean}} Locator */

/** Joins a frame's selector to one inside it. */
const INTO_FRAME = " >>> ";
const MOST_FOUND = 1000;

/** @param {Document} [from] @returns {Document[]} */
function allDocuments(from = document) {
  return [from, ...[...from.querySelectorAll("iframe")].flatMap((frame) => (frame.contentDocument ? allDocuments(frame.contentDocument) : []))];
}

/** @param {string} selector @returns {Element[]} */
export function selectEverywhere(selector) {
  const [first, ...inner] = selector.split(INTO_FRAME);
  try {
    const outer = allDocuments().flatMap((page) => [...page.querySelectorAll(first)]);
    return inner.reduce((frames, part) => frames.flatMap((frame) => [...(/** @type {any} */ (frame).contentDocument?.querySelectorAll(part) ?? [])]), outer);
  } catch {
    throw new Refusal("bad-arguments", `"${selector}" is not a CSS selector`);
  }
}

/** @param {string} text */
function folded(text) {
  return oneLine(text.normalize("NFKC")).replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase();
}

/** @param {Element} element */
function nameOf(element) {
  return element.matches(FILLABLE) ? inputLabel(element, "") || (element.getAttribute("name") ?? "") : labelOf(element);
}

/** @param {Element[]} elements */
function innermost(elements) {
  const holders = new Set();
  for (const element of elements) {
    for (let above = element.parentElement; above && !holders.has(above); above = above.parentElement) holders.add(above);
  }
  return elements.filter((element) => !holders.has(element));
}

/** The matches, in groups from best to worst. @param {Locator} locator @returns {Element[][]} */
function rankedMatches({ text, selector, exact }) {
  const controls = `${clickableSelector()},${FILLABLE}`;
  if (!text) {
    const dialog = selector ? undefined : openDialog();
    return [[...(dialog ? [dialog.box] : []), ...selectEverywhere(selector || controls)].filter(isShown)];
  }
  const wanted = folded(text);
  const everything = selector || "body *:not(tw-passagedata,#storeArea *),tw-story *";
  const holding = innermost(selectEverywhere(everything).filter((element) => element.checkVisibility() && folded(nameOf(element)).includes(wanted)));
  const found = [...new Set(holding.filter(isShown).map((element) => (selector ? element : (element.closest(controls) ?? element))))];
  const whole = found.filter((element) => folded(nameOf(element)) === wanted);
  const partial = exact ? [] : found.filter((element) => !whole.includes(element));
  return [whole, partial].flatMap((group) => [group.filter((element) => element.matches(controls)), group.filter((element) => !element.matches(controls))]);
}

/** @param {Element} element @returns {string} */
function selectorOf(element) {
  const page = element.ownerDocument;
  const frame = page.defaultView?.frameElement;
  const parts = [];
  for (let part = /** @type {Element | null} */ (element); part; part = part.parentElement) {
    const id = `#${CSS.escape(part.id)}`;
    if (part.id && page.querySelectorAll(id).length === 1) {
      parts.unshift(id);
      break;
    }
    parts.unshift(part.parentElement ? `${CSS.escape(part.localName)}:nth-child(${[...part.parentElement.children].indexOf(part) + 1})` : ":root");
  }
  return (frame ? selectorOf(frame) + INTO_FRAME : "") + parts.join(" > ");
}

/** @param {Element} element */
function describeElement(element) {
  let kind = "text";
  if (element.matches(clickableSelector())) kind = element.matches("button,input,[role=button]:not(a)") ? "button" : "link";
  if (element.matches(FILLABLE)) kind = "input";
  if (element === openDialog()?.box) kind = "dialog";
  const box = element.getBoundingClientRect();
  let [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  for (let frame = element.ownerDocument.defaultView?.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
    x += frame.getBoundingClientRect().left + frame.clientLeft;
    y += frame.getBoundingClientRect().top + frame.clientTop;
  }
  const isControl = kind !== "text" && kind !== "dialog";
  return {
    kind,
    text: isControl ? nameOf(element) : new Reading(element, []).text || nameOf(element),
    selector: selectorOf(element),
    x: Math.round(x),
    y: Math.round(y),
    unavailable: isControl ? whyUnavailable(element) : undefined,
  };
}

/** @param {Locator} locator */
export function findElements(locator) {
  return rankedMatches(locator).flat().slice(0, MOST_FOUND).map(describeElement);
}

/** The one element that the locator means. @param {Locator} locator */
export function locate(locator) {
  const name = locator.text || locator.selector;
  let best = rankedMatches(locator).find((group) => group.length) ?? (locator.text ? [] : selectEverywhere(locator.selector ?? ""));
  if (!best.length) throw new Refusal("no-such-target", `nothing on screen matches "${name}"`, "The find step lists what is there.");
  const usable = best.length > 1 ? best.filter((element) => !whyUnavailable(element)) : best;
  if (usable.length) best = usable;
  if (best.length > 1) {
    const examples = best.slice(0, 5).map((element) => `"${nameOf(element).slice(0, 60)}" is ${selectorOf(element)}`);
    throw new Refusal("ambiguous-choice", `${best.length} things on screen match "${name}"`, `Give a selector: ${examples.join("; ")}.`);
  }
  return best[0];
}
