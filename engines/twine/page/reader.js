// One walk over what is shown, giving its Markdown and its controls.
import { blinks } from "./animations.js";
import { story } from "./format.js";
import { oneLine, Refusal } from "./host.js";
import { probeImages } from "./pending.js";

const CLICKABLE = "a[href],area[href],button,summary,[onclick],[role=button],[role=link],input[type=button],input[type=submit],input[type=reset],input[type=image]";
export const FILLABLE = "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),textarea,select,[contenteditable=''],[contenteditable=true]";
const NEVER_SHOWN = "head,script,style,template,noscript,tw-storydata,#storeArea,#store-area";
const LITERAL = "code,pre,kbd,samp,tw-verbatim,.verbatim,tw-error,.error-view,span.error";

const PAGE_LIMITS = { elements: 100000, "levels of nesting": 500, characters: 4000000, "choices and inputs": 5000 };

/** @param {keyof typeof PAGE_LIMITS} what @param {number} count */
function keepWithin(what, count) {
  if (count > PAGE_LIMITS[what]) throw new Refusal("limit-exceeded", `the page shows over ${PAGE_LIMITS[what]} ${what}`);
}

/** @type {Record<string, string>} */
const EMPHASIS = { b: "**", strong: "**", i: "*", em: "*", s: "~~", del: "~~", code: "`" };

export function clickableSelector() {
  return story.format.choices ? `${CLICKABLE},${story.format.choices}` : CLICKABLE;
}

/** The child nodes as they are drawn. @param {any} element @returns {Iterable<Node>} */
function drawnChildren(element) {
  if (element.localName === "iframe") return element.contentDocument?.body ? [element.contentDocument.body] : [];
  if (element.localName === "slot" && element.assignedNodes().length) return element.assignedNodes();
  if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
  return (element.shadowRoot ?? element).childNodes;
}

/** @param {Element} element @param {string} [shown] its text, where that is known */
export function labelOf(element, shown) {
  const named = (/** @type {Element | null} */ part) => part?.getAttribute("aria-label") || part?.getAttribute("alt") || part?.getAttribute("title");
  const value = element.localName === "input" && /** @type {HTMLInputElement} */ (element).value;
  // Icon fonts draw their pictures for private-use characters.
  const text = oneLine((shown ?? element.textContent)?.replace(/\p{Co}/gu, ""));
  return text || oneLine(value || named(element) || named(element.querySelector("[aria-label],[alt],[title]")));
}

/** @param {string} markdown */
function tidy(markdown) {
  return markdown.replace(/(?<![ \u00a0])[ \u00a0]+\n/g, "\n").replace(/\n[ \u00a0]+/g, "\n").replace(/ {2,}/g, " ").replace(/\n{3,}/g, "\n\n").trim();
}

export class Reading {
  /** @type {{element: Element, label: string}[]} */
  choices = [];
  /** @type {Element[]} */
  hiddenChoices = [];
  /** @type {{element: Element, before: string}[]} */
  inputs = [];
  /** The text alone, with no Markdown. */
  words = "";
  /** The text, less code and verbatim parts. */
  prose = "";
  text = "";
  elements = 0;

  /** @param {Element | null | undefined} root @param {(Element | null | undefined)[]} leftOut */
  constructor(root, leftOut) {
    this.leftOut = leftOut;
    this.clickable = clickableSelector();
    this.skipped = story.format.skipped ? `${NEVER_SHOWN},${story.format.skipped}` : NEVER_SHOWN;
    if (root) this.text = tidy(this.element(root, { pointer: true, literal: false, inChoice: false, depth: 0 }));
  }

  /** @typedef {{pointer: boolean, literal: boolean, inChoice: boolean, depth: number}} Surroundings */

