import { globals, settings } from "../host.js";
import { HIDDEN_BRACKETS } from "../markup.js";
import { storySource } from "../source.js";
import { declaredVersion, lastMatch, storyData } from "./shared.js";

// Harlowe keeps its engine in a closure, which only the story's own scripts can see.
const HARLOWE_HOOK = `document.currentHarlowe({
  State, Engine, Passages,
  Section: typeof Section === "undefined" ? null : Section,
  VarScope: typeof VarScope === "undefined" ? null : VarScope,
  jQuery: $,
})`;

/** @type {any} */
let harloweInside;

/** @param {any} value @returns {any} */
function toDatamaps(value) {
  if (Array.isArray(value)) return value.map(toDatamaps);
  if (value === null || typeof value !== "object") return value;
  return new Map(Object.entries(value).map(([key, item]) => [key, toDatamaps(item)]));
}

const UNPARSED_MACROS = [
  /\((set|put|if|else-?if|unless|print|link|link-goto|go-?to|display):(?! ?\))/,
  /\([a-z][a-z-]+:(?!\/|[^\n]{0,300}\))/,
  /\b(set|put): \$\S* (to|into) [^()\n]{1,100}\)/,
  // The colon is missing.
  /\(((set|put) \$[^()\n]{0,100} (to|into) |(go-?to|display) ["']|(if|else-?if|unless) \$[^()\n]{0,100} (is|contains|[<>]=?) [^()\n]{1,100}\)[[\ue000])/,
];

/** @param {Element} hook */
function followsMacro(hook) {
  let before = hook.previousSibling;
  while (before && before.nodeName !== "TW-EXPRESSION" && !before.textContent?.trim()) before = before.previousSibling;
  return before?.nodeName === "TW-EXPRESSION";
}

/** @type {Map<string, boolean>} */
const setSomewhere = new Map();

/** Harlowe prints 0 for a variable with no value, and authors count on that. It is a slip only if nothing could ever give it one. @param {string} name */
function neverSet(name) {
  if (!/^\w+$/.test(name) || name in harlowe.variables()) return undefined;
  if (!setSomewhere.has(name)) {
    const { passages, scripts } = storySource();
    const setter = new RegExp(`\\$${name}\\s*(to\\b|[-+*/]?=)|\\b(into|2?bind)\\b[^\\n]{0,200}\\$${name}\\b|<script[^]*\\b${name}\\b`, "i");
    setSomewhere.set(name, setter.test(passages) || scripts.toLowerCase().includes(name.toLowerCase()));
  }
  return setSomewhere.get(name) ? undefined : { message: `$${name} is shown, but nothing in the story sets it` };
}

/** @type {import("../format.js").Format} */
export const harlowe = {
  name: "Harlowe",
  prepare() {
    if (!document.querySelector('script[data-main="harlowe"]')) return;
    const hook = document.createElement("script");
    hook.type = "text/twine-javascript";
    hook.setAttribute("role", "script");
    hook.textContent = HARLOWE_HOOK;
    globals.document.currentHarlowe = (/** @type {any} */ inside) => {
      delete globals.document.currentHarlowe;
      harloweInside = inside;
      inside.State.setSeed?.(settings.seed);
    };
    storyData()?.prepend(hook);
  },
  detect: () => Boolean(harloweInside),
  version: declaredVersion,
  location: () => harloweInside.State.passage,
  turn: () => harloweInside.State.pastLength,
  history: () => [...harloweInside.State.pastPassageNames(), harloweInside.State.passage],
  passage: () => lastMatch("tw-story tw-passage:not(.transition-out tw-passage,.transition-out)"),
  skipped: "tw-icon,.transition-out,tw-debugger,tw-error-explanation,tw-folddown,tw-open-button",
  choices: "tw-link,tw-broken-link,.enchantment-link,.enchantment-button,.enchantment-mouseover,.enchantment-mouseout,.enchantment-dblclick,.enchantment-clickblock",
  target(element) {
    const expression = element.closest("tw-expression");
    return element.getAttribute("passage-name") ?? (element.parentElement === expression ? harloweInside.jQuery(expression).data("linkPassageName") : "");
  },
  exists: (_, element) => element.localName !== "tw-broken-link",
  dialog() {
    const box = lastMatch("tw-backdrop > tw-dialog");
    return box ? { box } : undefined;
  },
  unparsed: new RegExp(UNPARSED_MACROS.map(({ source }) => `${source}.{0,100}`).join("|"), "g"),
  marks(element) {
    if (element.localName === "tw-expression") return element.getAttribute("type") === "variable" ? ["$"] : undefined;
    // One pair of a mistyped link's brackets makes a hook, which has no name and no macro.
    return element.matches("tw-hook:not([name],tw-enchantment > *)") && !followsMacro(element) ? HIDDEN_BRACKETS : undefined;
  },
  // The crash dialog needs no check: it follows an exception, which is reported itself.
  errors: "tw-error:not(.warning),tw-dialog,tw-expression[type=variable]",
  describeError(marker) {
    if (marker.localName === "tw-error") return { message: marker.firstChild?.textContent ?? "", detail: marker.getAttribute("title") ?? "" };
    if (marker.localName === "tw-expression") return neverSet(marker.getAttribute("name") ?? "");
    const cause = marker.textContent?.match(/^There is a problem with this story's \S+ script:\s*(.*)/);
    return cause ? { message: `the story's script failed: ${cause[1]}`, detail: marker.textContent ?? "" } : undefined;
  },
  variables() {
    const all = harloweInside.State.variables;
    /** @type {Record<string, unknown>} */
    const variables = {};
    // Before version 3, earlier turns are on the prototype chain.
    for (const name in all) if (!name.startsWith("TwineScript_")) variables[name] = all[name];
    return variables;
  },
  set(name, value) {
    const all = harloweInside.State.variables;
    if (all.TwineScript_Set) all.TwineScript_Set(name, value);
    else all[name] = value;
  },
  fromPlain: toDatamaps,
  hidden: () => [harloweInside.State.seed, harloweInside.State.seedIter, harloweInside.State.pastLength],
  saveOnEntry() {
    const saved = harloweInside.State.serialise(false);
    const text = saved?.pastAndPresent ?? saved;
    return typeof text === "string" ? text : undefined;
  },
  enter(saved) {
    const { State, Engine, Section, VarScope } = harloweInside;
    let outcome;
    if (State.deserialise.length < 2) {
      outcome = State.deserialise(saved);
    } else {
      const section = Section.create();
      section.stack = [{ tempVariables: Object.create(VarScope) }];
      outcome = State.deserialise(section, saved);
    }
    if (outcome instanceof Error) throw outcome;
    Engine.showPassage(State.passage);
  },
};
