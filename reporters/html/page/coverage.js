import { report } from "./data.js";
import { el, paged } from "./dom.js";
import { counted } from "./format.js";
import { storyMap } from "./map.js";

/**
 * @param {string} heading
 * @param {Place[]} places
 * @param {string} tone
 * @param {boolean} open
 */
function placeList(heading, places, tone, open) {
  return places.length > 0 && el("details", { open },
    el("summary", {}, `${heading} (${places.length.toLocaleString()})`),
    paged("places", places, 200, ({ name, reason, unshown }) =>
      el("span", `tag ${tone}`, name, (reason || unshown) && el("span", "muted", ` ${reason || unshown}`))));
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
    placeList("Not visited", places.filter((place) => !place.visited && !place.unshown), "flaky", true),
    placeList("Visited", places.filter((place) => place.visited), "passed", false),
    placeList("Never shown by themselves, so not counted", places.filter((place) => !place.visited && place.unshown), "", false));
}

/** What the run saw of each game. */
export function coverageSection() {
  const games = Object.entries(report.coverage);
  return games.length > 0 && el("section", {}, el("h2", {}, "Coverage"),
    el("div", "cards", games.map(([game, coverage]) => coverageCard(game, coverage))));
}
