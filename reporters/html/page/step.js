import { el, paged, panel } from "./dom.js";
import { figureOf, fileLink, galleryOf, isPicture } from "./evidence.js";
import { excerptOf, failureBox } from "./failure.js";
import { counted, duration, factLine, statusMark } from "./format.js";
import { mismatchPanel } from "./mismatch.js";
import { passageOf, viewAfter } from "./passage.js";
import { changeTable, parsedOrNothing, treeOf } from "./values.js";

/** @param {Note} note */
export function noteLine({ code, message, location, excused }) {
  return el("div", "line", el("span", "tag flaky", excused ? `${code}, excused` : code),
    el("span", {}, message, location && el("span", "muted", ` at ${location}`)));
}

/**
 * What the runner collected when an attempt failed.
 * @param {Evidence[]} files
 */
function aftermathOf(files) {
  /** @type {Record<string, string>} */
  const headings = { view: "View at the failure", state: "State at the failure", log: "Recent logs" };
  return files.filter((file) => !isPicture(file)).map((file) => {
    const value = file.kind === "log" ? undefined : parsedOrNothing(file.preview);
    return panel([headings[file.kind] ?? file.label ?? "File", fileLink(file.path, "Open file")],
      value && file.kind === "view" ? passageOf(value) : value !== undefined ? treeOf(value) : file.preview && el("pre", "detail", file.preview));
  });
}

/**
 * @param {Step[]} steps
 * @param {number} position
 */
function choiceTakenAfter(steps, position) {
  const next = steps.find((step, at) => at > position && step.step !== "observe" && viewAfter(step));
  return /** @type {{choice?: {number: number}} | undefined} */ (next?.result)?.choice?.number;
}

/**
 * What the player saw: the step's own pictures and view, or else the latest ones from the same place.
 * @param {Step[]} steps
 * @param {number} position
 * @param {Evidence[]} aftermath
 */
function sightsOf(steps, position, aftermath) {
  const step = steps[position];
  const compared = step.mismatches?.flatMap(({ expected, actual, difference }) => [expected?.path, actual?.path, difference?.path]) ?? [];
  const own = (step.evidence ?? []).filter(({ path }) => !compared.includes(path));
  const last = aftermath.filter((file) => isPicture(file) && !step.mismatches && !own.some(({ path }) => path === file.path));
  /** @param {(earlier: Step) => unknown} has */
  const latest = (has) => steps.findLastIndex((earlier, at) => at <= position && has(earlier));
  /** @param {number} at */
  const stillThere = (at) => at === position || (at >= 0 && steps[at].location === step.location);
  const seen = aftermath.some(({ kind }) => kind === "view") ? -1 : latest(viewAfter);
  const captured = latest((earlier) => earlier.evidence?.some(({ kind }) => kind === "image"));
  const earlier = own.length + last.length + compared.length === 0 && captured >= seen && stillThere(captured)
    && steps[captured].evidence?.find(({ kind }) => kind === "image");
  const view = stillThere(seen) && viewAfter(steps[seen]);
  return [
    galleryOf(own.filter(({ kind }) => kind !== "log")),
    own.filter(({ kind }) => kind === "log").map((file) => panel([file.label ?? "Log", fileLink(file.path, "Open file")], el("pre", "detail", file.preview))),
    last.map((file) => figureOf(file, "At the failure")),
    earlier && el("div", "stale", figureOf(earlier, `Latest capture, from step ${steps[captured].index}`)),
    view && panel(seen === position ? "View" : `Latest view, from step ${steps[seen].index}`, passageOf(view, choiceTakenAfter(steps, seen))),
  ];
}

/** @param {unknown} value */
function hasContent(value) {
  return value !== undefined && value !== null && (typeof value !== "object" || Object.keys(value).length > 0);
}

/** @param {Step} step */
function recordsOf(step) {
  const { changes, more_changes: more, logs, notes, cases, args, result, source, error } = step;
  return [
    changes && panel("State changes", changeTable(changes, ["Before", "After"]), more ? el("p", "muted", `and ${counted(more, "more change")}`) : null),
    cases && panel("The game's own tests", paged("lines", cases, 100, (test) =>
      el("div", "line", statusMark(test.status), el("span", {}, test.name, test.message && el("pre", "detail", test.message)), el("span", "time", duration(test.duration_ms))))),
    logs && panel("Logs", paged("lines logs", logs, 100, ({ level, message }) => el("div", { class: "line", "data-level": level }, el("span", "level", level), el("span", {}, message)))),
    notes && panel("Notes", paged("lines", notes, 100, noteLine)),
    source && !error?.source && panel("Source", excerptOf(source)),
    hasContent(args) && panel("Arguments", treeOf(args)),
    hasContent(result) && panel("Result", treeOf(result, viewAfter(step) ? 1 : 2)),
  ];
}

/**
 * One step in full.
 * @param {Step[]} steps
 * @param {number} position
 * @param {Evidence[]} aftermath what the runner collected, if the attempt failed here
 */
export function stepDetail(steps, position, aftermath) {
  const step = steps[position];
  const collected = aftermathOf(aftermath);
  const isView = aftermath.filter((file) => !isPicture(file)).map(({ kind }) => kind === "view");
  return [
    el("header", {},
      el("h2", {}, statusMark(step.status ?? "passed"), step.summary || step.step),
      factLine(step.step !== "outside" && duration(step.duration_ms), step.location && `at ${step.location}`, step.within?.join(" › "))),
    step.error && failureBox(step.error),
    step.mismatches?.map((mismatch) => mismatchPanel(mismatch, step.error)),
    el("div", "columns",
      el("div", "sights", sightsOf(steps, position, aftermath), collected.filter((_, at) => isView[at])),
      el("div", "records", collected.filter((_, at) => !isView[at]), recordsOf(step))),
  ];
}
