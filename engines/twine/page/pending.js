// Work that takes real time, such as loading. An action is not over until it is done.
import { intercept, interceptSetter, real } from "./host.js";

/** A request that stays open longer is taken for a stream, and left running. */
const PATIENCE_MS = 10000;

/** @type {Set<Promise<unknown>>} */
const pendingWork = new Set();
/** @type {Set<string>} */
const probedImages = new Set();

/** @param {Promise<unknown>} promise @param {number} [patience] */
export function track(promise, patience = PATIENCE_MS) {
  const work = new real.Promise((resolve) => {
    const finish = () => {
      real.clearTimeout(timeout);
      pendingWork.delete(work);
      resolve(undefined);
    };
    const timeout = real.setTimeout(finish, patience);
    promise.then(finish, finish);
  });
  pendingWork.add(work);
}

/** @param {EventTarget} target @param {string[]} types @param {number} [patience] */
export function trackUntil(target, types, patience) {
  track(new real.Promise((resolve) => types.forEach((type) => target.addEventListener(type, resolve, { once: true, capture: true }))), patience);
}

export function workIsPending() {
  return pendingWork.size > 0;
}

export function pendingWorkDone() {
  return real.Promise.all(pendingWork);
}

/** @param {import("./host.js").Frame} frame */
export function installPending(frame) {
  /** @param {any} owner @param {string[]} names */
  const promised = (owner, names) =>
    names.forEach((name) =>
      intercept(owner, name, (call) => {
        const promise = call();
        track(promise);
        // A promise of its own, so that a failure which the game ignores is still reported.
        return promise.then();
      }),
    );
  /** @param {any} owner @param {string[]} names */
  const evented = (owner, names) =>
    names.forEach((name) =>
      intercept(owner, name, (call, self) => {
        const result = call();
        if (self.readyState !== frame.XMLHttpRequest.DONE) trackUntil(self, ["loadend"]);
        return result;
      }),
    );
  promised(frame, ["fetch", "createImageBitmap"]);
  promised(frame.Response.prototype, ["json", "text", "blob", "arrayBuffer"]);
  promised(frame.Blob.prototype, ["text", "arrayBuffer"]);
  evented(frame.XMLHttpRequest.prototype, ["send"]);
  evented(frame.FileReader.prototype, ["readAsText", "readAsDataURL", "readAsArrayBuffer", "readAsBinaryString"]);
  // Games load images and sounds that are never in the document.
  /** @type {(call: () => any, element: Element) => any} */
  const loads = (call, element) => {
    const result = call();
    trackLoading(element);
    return result;
  };
  for (const kind of [frame.HTMLImageElement, frame.HTMLMediaElement]) interceptSetter(kind.prototype, "src", loads);
  for (const name of ["load", "play"]) intercept(frame.HTMLMediaElement.prototype, name, loads);
  frame.Audio = new Proxy(frame.Audio, {
    construct(...args) {
      const sound = /** @type {HTMLAudioElement} */ (Reflect.construct(...args));
      return loads(() => sound, sound);
    },
  });
}

/** Fonts are asked for when text is laid out. */
export function trackFonts() {
  if (document.fonts.status === "loading") track(document.fonts.ready, 2000);
}

/** @param {any} element */
function trackLoading(element) {
  switch (element.localName) {
    case "img":
      if (element.loading === "lazy") element.loading = "eager";
      if (!element.complete) trackUntil(element, ["load", "error"]);
      break;
    case "audio":
    case "video":
      if (element.readyState > 0 || element.error || (element.preload === "none" && element.paused)) break;
      if (element.src || element.querySelector("source")) trackUntil(element, ["loadedmetadata", "error", "suspend"], 1000);
      break;
    case "script":
      if (element.src && /^(|module|.*javascript)$/.test(element.type)) trackUntil(element, ["load", "error"], 2000);
      break;
    case "link":
      if (element.rel === "stylesheet" && element.href && !element.sheet) trackUntil(element, ["load", "error"], 2000);
      break;
    case "iframe":
      if (element.srcdoc || (element.src && !/^(about|javascript):/.test(element.src))) trackUntil(element, ["load", "error"], 2000);
  }
}

/** @type {WeakSet<Element>} */
const trackedElements = new WeakSet();

/** Waits for whatever an added element loads. @param {Element} root @param {boolean} [loaded] it is known to be done */
export function trackAdded(root, loaded) {
  const loaders = "img,audio,video,script,link,iframe";
  for (const element of [...(root.matches(loaders) ? [root] : []), ...root.querySelectorAll(loaders)]) {
    if (!trackedElements.has(element) && (!loaded || element.localName === "img")) trackLoading(element);
    trackedElements.add(element);
  }
}

/** A style's images give no event, so each is asked for once more. @param {string} cssValue */
export function probeImages(cssValue) {
  for (const [, url] of cssValue.matchAll(/url\("(http[^"]+)"\)/g)) {
    if (probedImages.has(url)) continue;
    probedImages.add(url);
    new Image().src = url;
  }
}
