// Running the game: one piece of its code at a time, noting what each did.
import { animationsHeard, nextAnimationDue, syncAnimations } from "./animations.js";
import { borders } from "./borders.js";
import { clock, fireNextTimer, moveClockTo, nextTimerDue } from "./clock.js";
import { fault, reportMarkers } from "./faults.js";
import { story } from "./format.js";
import { generic } from "./formats/generic.js";
import { emit, nextFrame, nextTask, real, settings, sleep } from "./host.js";
import { pendingWorkDone, trackAdded, workIsPending } from "./pending.js";
import { profileTool } from "./profile.js";
import { dice } from "./random.js";
import { isShown } from "./reach.js";
import { clickableSelector } from "./reader.js";

/** A redirect fires within this long of entering a passage. */
const REDIRECT_MS = 120;
/** A typewriter's pauses are shorter than this. */
const KEYSTROKE_MS = 400;
const LONGEST_TYPING_MS = 120000;
const MOST_REDIRECTS = 200;
const LONGEST_START_MS = 30000;
/** No player could tell apart two changes this close together. */
const GLANCE_MS = 100;

export const play = {
  /** @type {string[]} places entered since the last report */
  trail: [],
  /** How many times a place has been entered. */
  entries: 0,
  /** How things stood just before the current passage was entered. */
  entry: { now: 0, dice: 0, saved: /** @type {string | undefined} */ (undefined) },
  /** The page has changed since the last report. */
  changed: false,
  busy: false,
};

let lastPlace = "";
let lastTurn = 0;
let lastChangeAt = 0;
let changeCount = 0;
let beforePiece = play.entry;

const changeWatcher = new MutationObserver((records) => {
  if (!play.busy && !play.changed) emit({ kind: "changed" });
  play.changed = true;
  changeCount++;
  lastChangeAt = clock.now;
  story.detect();
  const added = new Set();
  for (const record of records) {
    for (const node of record.addedNodes) if (node.nodeType === Node.ELEMENT_NODE) added.add(node);
  }
  // An error may be gone again by the time the view is read, as in a passage that redirects.
  for (const element of added) {
    reportMarkers(element);
    if (element.isConnected) trackAdded(element);
  }
  if (settings.realTime) noticeEntry();
});

/** @param {Document} page */
export function watchChanges(page) {
  changeWatcher.observe(page, { subtree: true, childList: true, attributes: true, characterData: true });
}

export function noticeEntry() {
  const place = story.location();
  if (!place) return;
  const turn = story.format.turn();
  if (place === lastPlace && turn === lastTurn) return;
  const passed = lastPlace && turn - lastTurn > 1 ? (story.format.history?.().slice(lastTurn - turn, -1) ?? []) : [];
  play.trail.push(...passed, place);
  play.entries++;
  play.entry = beforePiece;
  [lastPlace, lastTurn] = [place, turn];
}

/** Makes the next look count as an entry, even into the same passage. */
export function forgetPlace() {
  lastPlace = "";
}

/** Lets promises and loading finish, without moving the clock. */
export async function drain() {
  await nextTask();
  for (let round = 0; workIsPending() && round < 100 && !borders.leavingSince; round++) {
    await pendingWorkDone();
    await nextTask();
  }
}

/** Notes how things stand, in case what comes next enters a passage. */
export function beginPiece() {
  beforePiece = { now: clock.now, dice: dice.state, saved: undefined };
  try {
    if (lastPlace) beforePiece.saved = story.format.saveNow?.();
  } catch {
    // Variables that cannot be saved are restored by replay.
  }
}

/** Runs something that may enter a passage. @param {() => unknown} piece */
export async function runPiece(piece) {
  beginPiece();
  piece();
  await drain();
  noticeEntry();
}

/**
 * Runs the next timer as a piece. A story format polls through dozens of frames while a passage
 * fades in, and those that change nothing are not each worth a turn of the browser's event loop.
 * @param {() => number} until
 */
async function runTimer(until) {
  const changesBefore = changeCount;
  beginPiece();
  const mayBePolling = fireNextTimer()?.isFrame && story.format !== generic;
  await undefined; // The change watcher runs here.
  if (!mayBePolling || changeCount !== changesBefore || workIsPending() || nextTimerDue() > until()) await drain();
  noticeEntry();
}

/** Runs the clock. @param {() => number} until */
async function runClock(until) {
  const [began, entriesBefore] = [clock.now, play.entries];
  const catchUp = () => endAnimations(() => (play.entries > entriesBefore || play.entry.now >= began ? play.entry.now : Math.max(began, lastChangeAt)));
  while (!borders.leavingSince && nextTimerDue() <= until()) {
    const leaps = nextTimerDue() - clock.now > GLANCE_MS;
    moveClockTo(nextTimerDue());
    // A page must hear that an animation ended before a timer that comes long after it.
    if (leaps && animationsHeard) await catchUp();
    else await runTimer(until);
  }
  moveClockTo(until());
  await catchUp();
}

