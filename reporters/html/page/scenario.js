import { attemptsOf, report, standingOf, stepsOf, tellingAttempt, titleOf } from "./data.js";
import { el, fill } from "./dom.js";
import { placeOf } from "./failure.js";
import { counted, duration, factLine, statusMark } from "./format.js";
import { linkTo } from "./route.js";
import { Timeline } from "./timeline.js";
import { pastOf } from "./trend.js";

/**
 * Shows a scenario in the main area.
 * @param {HTMLElement} main
 * @param {Scenario} scenario
 * @param {Route} route
 */
export function showScenario(main, scenario, route) {
  const attempts = attemptsOf(scenario);
  const attempt = attempts.find((one) => String(one.attempt) === route.attempt) ?? tellingAttempt(scenario);
  const timeline = new Timeline(stepsOf(scenario, attempt), attempt);
  const findings = report.findings.filter((finding) => finding.scenario === scenario.id).length;
  const tabs = attempts.map((one) =>
    el("a", { href: linkTo({ scenario: scenario.id, attempt: String(one.attempt) }), "aria-current": one.attempt === attempt.attempt },
      statusMark(one.status), `Attempt ${one.attempt}`));
  fill(main, el("div", "scenario",
    el("header", {},
      el("div", {},
        el("h1", {}, titleOf(scenario), el("span", `pill ${standingOf(scenario)}`, standingOf(scenario))),
        factLine(
          scenario.game && `${scenario.game} (${scenario.engine})`, counted(attempt.step_count, "step"), duration(attempt.duration_ms),
          scenario.source && placeOf(scenario.source),
          ...Object.entries(attempt.properties ?? {}).map(([name, value]) => `${name} ${value}`),
          scenario.tags?.map((tag) => el("a", { class: "tag", href: `#${new URLSearchParams({ scenario: scenario.id, q: `@${tag}` })}` }, `@${tag}`)),
          findings > 0 && el("a", { href: linkTo({ section: "findings" }) }, counted(findings, "finding")))),
      pastOf(scenario),
      attempts.length > 1 && el("nav", { class: "segments", "aria-label": "Attempts" }, tabs)),
    timeline.element));
  timeline.open(route.step);
  return timeline;
}
