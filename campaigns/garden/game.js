// A small canvas game. The last part, window.brewrun, is all that brewrun needs from it.

/** @typedef {{x: number, y: number}} Tile */

const TILE = 80;
const STEP_MS = 150;
const HEDGES = ["########", "#..#...#", "#..#.#.#", "#....#.#", "#..#...#", "########"];
/** @type {Record<string, Tile>} */
const PLACES = { Well: { x: 1, y: 4 }, Rose: { x: 6, y: 1 } };
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const garden = { gardener: { x: 1, y: 1 }, can: false, watered: false };
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

const isOpen = (/** @type {Tile} */ { x, y }) => HEDGES[y]?.[x] === ".";
const isAt = (/** @type {Tile} */ { x, y }) => garden.gardener.x === x && garden.gardener.y === y;

/** @param {HTMLCanvasElement} surface @param {Tile} [centre] @param {number} [yaw] */
function draw(surface, centre, yaw = 0) {
  const pen = /** @type {CanvasRenderingContext2D} */ (surface.getContext("2d"));
  pen.reset();
  pen.fillStyle = "#1f4d2e";
  pen.fillRect(0, 0, surface.width, surface.height);
  if (centre) {
    pen.translate(surface.width / 2, surface.height / 2);
    pen.rotate((yaw * Math.PI) / 180);
    pen.translate(-(centre.x + 0.5) * TILE, -(centre.y + 0.5) * TILE);
  }
  pen.fillStyle = "#b9d88b";
  HEDGES.forEach((row, y) => [...row].forEach((_, x) => isOpen({ x, y }) && pen.fillRect(x * TILE, y * TILE, TILE, TILE)));
  const disc = (/** @type {Tile} */ { x, y }, /** @type {number} */ radius, /** @type {string} */ colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc((x + 0.5) * TILE, (y + 0.5) * TILE, radius, 0, 2 * Math.PI);
    pen.fill();
  };
  disc(PLACES.Well, 32, "#4a8fc7");
  disc(PLACES.Rose, garden.watered ? 34 : 24, garden.watered ? "#d8365d" : "#8a6b4f");
  disc(garden.gardener, 16, garden.can ? "#d5ecff" : "#fff4d6");
}

/** The shortest way round the hedges. @param {Tile} goal */
function route(goal) {
  const queue = [[garden.gardener]];
  const seen = new Set();
  for (const path of queue) {
    const { x, y } = path[path.length - 1];
    if (x === goal.x && y === goal.y) return path.slice(1);
    for (const [dx, dy] of Object.values(ARROWS)) {
      const next = { x: x + dx, y: y + dy };
      if (isOpen(next) && !seen.has(`${next.x},${next.y}`)) queue.push([...path, next]);
      seen.add(`${next.x},${next.y}`);
    }
  }
  return [];
}

/** @param {Tile} goal */
async function walkTo(goal) {
  for (const tile of route(goal)) {
    await new Promise((resolve) => setTimeout(resolve, STEP_MS));
    garden.gardener = tile;
    draw(canvas);
  }
}

function chores() {
  if (isAt(PLACES.Well) && !garden.can) return [{ label: "Fill the can", outcome: { can: true } }];
  if (isAt(PLACES.Rose) && garden.can) return [{ label: "Water the rose", outcome: { can: false, watered: true } }];
  return [];
}

/** @param {number} index */
function doChore(index) {
  Object.assign(garden, chores()[index]?.outcome);
  draw(canvas);
}

addEventListener("keydown", ({ key }) => {
  const [dx, dy] = ARROWS[key] ?? [0, 0];
  const next = { x: garden.gardener.x + dx, y: garden.gardener.y + dy };
  if (isOpen(next)) garden.gardener = next;
  if (key === " ") doChore(0);
  draw(canvas);
});
canvas.addEventListener("click", ({ offsetX, offsetY }) => walkTo({ x: Math.floor(offsetX / TILE), y: Math.floor(offsetY / TILE) }));
draw(canvas);

const position = () => ({ ...garden.gardener, z: 0 });

/** @param {string} name */
function place(name) {
  if (!Object.hasOwn(PLACES, name)) throw Object.assign(new Error(`there is no ${name}`), { code: "no-such-target" });
  return PLACES[name];
}

Object.assign(window, {
  brewrun: {
    observe: () => ({
      location: "Garden",
      text: garden.watered ? "The rose is in bloom." : "The rose is wilting.",
      choices: chores().map(({ label }) => ({ label })),
      position: position(),
    }),
    choose: (/** @type {{number: number}} */ { number }) => doChore(number - 1),
    dump: (/** @type {{target?: string}} */ { target }) => (target ? place(target) : garden),
    targets: () => ({ targets: Object.keys(PLACES) }),
    async nav_to(/** @type {{target?: string, position: Tile}} */ to) {
      const goal = to.target ? place(to.target) : to.position;
      await walkTo(goal);
      return { arrived: isAt(goal), position: position() };
    },
    orbit(/** @type {{target: string, yaw: number}} */ { target, yaw }) {
      const camera = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
      draw(camera, place(target), yaw);
      return { png: camera.toDataURL() };
    },
  },
});
