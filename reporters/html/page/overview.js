import { coverageSection } from "./coverage.js";
import { glanceAt, rankedScenarios, report, standingOf, tellingAttempt, titleOf, warningOf } from "./data.js";
import { el, paged } from "./dom.js";
import { pictureOf } from "./evidence.js";
import { failureBox, placeOf } from "./failure.js";
import { findingsSection } from "./findings.js";
import { counted, duration, factLine, isBroken, statuses, statusMark } from "./format.js";
import { linkTo } from "./route.js";
import { sinceSection } from "./since.js";
import { noteLine } from "./step.js";

function verdictText() {
  const { totals, status, errors } = report;
  const played = report.scenarios.length - totals.skipped;
  const onlyFindings = report.scenarios.every(({ status, error }) => status !== "failed" || error?.code === "faults-found");
  if (totals.failing_findings > 0 && onlyFindings) return `${counted(totals.failing_findings, "fault")} found`;
  if (totals.failed > 0) return `${totals.failed.toLocaleString()} of ${counted(played, "scenario")} failed`;
  if (status === "failed") return `${counted(totals.flaky, "flaky scenario")} failed the run`;
  if (errors?.some(({ code }) => code === "unfinished")) return "The run has not finished";
  if (status !== "passed") return totals.errored > 0 ? `${counted(totals.errored, "scenario")} could not be played` : "The run gave no verdict";
  const warned = report.scenarios.filter(warningOf).length;
  return [
    `${counted(played, "scenario")} passed`,
    totals.flaky > 0 && `${totals.flaky.toLocaleString()} only on a retry`,
    warned > 0 && `${warned.toLocaleString()} with a warning`,
  ].filter(Boolean).join(", ");
}

/** @param {Scenario} scenario */
function problemCard(scenario) {
  /** @type {Failure | undefined} */
  const error = tellingAttempt(scenario).error ?? warningOf(scenario);
  const { cover } = glanceAt(scenario);
  const isNew = report.comparison?.new_failures?.some((shift) => shift.scenario === scenario.id);
  return el("a", { class: `card problem ${standingOf(scenario)}`, href: linkTo({ scenario: scenario.id }) },
    el("div", {},
      el("h3", {}, statusMark(standingOf(scenario)), titleOf(scenario), isNew && el("span", "pill failed", "new")),
      el("p", "message", error?.message),
      error?.hint && el("p", "hint", error.hint),
      factLine(el("span", "tag", error?.code), error?.source && placeOf(error.source), error?.location && `at ${error.location}`,
        scenario.status === "flaky" && `passed on attempt ${scenario.attempt}`)),
    cover && pictureOf({ path: cover }));
}

/** @param {Scenario} scenario */
function passedTile(scenario) {
  const { cover } = glanceAt(scenario);
  return el("a", { class: "card tile", href: linkTo({ scenario: scenario.id }) },
    cover && pictureOf({ path: cover }),
    el("h3", {}, statusMark(scenario.status), titleOf(scenario)),
    factLine(scenario.game, counted(scenario.step_count, "step"), duration(scenario.duration_ms)));
}

function notesSection() {
  const notes = new Map(report.scenarios.flatMap((scenario) => glanceAt(scenario).notes?.filter((note) => note !== warningOf(scenario)) ?? [])
    .map((note) => [note.code + note.message, note]));
  return notes.size > 0 && el("section", {}, el("h2", {}, "Notes"), el("div", "card", paged("lines", [...notes.values()], 10, noteLine)));
}

/** The whole run on one page, with what needs attention first. */
export function overviewPage() {
  const ranked = rankedScenarios();
  /** @type {(heading: string, scenarios: Scenario[]) => Child} */
  const problems = (heading, scenarios) => scenarios.length > 0 && el("section", {}, el("h2", {}, heading), paged("cards", scenarios, 20, problemCard));
  const passed = ranked.filter((scenario) => standingOf(scenario) === "passed");
  return [
    el("header", "verdict",
      el("h1", {}, statusMark(report.status), verdictText()),
      el("div", "bar", statuses.map((status) => report.totals[status] > 0 &&
        el("span", { class: status, style: `flex: ${report.totals[status]}`, title: `${report.totals[status]} ${status}` })))),
    report.errors?.map(failureBox),
    sinceSection(),
    problems("Failures", ranked.filter(({ status }) => isBroken(status))),
    findingsSection(),
    problems("Flaky", ranked.filter(({ status }) => status === "flaky")),
    problems("Warnings", ranked.filter(warningOf)),
    passed.length > 0 && el("section", {}, el("h2", {}, "Passed"), paged("tiles", passed, 12, passedTile)),
    coverageSection(),
    notesSection(),
  ];
}
