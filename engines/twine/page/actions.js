// What brewrun can ask of the page. Each is answered with a report.
import { borders } from "./borders.js";
import { fault } from "./faults.js";
import { findElements, locate, selectEverywhere } from "./finder.js";
import { story } from "./format.js";
import { Refusal } from "./host.js";
import { announceChange, fillInput } from "./inputs.js";
import { natives } from "./natives.js";
import { callProfile, profileTool } from "./profile.js";
import { clickAt, reach } from "./reach.js";
import { currentVariables, currentView, variablesChanged } from "./report.js";
import { advance, beginPiece, drain, noticeEntry, playUntil, runPiece, settle, skip } from "./settle.js";
import { digest, enterMoment, finishMoment, saveMoment } from "./snapshot.js";
import { withValueAt } from "./values.js";
import { brokenLinkMessage, offered, readView } from "./view.js";

/** @param {Element} element @param {string} name */
async function clickElement(element, name) {
  const known = offered.choices.find((offer) => offer.element === element);
  const spot = reach(element, name);
  if (known?.broken) return fault("broken-link", brokenLinkMessage(known.choice));
  await runPiece(() => clickAt(element, spot));
  await settle();
}

/** @param {string} name @param {unknown} args */
async function playProfile(name, args) {
  const result = await playUntil(callProfile(name, args));
  await runPiece(() => {});
  await settle();
  return result;
}

/** @param {import("./finder.js").Locator} through @returns {Promise<HTMLInputElement>} */
async function fileInput(through) {
  const named = through.selector ? selectEverywhere(through.selector) : through.text ? [] : selectEverywhere("input[type=file]");
  if (named.length === 1 && named[0].matches("input[type=file]:enabled")) return /** @type {HTMLInputElement} */ (named[0]);
  if (!through.text && !through.selector) {
    throw new Refusal("no-such-target", `the page has ${named.length} file inputs`, "Name the button that asks for the file, with text or selector.");
  }
  borders.chooser = /** @type {HTMLInputElement | undefined} */ (undefined);
  await clickElement(locate(through), through.text || through.selector || "");
  if (!borders.chooser) throw new Refusal("rejected", `"${through.text || through.selector}" did not ask for a file`);
  return borders.chooser;
}

/** @type {Record<string, (args: any) => unknown>} those that move the game on */
export const moves = {
  async choose({ number, label, answer, args }) {
    natives.answer = answer;
    if (profileTool("choose")) return void (await playProfile("choose", { number, args }));
    if (Object.keys(args ?? {}).some((name) => name !== "answer")) throw new Refusal("bad-arguments", "a link takes no arguments but answer, for a prompt");
    if (!offered.choices[number - 1]?.element.isConnected) readView();
    const offer = offered.choices[number - 1];
    if (offer?.choice.label !== label) throw new Refusal("no-such-choice", `"${label}" is no longer on offer`);
    await clickElement(offer.element, label || offer.choice.target);
  },
  click: (locator) => clickElement(locate(locator), locator.text || locator.selector),
  async fill({ number, name, value }) {
    if (!offered.inputs[number - 1]?.isConnected) throw new Refusal("no-such-target", `"${name}" is no longer on screen`);
    await runPiece(() => fillInput(offered.inputs[number - 1], name, value));
    await settle();
  },
  async upload({ through, file, type }) {
    const input = await fileInput(through);
    const transfer = new DataTransfer();
    const text = atob(file.data ?? "");
    const bytes = new Uint8Array(text.length);
    // Uint8Array.from would first make a string of each byte.
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    transfer.items.add(new File([bytes], file.name, { type }));
    input.files = transfer.files;
    await runPiece(() => announceChange(input));
    await settle();
  },
  async set({ path, keys: [name, ...keys], value }) {
    if (profileTool("set")) return void (await callProfile("set", { path, value }));
    const { set, fromPlain, variables } = story.format;
    if (!set) throw new Refusal("unsupported", "this page has no variables to set", "Add set to its playtest profile, window.brewrun.");
    await runPiece(() => set(name, withValueAt(variables()[name], keys, fromPlain ? fromPlain(value) : value, path)));
  },
  advance: ({ ms }) => advance(ms),
  skip: () => skip(variablesChanged),
  play: ({ name, args }) => playProfile(name, args),
  // Real keys and clicks come from outside the page, between these two.
  beforeInput: beginPiece,
  async afterInput({ hold }) {
    await drain();
    noticeEntry();
    await (hold ? advance(hold) : settle());
  },
  enter: ({ moment }) => enterMoment(moment),
};

async function currentDigest() {
  return digest(await currentView(), await currentVariables());
}

/** @type {Record<string, (args: any) => unknown>} those that leave the game as it is */
export const queries = {
  find: findElements,
  ask: ({ name, args }) => callProfile(name, args),
  save: async ({ settledAt }) => ({ digest: await currentDigest(), moment: saveMoment(settledAt) }),
  /** Names the parts that differ from a saved moment. */
  async verify({ expected, reentered }) {
    const differing = Object.entries(await currentDigest()).filter(([part, hash]) => expected[part] !== hash);
    if (reentered && !differing.length) finishMoment();
    return differing.map(([part]) => part);
  },
};
