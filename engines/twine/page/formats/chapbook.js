import { globals, real } from "../host.js";
import { storyData } from "./shared.js";

const chapbookState = () => globals.engine.state;
/** @returns {string[]} */
const chapbookTrail = () => chapbookState().get("trail") ?? [];

/** Chapbook's dice cannot be set back, so a story that rolls them is restored by replay. */
let chapbookRolls = false;

/** @type {import("../format.js").Format} */
export const chapbook = {
  name: "Chapbook",
  detect: () => typeof globals.engine?.state?.saveToObject === "function",
  attach() {
    chapbookRolls = /\brandom\s*[.[]/.test(storyData()?.textContent ?? "");
  },
  version: () => chapbookState().get("engine.version"),
  location: () => chapbookTrail().at(-1) ?? "",
  turn: () => chapbookTrail().length,
  history: chapbookTrail,
  passage: () => document.querySelector("#page article") ?? document.querySelector("#page body-content"),
  skipped: "#spinner,page-skip-indicator,#cb-validation-tester,#cb-block-enter-key,footer theme-switcher,footer restart-link,footer [data-cb-restart]",
  choices: "passage-link,reveal-link,cycling-link,restart-link,inline-button",
  target: (element) => element.getAttribute("to") ?? element.getAttribute("data-cb-go"),
  exists: (name) => Boolean(globals.engine.story.passageNamed(name)),
  blocked(element) {
    if (!element.matches("passage-link,[data-cb-go]") || !document.querySelector("#page input:invalid")) return undefined;
    return "a required field is empty";
  },
  inputName: (element) =>
    element.closest("variable-binding")?.getAttribute("name") ?? element.getAttribute("data-cb-text-field-set") ?? element.getAttribute("data-cb-menu-set"),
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
