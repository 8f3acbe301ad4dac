// The quick way back to a moment: enter its passage again, and check that nothing differs.
import { clock, pendingTimers, resetClock } from "./clock.js";
import { story } from "./format.js";
import { globals, real, Refusal } from "./host.js";
import { natives } from "./natives.js";
import { dice, hashText } from "./random.js";
import { forgetPlace, play, runPiece, settleAt } from "./settle.js";
import { storySource } from "./source.js";
import { copyStorage, keepsElsewhere, restoreStorage } from "./storage.js";
import { fingerprint } from "./values.js";

/** The globals in which formats keep what their own saves cover. */
const FORMAT_GLOBALS = /^(SugarCube|story|passage|engine|state|tale|jQuery\d*|webpack.*|__.*)$/;

const browserGlobals = new Set(Object.keys(window));

/** What the author's scripts keep outside the story's variables. */
function authorGlobals() {
  const names = Object.keys(window).filter((name) => !browserGlobals.has(name) && !FORMAT_GLOBALS.test(name));
  const entries = names.map((name) => [name, Object.getOwnPropertyDescriptor(window, name)?.value]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && typeof value !== "function"));
}

/** @type {boolean | undefined} */
let hasPrivateState;

/** Whether the story's script changes a top-level variable of its own, which no check could see. */
function keepsPrivateState() {
  const source = storySource().scripts;
  return [...source.matchAll(/^(?:let|var|const) +(\w+)/gm)].some(([, name]) => {
    const changed = `(\\+\\+|--)${name}\\b|(?<![\\w.]|(let|var|const) +)${name}(\\.\\w+|\\[.*?\\])* *(\\+\\+|--|[-+*/|&?]{0,2}=[^=>]|\\.(push|pop|shift|unshift|splice|add|set|delete)\\()`;
    return !(name in window) && new RegExp(changed).test(source);
  });
}

/** A hash of each part of the moment that a restore must bring back. @param {any} view @param {unknown} variables */
export function digest(view, variables) {
  const choices = view.choices.map((/** @type {any} */ choice) => [choice.label, choice.target, Boolean(choice.unavailable)]);
  return {
    passage: hashText(view.location),
    view: hashText(real.stringify([view.text, view.status, view.inputs, view.dialog, choices])),
    variables: fingerprint([variables, story.format.variables()]),
    scripts: fingerprint([story.format.hidden?.(), authorGlobals()]),
    timers: hashText(pendingTimers().map(({ identity }) => identity).join()),
  };
}

/** What is needed to enter the current passage again, if the format can. @param {number} settledAt when the entering action ended */
export function saveMoment(settledAt) {
  try {
    const saved = story.format.saveOnEntry?.() ?? play.entry.saved;
    hasPrivateState ??= keepsPrivateState();
    if (saved === undefined || hasPrivateState || keepsElsewhere || globals.brewrun) return "";
    return real.stringify({
      entry: { ...play.entry, saved, passage: story.location(), settledAt },
      dice: dice.state,
      now: clock.now,
      due: pendingTimers().map(({ timer }) => timer.due),
      answered: natives.answered,
      storage: copyStorage(),
    });
  } catch {
    return "";
  }
}

/** @type {any} the moment being restored */
let awaitedMoment;

/** @param {string} moment */
export async function enterMoment(moment) {
  if (keepsElsewhere) throw new Refusal("rejected", "the game has stored something that cannot be put back");
  awaitedMoment = real.parse(moment);
  const { entry, storage } = awaitedMoment;
  resetClock(entry.now);
  dice.state = entry.dice;
  restoreStorage(storage);
  forgetPlace();
  await runPiece(() => {
    try {
      story.format.enter?.(entry.saved, entry.passage);
    } catch (error) {
      throw new Refusal("rejected", `the story format could not restore: ${error}`);
    }
  });
  play.entry = { now: entry.now, dice: entry.dice, saved: entry.saved };
  await settleAt(entry.settledAt);
}

/** Puts back what the passage could not have, once all else is known to match. */
export function finishMoment() {
  const moment = awaitedMoment;
  resetClock(moment.now);
  pendingTimers().forEach(({ timer }, i) => (timer.due = moment.due[i]));
  dice.state = moment.dice;
  natives.answered = moment.answered;
  restoreStorage(moment.storage);
}
