// Twine 1's Sugarcane. Its history is newest first.
import { globals, real } from "../host.js";
import { lastMatch, UNPARSED_ANGLES } from "./shared.js";

/** Errors share their class with highlighted text. */
const SUGARCANE_ERROR = /<<|does not exist|^(bad \w+|macro not found|error executing|can't find|no matching)/i;

/** @returns {any[]} */
const sugarcaneHistory = () => globals.state.history;

/** @type {import("../format.js").Format} */
export const sugarcane = {
  name: "Sugarcane",
  detect: () => typeof globals.tale?.get === "function" && Array.isArray(globals.state?.history) && !globals.SugarCube,
  location: () => sugarcaneHistory()[0].passage?.title ?? "",
  turn: () => sugarcaneHistory().length,
  history: () => sugarcaneHistory().map((moment) => moment.passage?.title).reverse(),
  passage: () => lastMatch("#passages > .passage:not(.transition-out)"),
  skipped: ".transition-out,#snapback,#restart,#bookmark,#share,#credits,#title,#loadingbar,.menu",
  choices: "a.internalLink,a.brokenLink",
  target(element) {
    if (element.id && globals.tale.has(element.id)) return element.id;
    // Later builds keep the target in a closure, so it is read from the passage's source.
    const label = element.textContent?.trim();
    for (const [, text, target] of String(sugarcaneHistory()[0].passage?.text).matchAll(/\[\[([^|\]]*)(?:\|([^\]]*))?\]/g)) {
      if (text.trim() === label) return target ?? text;
    }
    return element.classList.contains("brokenLink") ? label : "";
  },
  exists: (_, element) => !element.classList.contains("brokenLink"),
  inputName: (element) => element.getAttribute("name")?.replace(/^\$/, ""),
  unparsed: UNPARSED_ANGLES,
  swallowed(prose) {
    const open = String(sugarcaneHistory()[0].passage?.text).match(/\[\[(?![^\n[]*\][[\]])[^\n[]{2,100}|<<(?![^]*?>>).{2,100}/g) ?? [];
    return open.filter((markup) => markup.slice(2).trim() && prose.includes(markup.slice(2).trim()));
  },
  errors: "span.marked",
  describeError(marker) {
    const message = marker.textContent ?? "";
    return marker.hasAttribute("title") || SUGARCANE_ERROR.test(message) ? { message, detail: marker.getAttribute("title") ?? "" } : undefined;
  },
  variables: () => sugarcaneHistory()[0].variables,
  set: (name, value) => void (sugarcaneHistory()[0].variables[name] = value),
  hidden: () => sugarcaneHistory().length,
  saveOnEntry: () => real.stringify(sugarcaneHistory().slice(1).map((moment) => [moment.passage?.title, moment.variables])),
  enter(saved, passage) {
    globals.state.history = real.parse(saved).map((/** @type {any[]} */ [title, variables]) => ({
      passage: title === null ? null : globals.tale.get(title),
      variables,
    }));
    globals.state.display(passage);
  },
};