/** Brings animations to the present, and lets the page answer those that ended. @param {() => number} since when any new ones began */
async function endAnimations(since) {
  for (let round = 0; round < 10; round++) {
    const { ended, heard } = syncAnimations(since());
    play.changed ||= ended;
    if (!heard) break;
    await nextFrame();
    await runPiece(() => {});
  }
}

/** @param {number} ms */
export async function advance(ms) {
  if (settings.realTime) return void (await sleep(ms));
  const end = clock.now + ms;
  // Animations that start on the way must be seen to start.
  while (clock.now < end && !borders.leavingSince) {
    const stop = Math.min(end, Math.max(clock.now + GLANCE_MS, Math.min(nextTimerDue(), nextAnimationDue())));
    await runClock(() => stop);
  }
}

async function settleInRealTime() {
  const deadline = real.now() + settings.settle;
  let before;
  do {
    before = changeCount;
    await sleep(REDIRECT_MS);
    await drain();
  } while (before !== changeCount && real.now() < deadline);
  noticeEntry();
}

/** Gives the game time to answer an action. Text that is being typed is typed out, unless that could cost a choice. */
export async function settle() {
  await settleAt(clock.now + settings.settle);
  if (play.entry.now + REDIRECT_MS > clock.now) return; // still redirecting
  const [giveUp, entriesBefore] = [clock.now + LONGEST_TYPING_MS, play.entries];
  let length = -1;
  while (!settings.realTime && clock.now - lastChangeAt < KEYSTROKE_MS && clock.now < giveUp && play.entries === entriesBefore) {
    const passage = story.format.passage();
    const typed = passage?.textContent?.length ?? 0;
    if (!passage || typed <= length || nextTimerDue() > clock.now + KEYSTROKE_MS) break;
    if (profileTool("observe") || [...passage.querySelectorAll(`${clickableSelector()},canvas`)].some(isShown)) break;
    length = typed;
    await settleAt(lastChangeAt + KEYSTROKE_MS);
  }
}

/** Runs the clock to a time, and on through any redirects. @param {number} end */
export async function settleAt(end) {
  if (settings.realTime) return settleInRealTime();
  const entriesBefore = play.entries;
  const looping = () => play.entries - entriesBefore > MOST_REDIRECTS;
  await runClock(() => (looping() ? clock.now - 1 : Math.max(end, play.entry.now + REDIRECT_MS)));
  if (looping()) fault("game-error", `passages redirect to each other without end: ${[...new Set(play.trail.slice(-10))].join(", ")}`);
}

/**
 * Runs the clock until something may have changed.
 * @param {() => boolean} variablesChanged
 * @returns {Promise<boolean>} whether anything was pending
 */
export async function skip(variablesChanged) {
  const due = () => Math.min(nextTimerDue(), nextAnimationDue());
  if (due() === Infinity) return false;
  const giveUp = clock.now + 1000;
  play.changed = false;
  do await settleAt(due() + GLANCE_MS);
  while (!play.changed && !borders.leavingSince && due() < giveUp && !variablesChanged());
  return true;
}

/** Runs the clock until a promise of the game's is kept. @template T @param {T | Promise<T>} promise */
export async function playUntil(promise) {
  let done = false;
  const finish = () => (done = true);
  real.Promise.resolve(promise).then(finish, finish);
  await drain();
  while (!done) {
    if (nextTimerDue() === Infinity) await sleep(5);
    else await runPiece(fireNextTimer);
  }
  return promise;
}

/** Plays the page from loading to its first passage. */
export async function start() {
  if (document.readyState !== "complete") await new real.Promise((resolve) => addEventListener("load", resolve));
  trackAdded(document.documentElement, true);
  await runPiece(() => {});
  const starting = () => !story.location() || story.format.loading?.();
  const [gameDeadline, realDeadline] = [clock.now + LONGEST_START_MS, real.now() + 5000];
  // A story in a format that is not known is given only a moment.
  const limit = () => (story.format === generic ? gameDeadline - LONGEST_START_MS + settings.settle : gameDeadline);
  while (starting() && !borders.leavingSince && (settings.realTime ? real.now() < realDeadline : nextTimerDue() <= limit())) {
    await (settings.realTime ? sleep(10) : runPiece(fireNextTimer));
  }
  story.plain = true;
  noticeEntry();
  await settle();
  reportMarkers(document);
  if (!story.location() && !borders.leavingSince) fault("game-error", `the ${story.format.name} story showed no first passage`);
}
