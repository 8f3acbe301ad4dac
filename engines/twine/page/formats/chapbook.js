import { fault } from "../faults.js";
import { globals, intercept, real } from "../host.js";
import { storySource } from "../source.js";

const chapbookState = () => globals.engine.state;
/** @returns {string[]} */
const chapbookTrail = () => chapbookState().get("trail") ?? [];

/** @param {string} name */
const chapbookHas = (name) => Boolean(globals.engine.story.passageNamed(name));

/** Version 2 shows nothing for an embedded passage that is missing, and says nothing. */
function watchEmbeds() {
  const embed = globals.engine.template?.inserts?.all?.().find((/** @type {{match: RegExp}} */ insert) => insert.match.test("embed passage"));
  intercept(embed, "render", (call, _, [name]) => {
    if (name && !chapbookHas(name)) fault("game-error", `there is no passage "${name}" to embed`);
    return call();
  });
}

/** Chapbook's dice cannot be set back, so a story that rolls them is restored by replay. */
let chapbookRolls = false;

/** @type {import("../format.js").Format} */
export const chapbook = {
  name: "Chapbook",
  detect: () => typeof globals.engine?.state?.saveToObject === "function",
  attach() {
    chapbookRolls = /\brandom\s*[.[]/.test(storySource().passages + storySource().scripts);
    watchEmbeds();
  },
  version: () => chapbookState().get("engine.version"),
  location: () => chapbookTrail().at(-1) ?? "",
  turn: () => chapbookTrail().length,
  history: chapbookTrail,
  passage: () => document.querySelector("#page article") ?? document.querySelector("#page body-content"),
  skipped: "#spinner,page-skip-indicator,#cb-validation-tester,#cb-block-enter-key,footer theme-switcher,footer restart-link,footer [data-cb-restart]",
  choices: "passage-link,reveal-link,cycling-link,restart-link,inline-button",
  target: (element) => ["to", "passage", "data-cb-go", "data-cb-reveal-passage"].map((name) => element.getAttribute(name)).find(Boolean),
  exists: chapbookHas,
  blocked(element) {
    if (!element.matches("passage-link,[data-cb-go]") || !document.querySelector("#page input:invalid")) return undefined;
    return "a required field is empty";
  },
  inputName: (element) =>
    element.closest("variable-binding")?.getAttribute("name") ?? element.getAttribute("data-cb-text-field-set") ?? element.getAttribute("data-cb-menu-set"),
  // An insert that is misspelt or left open, and a modifier that is not alone on its line.
  unparsed: /\{[a-z][a-z ]{2,30}: ?['"‘“].{0,100}|\{(back|restart) link\b.{0,100}|^ ?\[((if|unless) |after \d|(else|continue)\]).{0,100}/gm,
  unset: /\{[a-z_][\w.]*\}/gi,
  variables() {
    const variables = chapbookState().saveToObject();
    delete variables.config;
    delete variables.trail;
    return variables;
  },
  set: (name, value) => chapbookState().set(name, value),
  hidden: () => [chapbookState().saveToObject().config, chapbookTrail()],
  saveNow: () => (chapbookRolls ? undefined : real.stringify(chapbookState().saveToObject())),
  enter(saved, passage) {
    const state = real.parse(saved);
    chapbookState().restoreFromObject({ ...state, trail: [...(state.trail ?? []), passage] });
  },
};
