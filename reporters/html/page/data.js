import { statuses } from "./format.js";

/** @param {string} id */
function block(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/** @type {RunReport} */
export const report = block("report");

/** @type {Glance[]} */
const glances = block("glances");

const positions = new Map(report.scenarios.map((scenario, position) => [scenario.id, position]));

/** @param {string | undefined} id */
export function scenarioById(id) {
  return report.scenarios.at(positions.get(id ?? "") ?? Infinity);
}

/** @param {Scenario} scenario */
export function glanceAt(scenario) {
  return glances[positions.get(scenario.id) ?? 0];
}

/**
 * What a pass was warned of, as a conformance check is that breaks a SHOULD.
 * @param {Scenario} scenario
 */
export function warningOf(scenario) {
  return scenario.status === "passed" ? glanceAt(scenario).notes?.find(({ code }) => code === "warning") : undefined;
}

/** @param {Scenario} scenario */
export function standingOf(scenario) {
  return warningOf(scenario) ? "warned" : scenario.status;
}

/**
 * @param {Scenario} scenario
 * @param {Attempt} attempt
 * @returns {Step[]}
 */
export function stepsOf(scenario, attempt) {
  return block(`steps-${positions.get(scenario.id)}-${attempt.attempt}`) ?? [];
}

/**
 * @param {Scenario} scenario
 * @returns {Attempt[]} in order, each with its own status
 */
export function attemptsOf(scenario) {
  const deciding = { ...scenario, status: scenario.status === "flaky" ? "passed" : scenario.status };
  return [deciding, ...(scenario.other_attempts ?? [])].sort((a, b) => a.attempt - b.attempt);
}

/**
 * The attempt that shows what went wrong, if anything did.
 * @param {Scenario} scenario
 * @returns {Attempt}
 */
export function tellingAttempt(scenario) {
  return (scenario.status === "flaky" && scenario.other_attempts?.find((attempt) => attempt.error)) || scenario;
}

/** @param {Scenario} scenario */
export function titleOf({ name, key, profile, repeat }) {
  return [name, key && `[${key}]`, profile && `(${profile})`, repeat && `#${repeat}`].filter(Boolean).join(" ");
}

/** Failures first, and otherwise in the campaign's order. */
export function rankedScenarios() {
  /** @param {Scenario} scenario */
  const rank = (scenario) => statuses.indexOf(scenario.status) - (warningOf(scenario) ? 0.5 : 0);
  return report.scenarios.toSorted((a, b) => rank(a) - rank(b));
}
