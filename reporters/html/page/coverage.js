import { report } from "./data.js";
import { el, paged } from "./dom.js";
import { counted } from "./format.js";
import { storyMap } from "./map.js";

/**
 * @param {string} heading
 * @param {Place[]} places
 * @param {string} tone
 */
function placeList(heading, places, tone) {
  return places.length > 0 && el("details", {},
    el("summary", {}, `${heading} (${places.length.toLocaleString()})`),
    paged("places", places, 200, ({ name, unshown }) =>
      el("span", `tag ${tone}`, name, unshown && el("span", "muted", ` ${unshown}`))));
}

/** @param {Place[]} places */
function missedList(places) {
  return places.length > 0 && el("details", { open: true },
    el("summary", {}, `Not visited (${places.length.toLocaleString()})`),
    paged("map-missed", places, 15, ({ name, reason }) => el("p", {}, el("span", "tag flaky", name), el("span", "muted", reason))));
}

/**
 * @param {string} game
 * @param {Coverage} coverage
 */
function coverageCard(game, coverage) {
  const { visited, total, places } = coverage;
  const share = total === 0 ? 0 : Math.floor((100 * visited) / total);
  return el("div", "card coverage",
    el("h3", {}, game, el("span", "muted", `${visited.toLocaleString()} of ${counted(total, "location")}, ${share}%`)),
    el("div", "bar", el("span", { class: "passed", style: `flex: ${visited}` }), el("span", { style: `flex: ${total - visited}` })),
    storyMap(game, coverage),
    missedList(places.filter((place) => !place.visited && !place.unshown)),
    placeList("Visited", places.filter((place) => place.visited), "passed"),
    placeList("Never shown by themselves, so not counted", places.filter((place) => !place.visited && place.unshown), ""));
}

/** What the run saw of each game. */
export function coverageSection() {
  const games = Object.entries(report.coverage);
  return games.length > 0 && el("section", {}, el("h2", {}, "Coverage"),
    el("div", "cards", games.map(([game, coverage]) => coverageCard(game, coverage))));
}
