import { report, scenarioById } from "./data.js";
import { el, paged } from "./dom.js";
import { moment } from "./format.js";
import { linkTo } from "./route.js";
import { trendCharts } from "./trend.js";

/** @type {[ShiftKind, string, string][]} */
const shiftGroups = [
  ["new_failures", "New failures", "failed"],
  ["new_findings", "New findings", "failed"],
  ["flaky", "Flaky", "flaky"],
  ["slower", "Slower", "flaky"],
  ["still_failing", "Still failing", "errored"],
  ["not_played", "No longer played", "skipped"],
  ["fixed", "Fixed", "passed"],
  ["fixed_findings", "Findings gone", "passed"],
  ["added", "New scenarios", "skipped"],
];

/**
 * @param {string} kind
 * @param {string} heading
 * @param {string} tone
 * @param {Shift[]} shifts
 */
function shiftGroup(kind, heading, tone, shifts) {
  return shifts.length > 0 && el("div", { class: "shifts", "data-kind": kind },
    el("h3", {}, el("span", `pill ${tone}`, shifts.length), heading),
    el("div", {}, paged("", shifts, 5, ({ scenario, title, detail }) => el("p", {},
      scenarioById(scenario) ? el("a", { href: linkTo({ scenario }) }, title) : title,
      detail && el("span", "muted", ` ${detail}`)))));
}

/** What changed since the run before. */
export function sinceSection() {
  const { comparison } = report;
  if (!comparison) return null;
  const coverage = (comparison.coverage ?? []).map(({ game, detail }) => ({ title: game, detail }));
  const groups = [
    ...shiftGroups.map(([kind, heading, tone]) => shiftGroup(kind, heading, tone, comparison[kind] ?? [])),
    shiftGroup("coverage", "Coverage", comparison.coverage?.some(({ lost }) => lost) ? "flaky" : "passed", coverage),
  ].filter(Boolean);
  return el("section", "since", el("h2", {}, `Since ${moment(comparison.since)}`),
    el("div", "card", groups.length > 0 ? groups : el("p", "muted", "Nothing changed.")),
    trendCharts(comparison.trend));
}
