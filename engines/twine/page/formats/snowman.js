import { exception } from "../faults.js";
import { globals, intercept, real } from "../host.js";
import { declaredVersion } from "./shared.js";

/** @type {{name: string} | undefined} Version 2 names its passage only once it has run without error. */
let snowmanShowing;

/** @type {import("../format.js").Format} */
export const snowman = {
  name: "Snowman",
  prepare() {
    // Version 2 catches a passage's error, the first passage's too, and only announces it.
    if (!/snowman/i.test(document.querySelector("tw-storydata")?.getAttribute("format") ?? "")) return;
    const listen = () =>
      intercept(globals.$?.event, "trigger", (call, _, [type, details]) => {
        if (type === "sm.passage.showing") snowmanShowing = details?.passage;
        if (type === "sm.story.error" && details?.[1] !== "Browser") exception(details?.[0]);
        return call();
      });
    if (globals.$) return listen();
    Object.defineProperty(window, "$", {
      configurable: true,
      set(value) {
        Object.defineProperty(window, "$", { value, configurable: true, writable: true, enumerable: true });
        listen();
      },
    });
  },
  detect: () => Array.isArray(globals.story?.passages) && typeof globals.story.show === "function",
  version: declaredVersion,
  location: () => (snowmanShowing ?? globals.passage)?.name ?? "",
  turn: () => globals.story.history.length,
  history: () => globals.story.history.map((/** @type {number} */ id) => globals.story.passage(id).name),
  passage: () => document.querySelector("tw-passage.passage,#passage,.passage") ?? document.querySelector("tw-story,#main"),
  choices: "[data-passage]",
  target: (element) => element.getAttribute("data-passage"),
  exists: (name) => Boolean(globals.story.passage(name) ?? globals.story.passage(globals._?.unescape(name))),
  unparsed: /<%.{0,100}|(?<![\d<])%>/g,
  variables: () => globals.story.state,
  set: (name, value) => void (globals.story.state[name] = value),
  hidden: () => globals.story.history,
  saveNow: () => real.stringify([globals.story.state, globals.story.history]),
  enter(saved, passage) {
    [globals.story.state, globals.story.history] = real.parse(saved);
    globals.story.show(passage);
  },
};
