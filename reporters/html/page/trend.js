import { report } from "./data.js";
import { el } from "./dom.js";
import { duration, moment, statuses } from "./format.js";

/** @typedef {{label: string, parts: [tone: string, size: number][]}} Column */

/**
 * Stacked columns, one for each run.
 * @param {string} heading
 * @param {string} latest
 * @param {Column[]} columns
 */
function chartOf(heading, latest, columns) {
  const tallest = Math.max(1, ...columns.map(({ parts }) => parts.reduce((sum, [, size]) => sum + size, 0)));
  const trend = report.comparison?.trend ?? [];
  return el("figure", "chart",
    el("figcaption", {}, heading, el("b", {}, latest)),
    el("div", "plot", columns.map(({ label, parts }, run) => {
      const title = `${moment(trend[run].started)}: ${label}`;
      return el("div", { role: "img", title, "aria-label": title },
        parts.map(([tone, size]) => size > 0 && el("span", { class: tone, style: `height: ${(100 * size) / tallest}%` })));
    })));
}

/** @param {TrendPoint[]} trend */
export function trendCharts(trend) {
  /** @param {TrendPoint} point */
  const results = ({ totals }) => statuses.filter((status) => totals[status]).map((status) => `${totals[status]} ${status}`).join(", ");
  /** @type {[string, (point: TrendPoint) => Column][]} */
  const charts = [
    ["Results", (point) => ({ label: results(point), parts: statuses.map((status) => [status, point.totals[status]]) })],
    ["Duration", (point) => ({ label: duration(point.duration_ms), parts: [["plain", point.duration_ms]] })],
  ];
  if (trend.some((point) => point.places > 0)) {
    charts.push(["Coverage", ({ visited, places }) => ({ label: `${visited} of ${places}`, parts: [["skipped", places - visited], ["passed", visited]] })]);
  }
  return el("div", "charts", charts.map(([heading, column]) => {
    const columns = trend.map(column);
    return chartOf(heading, columns.at(-1)?.label ?? "", columns);
  }));
}

/**
 * A scenario's results and durations in the last runs.
 * @param {Scenario} scenario
 */
export function pastOf(scenario) {
  const past = report.comparison?.past;
  if (!past || !Object.hasOwn(past, scenario.id)) return null;
  const { statuses: results, durations_ms: times } = past[scenario.id];
  return chartOf("Last runs", "", results.map((status, run) => ({
    label: status ? `${status}, ${duration(times[run])}` : "not in this run",
    parts: status ? [[status, Math.max(times[run], 0.001)]] : [],
  })));
}
