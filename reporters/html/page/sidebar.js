import { rankedScenarios, report, standingOf, tellingAttempt, titleOf, warningOf } from "./data.js";
import { el } from "./dom.js";
import { duration, statuses, statusMark } from "./format.js";
import { amendRoute, currentRoute, linkTo } from "./route.js";
import { VirtualList } from "./virtual.js";

/** @param {Scenario} scenario */
function searchText(scenario) {
  const { campaign, game, engine, tags = [], source } = scenario;
  const error = tellingAttempt(scenario).error ?? warningOf(scenario);
  return [titleOf(scenario), campaign, game, engine, source?.file, error?.code, error?.message, ...tags.map((tag) => `@${tag}`)]
    .join(" ").toLowerCase();
}

/** @param {Scenario} scenario */
function scenarioRow(scenario) {
  const below = (tellingAttempt(scenario).error ?? warningOf(scenario))?.message ?? scenario.reason ??
    [...new Set([scenario.campaign, scenario.game])].filter(Boolean).join(" · ");
  return el("a", { class: "scenario-row", href: linkTo({ scenario: scenario.id }), title: titleOf(scenario) },
    statusMark(standingOf(scenario)),
    el("span", "name", titleOf(scenario)),
    el("span", "time", scenario.status !== "skipped" && duration(scenario.duration_ms)),
    el("span", "below", below));
}

/** The searchable list of scenarios. */
export class Sidebar {
  #all = rankedScenarios().map((scenario) => ({ scenario, text: searchText(scenario) }));
  #list = new VirtualList({ className: "scenarios", label: "Scenarios", size: 52, render: scenarioRow });
  #empty = el("p", "empty", "No scenario matches.");
  /** @type {string | undefined} */
  #filters;

  search = el("input", {
    type: "search", placeholder: "Search names, errors, @tags", "aria-label": "Search scenarios",
    oninput: () => this.#filter({ q: this.search.value }),
  });

  #chips = statuses.filter((status) => report.totals[status] > 0).map((status) =>
    el("button", { class: `chip ${status}`, value: status, onclick: () => this.#filter({ status: currentRoute().status === status ? "" : status }) },
      el("b", {}, report.totals[status].toLocaleString()), ` ${status}`));

  element = el("aside", {},
    el("div", "filters", this.search, el("div", "chips", this.#chips)),
    this.#empty,
    this.#list.element,
    el("footer", {}, [["j k", "scenario"], ["↑ ↓", "step"], ["/", "search"], ["o", "overview"]]
      .map(([keys, what]) => el("span", {}, el("kbd", {}, keys), ` ${what}`))));

  /** @param {Route} change */
  #filter(change) {
    amendRoute(change);
    this.show(currentRoute());
  }

  /** @param {Route} route */
  show({ q = "", status = "", scenario: id }) {
    if (this.#filters !== `${status} ${q}`) {
      this.#filters = `${status} ${q}`;
      const words = q.toLowerCase().split(/\s+/);
      this.#list.show(this.#all
        .filter(({ scenario, text }) => (!status || scenario.status === status) && words.every((word) => text.includes(word)))
        .map(({ scenario }) => scenario));
      if (this.search.value !== q) this.search.value = q;
      this.#empty.hidden = this.#list.items.length > 0;
      for (const chip of this.#chips) chip.ariaPressed = String(chip.value === status);
    }
    this.#list.select(this.#list.items.findIndex((scenario) => scenario.id === id));
  }

  /** @param {number} by */
  move(by) {
    const scenario = this.#list.items[this.#list.selected + by];
    if (scenario) location.hash = linkTo({ scenario: scenario.id });
  }
}
