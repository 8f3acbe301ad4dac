// Where each place of a story goes: a grid of fixed width, so that names stay readable however many there are.

export const MAP_COLUMNS = 7;

/**
 * @typedef {object} Spot
 * @property {Place} place
 * @property {Spot[]} to the places that it links to
 * @property {Spot[]} from the places that link to it
 * @property {Spot[]} children those that are nearest to the start by way of it
 * @property {Spot | undefined} parent
 * @property {number} row
 * @property {number} column
 */

/** @param {Place[]} places */
function linkedSpots(places) {
  /** @type {Map<string, Spot>} */
  const spots = new Map(places.map((place) => [place.name, { place, to: [], from: [], children: [], parent: undefined, row: 0, column: 0 }]));
  for (const spot of spots.values()) {
    for (const name of spot.place.links ?? []) {
      const target = spots.get(name);
      if (!target || target === spot) continue;
      spot.to.push(target);
      target.from.push(spot);
    }
  }
  return [...spots.values()];
}

/**
 * Hangs every spot from the nearest way to it, and returns those that hang from nothing.
 * @param {Spot[]} spots
 * @param {string | undefined} start
 */
function spanningRoots(spots, start) {
  /** @param {Spot} spot */
  const precedence = (spot) => (spot.place.name === start ? 0 : spot.from.length === 0 ? 1 : 2);
  const hung = new Set();
  return spots.toSorted((a, b) => precedence(a) - precedence(b)).filter((root) => {
    if (hung.has(root)) return false;
    hung.add(root);
    const queue = [root];
    for (const spot of queue) {
      spot.children = spot.to.filter((child) => !hung.has(child));
      for (const child of spot.children) {
        hung.add(child);
        child.parent = spot;
        queue.push(child);
      }
    }
    return true;
  });
}

/**
 * Puts each branch below the place that it leaves, as near as there is room.
 * @param {Place[]} places
 * @param {string | undefined} start
 */
export function layOutMap(places, start) {
  const spots = linkedSpots(places);
  /** @type {boolean[][]} */
  const taken = [];
  /** @type {(spot: Spot, top: number, near: number) => void} */
  const put = (spot, top, near) => {
    let best = Infinity;
    for (let row = top; row - top < best; row++) {
      for (let column = 0; column < MAP_COLUMNS; column++) {
        const distance = row - top + 0.3 * Math.abs(column - near);
        if (!taken[row]?.[column] && distance < best) [best, spot.row, spot.column] = [distance, row, column];
      }
    }
    (taken[spot.row] ??= [])[spot.column] = true;
  };
  let looseFrom = 0;
  for (const [i, root] of spanningRoots(spots, start).entries()) {
    // What the start does not lead to goes below the rest, after a gap.
    if (i === 1) looseFrom = taken.length + 1;
    put(root, looseFrom, i === 0 ? (MAP_COLUMNS - 1) / 2 : 0);
    const stack = [root];
    for (let spot = stack.pop(); spot; spot = stack.pop()) {
      for (const child of spot.children) put(child, spot.row + 1, spot.column);
      stack.push(...spot.children.toReversed());
    }
  }
  return { spots: spots.toSorted((a, b) => a.row - b.row || a.column - b.column), rows: taken.length };
}
