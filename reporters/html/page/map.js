// The story map: every place that counts, coloured by what the run saw of it.
import { report } from "./data.js";
import { el, fill } from "./dom.js";
import { layOutMap, MAP_COLUMNS } from "./map-layout.js";

/** @typedef {import("./map-layout.js").Spot} MapSpot */

const MAP_ROW = 50;
const MAP_BOX = 26;
/** With more side links than this, they are drawn only for the chosen place. */
const MAP_SIDE_LINKS = 120;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Element} children
 */
function mapShape(tag, attributes, ...children) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  shape.append(...children);
  return shape;
}

/** @param {[MapSpot, MapSpot][]} links */
function mapLines(links) {
  return links.map(([from, to]) => {
    const [x1, y1, x2, y2] = [from.column + 0.5, from.row * MAP_ROW + MAP_BOX, to.column + 0.5, to.row * MAP_ROW];
    // A link that passes rows keeps to the gap between two columns.
    if (to.row !== from.row + 1) {
      const lane = x2 + (x1 < x2 ? -0.5 : 0.5);
      const [leave, enter] = [y1 + 8, y2 - 8];
      return `M${x1} ${y1}V${leave}H${lane}V${enter}H${x2}V${y2}`;
    }
    return `M${x1} ${y1}C${x1} ${y2} ${x2} ${y1} ${x2} ${y2}`;
  }).join("");
}

/** @param {Place} place @param {Finding[]} findings */
function mapTone(place, findings) {
  if (findings.some(({ fails }) => fails)) return "failed";
  return place.visited ? "passed" : "flaky";
}

/**
 * @param {MapSpot} spot
 * @param {Finding[]} findings
 * @param {(spot: MapSpot) => void} choose
 */
function mapDetails({ place, from, to }, findings, choose) {
  /** @type {(heading: string, spots: MapSpot[]) => Child} */
  const neighbours = (heading, spots) => spots.length > 0 && el("div", "places", el("span", "muted", heading),
    spots.map((spot) => el("button", { class: "tag", onclick: () => choose(spot) }, spot.place.name)));
  return [
    el("p", {}, el("strong", {}, place.name), el("span", "muted", place.visited ? " was visited." : ` was not visited: ${place.reason ?? "no reason is known"}.`)),
    findings.map(({ kind, message, fails }) => el("p", {}, el("span", fails ? "tag failed" : "tag", kind), " ", message)),
    neighbours("From", from),
    neighbours("To", to),
  ];
}

/**
 * The whole map in a strip, which scrolls the map to where it is clicked.
 * @param {MapSpot[]} spots
 * @param {number} rows
 * @param {(spot: MapSpot) => string} toneOf
 * @param {HTMLElement} scroller
 */
function mapOverview(spots, rows, toneOf, scroller) {
  const pane = el("div", "map-pane");
  const follow = () => {
    pane.style.top = `${(100 * scroller.scrollTop) / scroller.scrollHeight}%`;
    pane.style.height = `${(100 * scroller.clientHeight) / scroller.scrollHeight}%`;
  };
  scroller.addEventListener("scroll", follow);
  new ResizeObserver(follow).observe(scroller);
  /** @param {PointerEvent} event */
  const scroll = (event) => {
    const { top, height } = strip.getBoundingClientRect();
    if (event.buttons) scroller.scrollTop = ((event.clientY - top) / height) * scroller.scrollHeight - scroller.clientHeight / 2;
  };
  /** @type {HTMLElement} */
  const strip = el("div", { class: "map-strip", "aria-hidden": true, onpointerdown: scroll, onpointermove: scroll },
    mapShape("svg", { viewBox: `0 0 ${MAP_COLUMNS} ${rows}`, preserveAspectRatio: "none" },
      ...spots.map((spot) => mapShape("rect", { class: toneOf(spot), x: spot.column + 0.1, y: spot.row + 0.1, width: 0.8, height: 0.8 }))),
    pane);
  return strip;
}

/**
 * @param {string} game
 * @param {Coverage} coverage
 */
