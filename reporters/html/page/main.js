import { coverageSection } from "./coverage.js";
import { report, scenarioById } from "./data.js";
import { el, fill } from "./dom.js";
import { findingsSection } from "./findings.js";
import { duration, factLine, moment } from "./format.js";
import { overviewPage } from "./overview.js";
import { currentRoute, linkTo } from "./route.js";
import { showScenario } from "./scenario.js";
import { Sidebar } from "./sidebar.js";
import { themeButton } from "./theme.js";

const sections = [
  { id: "", name: "Overview", render: overviewPage, present: true },
  { id: "findings", name: `Findings (${report.findings.length})`, render: findingsSection, present: report.findings.length > 0 },
  { id: "coverage", name: "Coverage", render: coverageSection, present: Object.keys(report.coverage).length > 0 },
].filter(({ present }) => present);

const sidebar = new Sidebar();
const sectionLinks = el("nav", { "aria-label": "Sections" });
const mainArea = el("main");
/** @type {ReturnType<typeof showScenario> | undefined} */
let shownTimeline;

function showRoute() {
  const route = currentRoute();
  const scenario = scenarioById(route.scenario);
  const section = sections.find(({ id }) => id === route.section) ?? sections[0];
  sidebar.show(route);
  fill(sectionLinks, sections.map(({ id, name }) => el("a", { href: linkTo({ section: id }), "aria-current": !scenario && id === section.id }, name)));
  shownTimeline = scenario && showScenario(mainArea, scenario, route);
  if (!scenario) fill(mainArea, el("div", "page", section.render()));
  mainArea.scrollTop = 0;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const leaveSearch = () => {
    sidebar.search.blur();
    sidebar.move(1);
  };
  /** @param {number} by */
  const step = (by) => shownTimeline && (() => shownTimeline?.move(by));
  /** @type {Record<string, (() => void) | undefined>} */
  let actions = {
    j: () => sidebar.move(1), k: () => sidebar.move(-1), "/": () => sidebar.search.focus(), o: () => location.assign(linkTo({})),
    ArrowDown: step(1), ArrowRight: step(1), ArrowUp: step(-1), ArrowLeft: step(-1), Home: step(-Infinity), End: step(Infinity),
  };
  if (event.target instanceof HTMLInputElement) {
    actions = event.target === sidebar.search ? { Enter: leaveSearch, ArrowDown: leaveSearch, Escape: () => sidebar.search.blur() } : {};
  }
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]?.();
}

document.body.append(
  el("header", "top",
    el("a", { class: "brand", href: "#" }, "brewrun"),
    el("strong", {}, report.name),
    el("span", `pill ${report.status}`, report.status),
    sectionLinks,
    factLine(report.shard && `shard ${report.shard}`, moment(report.started), duration(report.duration_ms), report.platform, report.brewrun),
    themeButton()),
  sidebar.element,
  mainArea);
addEventListener("hashchange", showRoute);
addEventListener("keydown", onKey);
showRoute();
