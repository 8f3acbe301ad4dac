// Runs in every frame before the game's own code, and answers brewrun's calls.
import { moves, queries } from "./actions.js";
import { installAnimations } from "./animations.js";
import { borders, carryAcrossPages, installBorders } from "./borders.js";
import { clock, installClock } from "./clock.js";
import { installFaults } from "./faults.js";
import { endFloods } from "./floods.js";
import { story, storyFormats } from "./format.js";
import { globals, real, Refusal, settings } from "./host.js";
import { installNatives, natives } from "./natives.js";
import { installPending } from "./pending.js";
import { installRandom } from "./random.js";
import { report } from "./report.js";
import { play, start, watchChanges } from "./settle.js";
import { keepSource } from "./source.js";
import { installStorage, retire } from "./storage.js";
import { MOST_CHARACTERS } from "./values.js";

/** A navigation that has not taken the page away by now came to nothing. */
const LEAVING_MS = 300;

let started = false;
/** @type {Promise<unknown>} */
let lastCall = real.Promise.resolve();

/** @param {import("./host.js").Frame} frame */
function adopt(frame) {
  if (!settings.realTime) {
    installClock(frame);
    installAnimations(frame);
  }
  for (const install of [installStorage, installRandom, installPending, installFaults, installNatives, installBorders]) install(frame);
  frame.document.addEventListener("readystatechange", () => watchChanges(frame.document), { once: true });
}

/** @param {unknown} error */
function asRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  return { code: error.code, message: error.message, hint: error.hint };
}

/** @param {{op: string, args: any, whole: boolean}} request */
async function answer({ op, args, whole }) {
  /** @type {Record<string, unknown>} */
  const reply = {};
  if (real.now() - borders.leavingSince > LEAVING_MS) borders.leavingSince = 0;
  if (!started) {
    started = true;
    await start();
    story.format.started?.();
    reply.started = { format: story.format.name, version: story.format.version?.() ?? "", title: document.title };
  }
  if (borders.leavingSince) return { ...reply, leaving: true, notRun: true };
  const [began, entries] = [clock.now, play.entries];
  try {
    if (op in moves && op !== "afterInput") Object.assign(natives, { shown: [], answer: undefined });
    reply.result = await (moves[op] ?? queries[op])?.(args);
  } catch (error) {
    reply.refusal = asRefusal(error);
  }
  if (borders.leavingSince) return { ...reply, leaving: true };
  try {
    if (!(op in queries) || reply.started) reply.report = await report(whole);
  } catch (error) {
    Object.assign(reply, { refusal: asRefusal(error), unread: true });
  }
  return { ...reply, now: clock.now, elapsed: clock.now - began, entered: play.entries > entries };
}

/** Calls take turns, as one that brewrun gave up on may still be running. @param {string} request */
function call(request) {
  const reply = lastCall.then(async () => {
    play.busy = true;
    try {
      const text = real.stringify(await answer(real.parse(request)));
      if (text.length <= MOST_CHARACTERS) return text;
      return real.stringify({ refusal: { code: "limit-exceeded", message: `the game's view and variables take over ${MOST_CHARACTERS >> 20} MiB` }, unread: true });
    } finally {
      endFloods();
      play.busy = false;
    }
  });
  lastCall = reply.catch(() => {});
  return reply;
}

function topRuntime() {
  try {
    return globals.top.__brewrun;
  } catch {
    return undefined; // A frame from another origin keeps its own time.
  }
}

if (window !== top) {
  topRuntime()?.adopt(window);
} else if (location.protocol.startsWith("http")) {
  Object.defineProperty(window, "__brewrun", { value: { call, adopt, retire } });
  adopt(window);
  carryAcrossPages();
  const prepare = () => {
    keepSource();
    for (const format of storyFormats) format.prepare?.();
  };
  document.addEventListener("readystatechange", prepare, { once: true });
}
