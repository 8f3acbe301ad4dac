// What the page code needs from brewrun, and from the browser before a game can replace it.
/* global brewrunSettings */

/** @typedef {Window & typeof globalThis} Frame */

/** The page's globals, whatever a game has put there. */
export const globals = /** @type {any} */ (window);

/** @type {{seed: string, epoch: number, realTime: boolean, settle: number, answers: string[], headed: boolean}} */
// @ts-expect-error: the bundle declares it.
export const settings = brewrunSettings;

export const real = {
  stringify: JSON.stringify,
  parse: JSON.parse,
  setTimeout: setTimeout.bind(window),
  clearTimeout: clearTimeout.bind(window),
  requestAnimationFrame: requestAnimationFrame.bind(window),
  now: performance.now.bind(performance),
  fetch: fetch.bind(window),
  Promise,
};

const binding = globals.__brewrunEmit;

/**
 * Tells brewrun at once, so that nothing is lost if the page then hangs or goes.
 * @param {{kind: string} & Record<string, unknown>} message
 */
export function emit(message) {
  binding(real.stringify(message));
}

/** An action that cannot be done. The code is one of package engines. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {string} [hint] */
  constructor(code, message, hint) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

const taskChannel = new MessageChannel();
/** @type {((value?: unknown) => void)[]} */
const taskWaiters = [];
taskChannel.port1.onmessage = () => taskWaiters.shift()?.();

/** Lets every promise that is ready run. */
export function nextTask() {
  return new real.Promise((resolve) => {
    taskWaiters.push(resolve);
    taskChannel.port2.postMessage(0);
  });
}

/** @param {number} ms of real time */
export function sleep(ms) {
  return new real.Promise((resolve) => real.setTimeout(resolve, ms));
}

export function nextFrame() {
  return real.Promise.race([new real.Promise((resolve) => real.requestAnimationFrame(resolve)), sleep(250)]);
}

/**
 * Replaces a method, if the browser has it.
 * @param {any} owner
 * @param {string} name
 * @param {(call: () => any, self: any, args: any[]) => any} around
 */
export function intercept(owner, name, around) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (method, self, args) => around(() => Reflect.apply(method, self, args), self, args),
  });
}

/** @param {object} owner @param {string} name @param {(call: () => any, self: any) => any} around */
export function interceptSetter(owner, name, around) {
  const property = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(owner, name));
  intercept(property, "set", around);
  Object.defineProperty(owner, name, property);
}

/** @param {string | null | undefined} text */
export function oneLine(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}
