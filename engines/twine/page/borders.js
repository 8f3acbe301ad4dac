// Keeps play inside the game, and carries files and the clock across its edges.
import { clock } from "./clock.js";
import { fault } from "./faults.js";
import { tally } from "./floods.js";
import { emit, globals, intercept, real } from "./host.js";
import { natives } from "./natives.js";
import { track, trackUntil } from "./pending.js";
import { dice } from "./random.js";
import { RETIRED_PATH } from "./storage.js";

const CARRIED_KEY = "__brewrunCarried";
const LARGEST_DOWNLOAD = 32 << 20;
const MOST_DOWNLOADS = 20;

export const borders = {
  /** The real time at which another page of the game was asked for, or 0. */
  leavingSince: 0,
  /** @type {HTMLInputElement | undefined} the input whose file chooser was last opened */
  chooser: undefined,
};

/** @param {string} address */
export function leadsOutside(address) {
  if (!URL.canParse(address, location.href)) return false;
  const url = new URL(address, location.href);
  return !/^(javascript|about):$/.test(url.protocol) && url.origin !== location.origin;
}

/** @param {string} address */
function noteOutside(address) {
  fault("blocked-host", `the game tried to open ${address.slice(0, 200)}`, { note: true });
}

/** @param {string} address @param {string} name */
async function keepDownload(address, name) {
  const response = await real.fetch(address);
  if (!response.ok) return;
  const blob = await response.blob();
  name ||= (address.startsWith("http") && new URL(address).pathname.split("/").pop()) || "download";
  if (blob.size > LARGEST_DOWNLOAD) return fault("limit-exceeded", `the download "${name}" is over ${LARGEST_DOWNLOAD >> 20} MiB`);
  const reader = new FileReader();
  reader.onload = () => emit({ kind: "download", name, data: String(reader.result).split(",").pop() });
  reader.readAsDataURL(blob);
}

/** @param {any} event a NavigateEvent @param {boolean} isTop */
function beforeNavigation(event, isTop) {
  const { url, sameDocument } = event.destination;
  if (event.downloadRequest !== null) {
    event.preventDefault();
    if (tally("download") <= MOST_DOWNLOADS) track(keepDownload(url, event.downloadRequest));
    else fault("limit-exceeded", `the game began over ${MOST_DOWNLOADS} downloads in one step`);
  } else if (isTop && leadsOutside(url)) {
    event.preventDefault();
    noteOutside(url);
  } else if (isTop && !sameDocument) {
    borders.leavingSince = real.now();
  }
}

/** @param {any} input */
function opensChooser(input) {
  if (input?.localName !== "input" || input.type !== "file") return false;
  borders.chooser = input;
  return true;
}

/** @param {import("./host.js").Frame} frame */
export function installBorders(frame) {
  /** @type {any} */ (frame).navigation?.addEventListener("navigate", (/** @type {any} */ event) => beforeNavigation(event, frame === window));
  frame.open = (address = "") => {
    if (leadsOutside(String(address))) noteOutside(String(address));
    else if (address) frame.location.href = String(address);
    return frame;
  };
  for (const [name, direction] of Object.entries({ back: -1, forward: 1, go: 0 })) {
    intercept(frame.History.prototype, name, (call, _, [distance]) => {
      const { navigation } = globals;
      const entry = navigation?.entries()[navigation.currentEntry.index + (direction || Number(distance) | 0)];
      if (navigation && (!entry || entry.url.endsWith(RETIRED_PATH))) return; // from before the game began
      trackUntil(frame, ["popstate", "pagehide"], 500);
      call();
    });
  }
  frame.close = () => {};
  frame.addEventListener(
    "click",
    (event) => {
      const target = /** @type {any} */ (event.target);
      if (opensChooser(target)) event.preventDefault();
      const link = target.closest?.("a[target=_blank]");
      if (link) link.target = "_self";
    },
    true,
  );
  for (const name of ["click", "showPicker"]) {
    const owner = name === "click" ? frame.HTMLElement.prototype : frame.HTMLInputElement.prototype;
    intercept(owner, name, (call, element) => (opensChooser(element) ? undefined : call()));
  }
}

/** A game of several pages keeps one clock and one run of dice. */
export function carryAcrossPages() {
  const carried = sessionStorage.getItem(CARRIED_KEY);
  sessionStorage.removeItem(CARRIED_KEY);
  if (carried) [clock.now, dice.state, natives.answered] = real.parse(carried);
  addEventListener("pagehide", () => {
    sessionStorage.setItem(CARRIED_KEY, real.stringify([clock.now, dice.state, natives.answered]));
    emit({ kind: "changed" });
  });
}
