// Game time. Timers and animation frames fire only when brewrun fires them.
import { settings } from "./host.js";

/** @typedef {{due: number, delay: number, repeats: boolean, isFrame: boolean, depth: number, callback: any, args: unknown[], frame: import("./host.js").Frame}} Timer */

const FRAME_MS = 16;
const NESTED_MINIMUM_MS = 4;
const READS_BEFORE_CREEPING = 200000;

export const clock = { now: 0 };

/** @type {Map<number, Timer>} */
const timers = new Map();
let lastTimerId = 0;
let timerDepth = 0;
let readsSinceTimer = 0;

/** Time creeps on under a loop that waits for it, which would otherwise never end. */
function readClock() {
  if (++readsSinceTimer > READS_BEFORE_CREEPING && readsSinceTimer % 100 === 0) clock.now++;
  return clock.now;
}

/** @param {import("./host.js").Frame} frame */
export function installClock(frame) {
  /** @param {any} callback @param {unknown} wait @param {boolean} repeats @param {unknown[]} args */
  const schedule = (callback, wait, repeats, args, isFrame = false) => {
    const delay = Math.max(Number(wait) | 0, repeats || timerDepth > 5 ? NESTED_MINIMUM_MS : 0);
    timers.set(++lastTimerId, { due: clock.now + delay, delay, repeats, isFrame, depth: timerDepth + 1, callback, args, frame });
    return lastTimerId;
  };
  /** @param {unknown} id */
  const cancel = (id) => void timers.delete(Number(id));
  /** @type {Record<string, (callback: any, ...rest: any[]) => unknown>} */
  const replacements = {
    setTimeout: (callback, wait, ...args) => schedule(callback, wait, false, args),
    setInterval: (callback, wait, ...args) => schedule(callback, wait, true, args),
    requestAnimationFrame: (callback) => schedule(callback, FRAME_MS, false, [clock.now + FRAME_MS], true),
    requestIdleCallback: (callback) => schedule(callback, FRAME_MS, false, [{ didTimeout: false, timeRemaining: () => 50 }]),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
  };
  Object.assign(frame, replacements);

  const RealDate = frame.Date;
  const today = () => settings.epoch + readClock();
  RealDate.now = today;
  frame.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length ? args : [today()], subclass),
    apply: () => new RealDate(today()).toString(),
  });
  frame.performance.now = readClock;
}

/** @returns {[number, Timer] | undefined} */
function earliestTimer() {
  let earliest;
  for (const entry of timers) {
    if (entry[1].frame.closed) timers.delete(entry[0]);
    else if (!earliest || entry[1].due < earliest[1].due) earliest = entry;
  }
  return earliest;
}

export function nextTimerDue() {
  return earliestTimer()?.[1].due ?? Infinity;
}

export function fireNextTimer() {
  const entry = earliestTimer();
  if (!entry) return undefined;
  const [id, timer] = entry;
  moveClockTo(timer.due);
  if (timer.repeats) timer.due = clock.now + timer.delay;
  else timers.delete(id);
  timerDepth = timer.depth;
  try {
    if (typeof timer.callback === "function") timer.callback.apply(timer.frame, timer.args);
    else timer.frame.eval(String(timer.callback));
  } catch (error) {
    timer.frame.reportError(error);
  }
  return timer;
}

/** @param {number} time */
export function moveClockTo(time) {
  clock.now = Math.max(clock.now, time);
  timerDepth = readsSinceTimer = 0;
}

/** Sets the clock, leaving each timer as long to wait as it had. @param {number} time */
export function resetClock(time) {
  for (const timer of timers.values()) timer.due += time - clock.now;
  clock.now = time;
}

/** The pending timers in an order that depends only on what they are. */
export function pendingTimers() {
  return [...timers.values()]
    .map((timer) => ({ timer, identity: `${timer.repeats} ${timer.delay} ${timer.callback}` }))
    .sort((a, b) => (a.identity < b.identity ? -1 : a.identity > b.identity ? 1 : a.timer.due - b.timer.due));
}
