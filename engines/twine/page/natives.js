// alert, confirm and prompt are answered in the page, so that they never stop it.
import { fault, log } from "./faults.js";
import { tally } from "./floods.js";
import { settings } from "./host.js";

/** How story formats begin the alert in which they report an error. */
const ERROR_ALERT = /^(An? (fatal )?error has occurred|Apologies!|Sorry to interrupt|There is a (technical )?problem with this)/;

const MOST_DIALOGS = 1000;
const LONGEST_DIALOG = 100000;

export const natives = {
  /** How many of the game block's answers are used up. */
  answered: 0,
  /** @type {string | undefined} an answer that came with the current action */
  answer: undefined,
  /** @type {{title: string, text: string}[]} those of the latest action */
  shown: [],
};

/** @param {(answer: string) => boolean} fits */
function takeAnswer(fits) {
  const given = natives.answer;
  if (given !== undefined && fits(given)) {
    natives.answer = undefined;
    return given;
  }
  const listed = settings.answers[natives.answered];
  if (listed === undefined || !fits(listed)) return undefined;
  natives.answered++;
  return listed;
}

/** @param {string} title @param {unknown} text */
function recordNative(title, text) {
  if (tally("dialog") > MOST_DIALOGS) {
    // Thrown as well, as nothing else would end a loop that asks until it likes the answer.
    const message = `the game opened over ${MOST_DIALOGS} dialogs in one step, the last saying: ${String(text).slice(0, 200)}`;
    fault("game-error", message);
    throw new Error(message);
  }
  if (natives.shown.length < 20) natives.shown.push({ title: title.slice(0, LONGEST_DIALOG), text: String(text).slice(0, LONGEST_DIALOG) });
  log("info", `${title}: ${text}`);
}

/** @param {import("./host.js").Frame} frame */
export function installNatives(frame) {
  frame.alert = (message = "") => {
    const text = String(message);
    if (!ERROR_ALERT.test(text)) return recordNative("alert", text);
    const cause = text.match(/^(Error\b.*)/m) ?? text.match(/in a mess\.\s+(.+)/) ?? text.match(/in a mess \((.+)\)/);
    fault("game-error", cause?.[1] ?? text, { detail: text });
  };
  frame.confirm = (message = "") => {
    const answer = takeAnswer((text) => /^(ok|cancel)$/i.test(text)) ?? "OK";
    recordNative(`confirm, answered ${answer}`, message);
    return /ok/i.test(answer);
  };
  frame.prompt = (message = "", suggestion = "") => {
    const answer = takeAnswer(() => true);
    if (answer === undefined) {
      fault("unanswered-prompt", `the prompt "${message}" got its default, as the game block has no answers left`, { note: true });
    }
    recordNative(`prompt, answered "${answer ?? suggestion}"`, message);
    return answer ?? String(suggestion);
  };
  frame.print = () => log("info", "print");
}