  /** @param {Element} element @param {Surroundings} around @returns {string} */
  element(element, around) {
    keepWithin("elements", ++this.elements);
    keepWithin("levels of nesting", around.depth);
    keepWithin("choices and inputs", this.choices.length + this.inputs.length);
    const tag = element.localName;
    if (tag === "br" || tag === "tw-consecutive-br") return this.gap("\n");
    if (this.leftOut.includes(element) || element.matches(this.skipped)) return "";
    const style = getComputedStyle(element);
    const { display, backgroundImage } = style;
    const clickable = element.matches(this.clickable);
    if (tag !== "area" && (display === "none" || (style.opacity === "0" && !blinks(element)))) {
      for (const choice of clickable ? [element] : element.querySelectorAll(this.clickable)) this.hiddenChoices.push(choice);
      return "";
    }
    if (backgroundImage !== "none") probeImages(backgroundImage);
    const visible = style.visibility === "visible";
    if (element.matches(FILLABLE)) {
      if (visible) this.inputs.push({ element, before: this.words.slice(-200).trimEnd().split("\n").pop() ?? "" });
      return this.gap("\n") && " ";
    }
    const block = !display.startsWith("inline") && display !== "contents";
    if (block) this.gap("\n");
    const [start, choicesBefore, inputsBefore] = [this.words.length, this.choices.length, this.inputs.length];
    const pointer = style.cursor === "pointer";
    const literal = around.literal || element.matches(LITERAL);
    const [opening = "", closing = ""] = (!literal && story.format.marks?.(element)) || [];
    this.prose += opening;
    const inner = this.children(element, style, visible, { pointer, literal, inChoice: around.inChoice || clickable, depth: around.depth + 1 });
    this.prose += closing;
    const control = tag === "label" && /** @type {HTMLLabelElement} */ (element).control;
    if (control && !control.checkVisibility({ opacityProperty: true })) this.inputs.push({ element: control, before: "" });
    // What shows a hand and holds no control is some script's own button.
    const scripted = pointer && !around.pointer && !around.inChoice && !control && this.choices.length === choicesBefore && this.inputs.length === inputsBefore;
    if (clickable || scripted) {
      if (visible) this.choices.splice(choicesBefore, 0, { element, label: labelOf(element, this.words.slice(start)) });
      else this.hiddenChoices.push(element);
    }
    if (block) this.gap("\n");
    return visible || inner ? decorate(element, inner, display) : "";
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} visible @param {Surroundings} around */
  children(element, style, visible, around) {
    let markdown = "";
    for (const child of drawnChildren(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) {
        markdown += this.element(/** @type {Element} */ (child), around);
      } else if (child.nodeType === Node.TEXT_NODE && visible && element.localName !== "canvas") {
        keepWithin("characters", this.words.length + /** @type {Text} */ (child).length);
        const keepsLines = style.whiteSpace !== "normal" && style.whiteSpace !== "nowrap";
        const text = /** @type {Text} */ (child).data.replace(keepsLines ? /[ \t\r]+/g : /[ \t\r\n]+/g, " ");
        this.words += text;
        if (!around.literal) this.prose += text;
        markdown += text;
      }
    }
    return markdown;
  }

  /** @param {string} gap */
  gap(gap) {
    this.words += gap;
    this.prose += gap;
    return gap;
  }
}

/** @param {Element} element @param {string} inner @param {string} display */
function decorate(element, inner, display) {
  const tag = element.localName;
  const core = inner.trim();
  if (tag === "img") return element.getAttribute("alt") ? `![${oneLine(element.getAttribute("alt"))}]` : "";
  if (tag === "hr") return "\n\n---\n\n";
  if (tag === "td" || tag === "th") return ` ${oneLine(inner)} |`;
  if (!core) return display.startsWith("inline") ? inner : "\n";
  if (/^h[1-6]$/.test(tag)) return `\n\n${"#".repeat(Number(tag[1]))} ${oneLine(core)}\n\n`;
  if (tag === "li") return `\n${element.parentElement?.localName === "ol" ? `${[...element.parentElement.children].indexOf(element) + 1}.` : "-"} ${core}`;
  if (tag === "tr") return `\n| ${core}`;
  if (tag === "blockquote") return `\n\n${tidy(core).replace(/^/gm, "> ")}\n\n`;
  if (tag === "pre") return `\n\n\`\`\`\n${element.textContent?.trim()}\n\`\`\`\n\n`;
  const mark = Object.hasOwn(EMPHASIS, tag) && EMPHASIS[tag];
  if (mark && !core.includes("\n")) return inner.replace(core, () => mark + core + mark);
  if (tag === "button") return ` ${core} `;
  return display.startsWith("inline") || display === "contents" ? inner : `\n\n${core}\n\n`;
}