export function storyMap(game, { start, places }) {
  const { spots, rows } = layOutMap(places.filter((place) => place.visited || !place.unshown), start);
  const found = report.findings.filter((finding) => finding.game === game || game.endsWith(`: ${finding.game}`));
  /** @param {MapSpot} spot */
  const findingsAt = (spot) => found.filter(({ location }) => location === spot.place.name);
  /** @param {MapSpot} spot */
  const toneOf = (spot) => mapTone(spot.place, findingsAt(spot));
  const links = spots.flatMap((from) => from.to.map((to) => /** @type {[MapSpot, MapSpot]} */ ([from, to])));
  const side = links.filter(([from, to]) => to.parent !== from && to.row > from.row);
  const [inward, outward] = [mapShape("path", { class: "map-in" }), mapShape("path", { class: "map-out" })];
  const details = el("div", "map-details", el("p", "muted", "Choose a place to see all its links, its findings, and why it was missed."));

  /** @param {MapSpot} chosen */
  const choose = (chosen) => {
    for (const [spot, box] of boxes) box.setAttribute("aria-pressed", String(spot === chosen));
    inward.setAttribute("d", mapLines(links.filter(([, to]) => to === chosen)));
    outward.setAttribute("d", mapLines(links.filter(([from]) => from === chosen)));
    fill(details, mapDetails(chosen, findingsAt(chosen), reveal));
  };
  /** @param {MapSpot | undefined} spot */
  const reveal = (spot) => {
    if (!spot) return;
    choose(spot);
    scroller.scrollTo((spot.column / MAP_COLUMNS) * scroller.scrollWidth - scroller.clientWidth / 3, spot.row * MAP_ROW - scroller.clientHeight / 2);
  };
  const boxes = new Map(spots.map((spot) => [spot, el("button", {
    class: `map-place ${toneOf(spot)}`, title: spot.place.name, onclick: () => choose(spot),
    style: `top: ${spot.row * MAP_ROW}px; left: ${(100 * spot.column) / MAP_COLUMNS}%`,
  }, spot.place.name === start && "▶ ", findingsAt(spot).map(({ fails }) => (fails ? "✗ " : "■ ")).at(0), spot.place.name)]));
  const scroller = el("div", "map-scroller", el("div", { class: "map-sheet", style: `height: ${(rows - 1) * MAP_ROW + MAP_BOX}px; --columns: ${MAP_COLUMNS}` },
    mapShape("svg", { viewBox: `0 0 ${MAP_COLUMNS} ${(rows - 1) * MAP_ROW + MAP_BOX}`, preserveAspectRatio: "none" },
      mapShape("path", { class: "map-side", d: mapLines(side.length <= MAP_SIDE_LINKS ? side : []) }),
      mapShape("path", { d: mapLines(links.filter(([from, to]) => to.parent === from)) }), inward, outward),
    [...boxes.values()]));

  /** A control that goes to the next of some places each time. @param {MapSpot[]} among */
  const next = (among) => reveal(among[(among.findIndex((spot) => boxes.get(spot)?.ariaPressed === "true") + 1) % among.length]);
  const legend = Object.entries({ passed: "visited", flaky: "not visited", failed: "with a fault" }).map(([tone, name]) => {
    const among = spots.filter((spot) => toneOf(spot) === tone);
    return among.length > 0 && el("button", { class: `tag ${tone}`, title: "Go to the next", onclick: () => next(among) }, `${among.length.toLocaleString()} ${name}`);
  });
  const matching = () => spots.filter(({ place }) => place.name.toLowerCase().includes(search.value.trim().toLowerCase()));
  /** @type {HTMLInputElement} */
  const search = el("input", {
    type: "search", placeholder: "Find a place", "aria-label": "Find a place", oninput: () => reveal(matching()[0]),
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && next(matching()),
  });
  return spots.length > 0 && el("div", "map",
    el("div", "map-tools", legend, search),
    el("div", "map-frame", scroller, rows > 11 && mapOverview(spots, rows, toneOf, scroller)),
    details);
}
