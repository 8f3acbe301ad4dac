import { report, scenarioById, titleOf } from "./data.js";
import { el, paged } from "./dom.js";
import { fileLink, galleryOf } from "./evidence.js";
import { factLine, statusMark } from "./format.js";
import { linkTo } from "./route.js";

/** @param {Finding} finding */
function findingCard({ kind, game, location, message, detail, severity, fails, repro, replay, evidence, scenario: id }) {
  const scenario = scenarioById(id);
  return el("div", "card finding",
    el("div", {},
      el("h3", {}, statusMark(fails ? "failed" : "skipped"), message),
      factLine(el("span", fails ? "tag failed" : "tag", kind), severity, location && `at ${location}`, game, !fails && "does not fail the run",
        scenario && el("a", { href: linkTo({ scenario: scenario.id }) }, titleOf(scenario))),
      detail && el("pre", "detail", detail),
      repro && el("p", {}, "Repro: ", fileLink(repro), " ", replay && el("span", replay === "confirmed" ? "tag passed" : "tag flaky", replay))),
    evidence && el("div", "aside", galleryOf(evidence, ({ label }) => label)));
}

/** The findings, those that fail the run first. */
export function findingsSection() {
  const findings = report.findings.toSorted((a, b) => Number(b.fails) - Number(a.fails));
  return findings.length > 0 && el("section", "findings", el("h2", {}, "Findings"), paged("cards", findings, 20, findingCard));
}
