// What a game can say or do without end. Each is counted from one of brewrun's calls to the next.
import { emit } from "./host.js";

const MOST_LINES = 1000;
/** One more than brewrun keeps, so that it knows when there were too many. */
const MOST_FAULTS = 1001;

/** @type {Map<string, number>} */
const floodCounts = new Map();
/** @type {Set<string>} */
const sentFaults = new Set();
/** @type {{level: string, message: string}[]} */
let heldLines = [];

/** Says how often this has now happened. @param {string} kind */
export function tally(kind) {
  const count = (floodCounts.get(kind) ?? 0) + 1;
  floodCounts.set(kind, count);
  return count;
}

/** @param {{code: string, message: string, detail: string, location: string, note: boolean}} fault */
export function sendFault(fault) {
  const key = Object.values(fault).join("\n");
  if (sentFaults.has(key) || (!fault.note && tally("fault") > MOST_FAULTS)) return;
  sentFaults.add(key);
  emit({ kind: "fault", ...fault });
}

/** The first lines go at once, in case the page hangs. Of the rest, only the last are sent. @param {string} level @param {string} message */
export function sendLine(level, message) {
  if (tally("line") <= MOST_LINES) emit({ kind: "log", level, message });
  else if (heldLines.push({ level, message }) >= 2 * MOST_LINES) heldLines = heldLines.slice(MOST_LINES);
}

export function endFloods() {
  for (const line of heldLines.slice(-MOST_LINES)) emit({ kind: "log", ...line });
  heldLines = [];
  floodCounts.clear();
  sentFaults.clear();
}
