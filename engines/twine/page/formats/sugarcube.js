import { globals, intercept } from "../host.js";
import { lastMatch, UNPARSED_ANGLES } from "./shared.js";

const cube = () => globals.SugarCube;

/** @satisfies {Partial<import("../format.js").Format>} */
const sugarCubeCommon = {
  name: "SugarCube",
  version: () => ["major", "minor", "patch"].map((part) => cube().version[part]).join("."),
  passage: () => lastMatch("#passages .passage:not(.passage-out)") ?? document.getElementById("passages"),
  skipped:
    ".passage-out,#init-screen,#ui-bar-tray,#menu-core,#story-title,#story-author,#debug-bar,#debug-bar-hint,#ui-overlay," +
    "#menu-saves,#menu-rewind,#menu-restart,#menu-options,#menu-share,#credits,#version,.error-toggle",
  choices: ".link-internal,.link-broken,a[data-passage],area[data-passage],a[class*=macro-],a[class*=link-]",
  target: (element) => element.getAttribute("data-passage"),
  exists: (_, element) => !element.classList.contains("link-broken"),
  inputName: (element) => element.getAttribute("name")?.replace(/^(textbox|numberbox|textarea|checkbox|radiobutton|listbox)--?/, ""),
  unparsed: UNPARSED_ANGLES,
  // Capitals alone are more likely a currency, and a name amid symbols is garble.
  unset: /(?<![^\s("“'‘«:*—])\$(?=\w*[a-z])[A-Za-z_]\w+/g,
  errors: "span.error",
  describeError(marker) {
    // Authors use the class too.
    const view = marker.closest(".error-view");
    if (!view && !marker.textContent?.startsWith("Error:")) return undefined;
    return { message: marker.textContent ?? "", detail: view?.querySelector(".error-source")?.textContent ?? marker.getAttribute("title") ?? "" };
  },
};

/** Since 2.37 a module of its own revives saved classes; before that, JSON itself was patched. */
function cubeSerial() {
  return cube().version.minor >= 37 ? cube().Scripting.evalJavaScript("Serial") : JSON;
}

/**
 * At every turn SugarCube compresses the name of each passage ever left into session storage, so
 * each turn is slower than the last. Here the names are added only when something could read them.
 */
function deferExpiredNames() {
  const MOST_SAVED_AT_ONCE = 100;
  const { session } = cube();
  const save = session?.set.bind(session);
  /** @type {object | undefined} */
  let whole;
  const complete = () => {
    if (whole && session.has("state")) save("state", whole);
    whole = undefined;
  };
  intercept(session, "set", (call, _, [key, state]) => {
    if (key !== "state") return call();
    whole = state?.expired?.length > MOST_SAVED_AT_ONCE ? state : undefined;
    return whole ? save(key, { ...whole, expired: [] }) : call();
  });
  intercept(session, "get", (call, _, [key]) => {
    if (key === "state") complete();
    return call();
  });
  addEventListener("pagehide", complete);
}

/** @type {import("../format.js").Format} */
export const sugarCube2 = {
  ...sugarCubeCommon,
  detect: () => Boolean(cube()?.State),
  started: deferExpiredNames,
  loading: () => document.documentElement.hasAttribute("data-init") || document.documentElement.classList.contains("init-loading"),
  location: () => cube().State.passage,
  turn: () => cube().State.turns,
  history: () => cube().State.passages ?? cube().State.history.map((/** @type {any} */ moment) => moment.title),
  dialog() {
    const box = document.querySelector("#ui-dialog.open");
    return box ? { box, title: box.querySelector("#ui-dialog-title") } : undefined;
  },
  variables: () => cube().State.variables,
  set: (name, value) => void (cube().State.variables[name] = value),
  hidden: () => [cube().setup, cube().settings, cube().State.prng?.pull, cube().State.turns],
  saveOnEntry() {
    const saved = cube().State.marshalForSave();
    return cubeSerial().stringify({ ...saved, history: cube().State.deltaEncode(saved.history) });
  },
  enter(text) {
    const saved = cubeSerial().parse(text);
    cube().Dialog?.close();
    cube().State.unmarshalForSave({ ...saved, history: cube().State.deltaDecode(saved.history) });
    cube().Engine.show();
  },
};

/** @type {import("../format.js").Format} */
export const sugarCube1 = {
  ...sugarCubeCommon,
  detect: () => Boolean(cube()?.state) && !cube().State,
  loading: () => document.documentElement.classList.contains("init-loading"),
  location: () => cube().state.active.title,
  turn: () => cube().state.length,
  history: () => cube().state.history.slice(0, cube().state.length).map((/** @type {any} */ moment) => moment.title),
  dialog() {
    const box = document.getElementById("ui-body");
    return box && cube().UISystem.isOpen() ? { box } : undefined;
  },
  variables: () => cube().state.active.variables,
  set: (name, value) => void (cube().state.active.variables[name] = value),
  hidden: () => [cube().setup, cube().state.prng?.count, cube().state.length],
  saveOnEntry: () => JSON.stringify(cube().History.marshalToSave()),
  enter(saved) {
    if (cube().UISystem.isOpen()) cube().UISystem.close();
    cube().History.unmarshalFromSave(JSON.parse(saved));
  },
};
