// The one reply to an action: the view, and the variables that changed.
import { story } from "./format.js";
import { Refusal } from "./host.js";
import { natives } from "./natives.js";
import { trackFonts, workIsPending } from "./pending.js";
import { callProfile, profileTool } from "./profile.js";
import { drain, noticeEntry, play } from "./settle.js";
import { toPlain } from "./values.js";
import { readView } from "./view.js";

/** @type {Record<string, unknown> | undefined} what brewrun already has */
let reportedVariables;
let lastProfilePlace = "";

function storyVariables() {
  return story.location() ? (story.format.variables() ?? {}) : {};
}

export async function currentVariables() {
  const variables = toPlain(profileTool("dump") ? await callProfile("dump") : storyVariables(), reportedVariables);
  if (variables === null || typeof variables !== "object" || Array.isArray(variables)) {
    throw new Refusal("protocol-error", "window.brewrun.dump({}) must return an object");
  }
  return variables;
}

export function variablesChanged() {
  return Boolean(profileTool("dump")) || toPlain(storyVariables(), reportedVariables) !== reportedVariables;
}

export async function currentView() {
  const view = readView();
  if (!profileTool("observe")) return view;
  const own = await callProfile("observe");
  const choices = own?.choices?.map((/** @type {object} */ choice, /** @type {number} */ i) => ({ ...choice, number: i + 1 }));
  return { ...view, ...own, choices: choices ?? view.choices };
}

/** @param {boolean} whole brewrun may have missed the last report */
export async function report(whole) {
  noticeEntry();
  let view = await currentView();
  trackFonts();
  if (workIsPending()) {
    play.changed = false;
    await drain();
    if (play.changed) view = await currentView();
  }
  if (!view.dialog && natives.shown.length) {
    view.dialog = { title: natives.shown.map(({ title }) => title).join("; "), text: natives.shown.map(({ text }) => text).join("\n\n") };
  }
  let trail = play.trail.splice(0);
  if (profileTool("observe")) {
    trail = view.location === lastProfilePlace ? [] : [view.location];
    lastProfilePlace = view.location;
  }

  const variables = await currentVariables();
  const before = whole ? undefined : reportedVariables;
  reportedVariables = variables;
  play.changed = false;
  if (variables === before) return { view, trail };
  return {
    view,
    trail,
    whole: !before,
    changed: before ? Object.fromEntries(Object.entries(variables).filter(([name, value]) => value !== before[name])) : variables,
    removed: Object.keys(before ?? {}).filter((name) => !Object.hasOwn(variables, name)),
  };
}
