// CSS animations and transitions follow game time too.
import { clock } from "./clock.js";
import { intercept, real } from "./host.js";

/** A fade this near its end is finished, so that nothing is read or captured half shown. */
const NEARLY_DONE_MS = 1200;
const ANIMATION_EVENT = /^(webkit)?(animation|transition)(end|start)$/i;

/** @type {Map<Animation, number>} when each began, in game time */
const animationStarts = new Map();
export let animationsHeard = false;

/** @param {import("./host.js").Frame} frame */
export function installAnimations(frame) {
  intercept(frame.EventTarget.prototype, "addEventListener", (call, _, [type]) => {
    animationsHeard ||= ANIMATION_EVENT.test(type);
    return call();
  });
  // A view transition waits for real frames, and throws if another cuts it short.
  intercept(frame.Document.prototype, "startViewTransition", (_call, _self, [update]) => {
    const done = real.Promise.resolve().then(update?.update ?? update);
    const quiet = done.catch(() => {});
    return { updateCallbackDone: done, ready: quiet, finished: quiet, types: new Set(), skipTransition() {} };
  });
}

/** @param {Animation} animation */
function animationSpan(animation) {
  const timing = animation.effect?.getComputedTiming();
  return { delay: timing?.delay ?? 0, end: Number(timing?.endTime ?? 0) };
}

/**
 * Moves every animation to the present.
 * @param {number} since when any new ones began
 * @returns {{ended: boolean, heard: boolean}} whether one ended, and whether the page may be waiting to hear so
 */
export function syncAnimations(since) {
  const current = new Set(document.getAnimations());
  for (const animation of current) {
    if (animation.playState !== "running" || animation.playbackRate <= 0 || animation.timeline !== document.timeline) continue;
    animation.pause();
    animationStarts.set(animation, since);
  }
  let ended = false;
  for (const [animation, start] of animationStarts) {
    const { delay, end } = animationSpan(animation);
    const age = clock.now - start;
    if (!current.has(animation)) {
      animationStarts.delete(animation);
    } else if (age >= delay && end - age <= NEARLY_DONE_MS) {
      animationStarts.delete(animation);
      animation.finish();
      ended = true;
    } else {
      animation.currentTime = age;
    }
  }
  return { ended, heard: ended && animationsHeard };
}

/** When an animation next begins or ends. */
export function nextAnimationDue() {
  let due = Infinity;
  for (const [animation, start] of animationStarts) {
    const { delay, end } = animationSpan(animation);
    due = Math.min(due, start + (clock.now < start + delay ? delay : end));
  }
  return due;
}

/** Something that blinks is seen, even in the instant when it is off. @param {Element} element */
export function blinks(element) {
  return element.getAnimations().some((animation) => animationSpan(animation).end === Infinity);
}
