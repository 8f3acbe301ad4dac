// What a game stores, so that the next scenario in this tab finds none of it.
import { emit, intercept, interceptSetter } from "./host.js";

export const RETIRED_PATH = "/.retired";

let retired = false;
/** The game keeps something where a saved moment cannot copy it. */
export let keepsElsewhere = false;

/** @param {import("./host.js").Frame} frame */
export function installStorage(frame) {
  // After any of these, only a new tab is certain to be clean.
  const lasting = (/** @type {() => any} */ call) => {
    keepsElsewhere = true;
    emit({ kind: "lasting" });
    return call();
  };
  const scope = /** @type {any} */ (frame);
  const methods = {
    IDBFactory: "open",
    CacheStorage: "open",
    ServiceWorkerContainer: "register",
    StorageManager: "getDirectory",
    StorageBucketManager: "open",
    CookieStore: "set",
  };
  for (const [owner, method] of Object.entries(methods)) intercept(scope[owner]?.prototype, method, lasting);
  for (const name of ["Worker", "SharedWorker"].filter((name) => scope[name])) {
    scope[name] = new Proxy(scope[name], { construct: (...args) => lasting(() => Reflect.construct(...args)) });
  }
  interceptSetter(frame.Document.prototype, "cookie", (call) => {
    keepsElsewhere = true;
    emit({ kind: "cookie" });
    return call();
  });

  // Games save as the page closes.
  for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
    frame.addEventListener(type, (event) => retired && event.stopImmediatePropagation(), true);
  }
}

/** Empties web storage, and keeps the page from filling it again. */
export function retire() {
  retired = true;
  localStorage.clear();
  sessionStorage.clear();
  window.name = "";
  // Loading the same address again would be a reload, which restores forms and scrolling.
  history.replaceState(null, "", RETIRED_PATH);
}

export function copyStorage() {
  return [localStorage, sessionStorage].map((store) => Object.entries(store));
}

/** @param {ReturnType<typeof copyStorage>} copy */
export function restoreStorage(copy) {
  [localStorage, sessionStorage].forEach((store, i) => {
    store.clear();
    for (const [key, value] of copy[i]) store.setItem(key, value);
  });
}
