/**
 * @typedef {{holder: string, role?: string}} Party
 * @typedef {{location: string, text: string, choices: {number: number, label: string}[]}} View
 * @typedef {{name: string, lease: {holder?: Party, queue?: Party[]}, view: View | null}} Game
 * @typedef {{scenario: string, within: string[] | null, summary: string, status: string, location: string, error: {message: string} | null}} Line
 * @typedef {{games: Game[], current: Line[], journal: Line[]}} State
 */

const pause = 200;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
function el(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @param {Party} party */
const named = ({ holder, role }) => (role && role !== holder ? `${holder} (${role})` : holder);

/** @param {Game["lease"]} lease */
function leaseText({ holder, queue = [] }) {
  if (!holder) return "Free";
  return `Held by ${named(holder)}` + (queue.length ? ` · waiting: ${queue.map(named).join(", ")}` : "");
}

/** @param {View | null} view */
function viewText(view) {
  if (!view) return "";
  return [view.location, view.text, ...view.choices.map(({ number, label }) => `${number}. ${label}`)].join("\n");
}

/** @param {Line} line */
function journalItem({ scenario, within, summary, status, location, error }) {
  const context = [scenario, ...(within ?? []), location].filter(Boolean).join(" › ");
  return el("li", status, summary, el("small", "", error ? `${status}: ${error.message}` : ""), el("small", "", context));
}

/**
 * @param {Game} game
 * @param {number} index
 */
async function showGame(game, index) {
  const games = byId("games");
  if (index >= games.children.length) {
    games.append(el("section", "", el("h2", ""), el("p", "lease"), Object.assign(new Image(), { alt: "The player's view" }), el("p", "view")));
  }
  const [title, lease, picture, view] = games.children[index].children;
  title.textContent = game.name;
  lease.textContent = leaseText(game.lease);
  const frame = await fetch(`frame/${index}`);
  const shown = picture.getAttribute("src");
  if (frame.status === 200) picture.setAttribute("src", URL.createObjectURL(await frame.blob()));
  else picture.removeAttribute("src");
  if (shown) URL.revokeObjectURL(shown);
  view.textContent = viewText(game.view);
}

let journal = "";

async function refresh() {
  const state = /** @type {State} */ (await (await fetch("state")).json());
  const doing = state.current.map(({ scenario, summary }) => `${scenario} › ${summary}`).join(" · ");
  byId("now").textContent = doing || (state.games.length ? "Between steps" : "No game is running");
  if (journal !== JSON.stringify(state.journal)) {
    journal = JSON.stringify(state.journal);
    byId("journal").replaceChildren(...state.journal.map(journalItem));
  }
  for (const gone of [...byId("games").children].slice(state.games.length)) gone.remove();
  await Promise.all(state.games.map(showGame));
}

async function watch() {
  try {
    await refresh();
  } catch {
    byId("now").textContent = "brewrun has ended";
    return;
  }
  // A hidden tab gets no animation frames, so it asks the games for nothing.
  setTimeout(() => requestAnimationFrame(watch), pause);
}

watch();
