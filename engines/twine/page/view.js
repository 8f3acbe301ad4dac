// What the player sees.
import { fault } from "./faults.js";
import { story } from "./format.js";
import { generic } from "./formats/generic.js";
import { oneLine } from "./host.js";
import { describeInput } from "./inputs.js";
import { reportRawMarkup } from "./markup.js";
import { isShown, whyUnavailable } from "./reach.js";
import { labelOf, Reading } from "./reader.js";
import { play } from "./settle.js";

/** @typedef {{number: number, label: string, target: string, unavailable?: string}} Choice */

/** The elements behind the latest view. */
export const offered = {
  /** @type {{element: Element, choice: Choice, broken: boolean}[]} */
  choices: [],
  /** @type {Element[]} */
  inputs: [],
};

/** @returns {{box: Element, title?: Element | null} | undefined} */
export function openDialog() {
  const own = story.format.dialog?.();
  if (own || story.format !== generic) return own;
  const box = [...document.querySelectorAll("dialog[open],[role=dialog],[role=alertdialog]")].findLast(isShown);
  return box && { box, title: box.querySelector("h1,h2,h3") };
}

/** @param {Element} element @param {string} label @param {string | undefined} unavailable */
function offer(element, label, unavailable) {
  const named = story.format.target(element) ?? "";
  const broken = story.format !== generic && named !== "" && story.format.exists?.(named, element) === false;
  const target = named || (generic.target(element) ?? "");
  const choice = { number: offered.choices.length + 1, label, target, unavailable };
  offered.choices.push({ element, choice, broken });
  if (broken && !unavailable) fault("broken-link", brokenLinkMessage(choice), { note: true });
}

/** @param {Choice} choice */
export function brokenLinkMessage(choice) {
  return `the link "${choice.label}" leads to "${choice.target}", and there is no such passage`;
}

export function readView() {
  const dialog = openDialog();
  const container = story.format.passage();
  // A container may itself be hidden by what is around it, as under a loading screen.
  const shown = container && (isShown(container) || container === document.body) ? container : undefined;
  const modal = new Reading(dialog?.box, [dialog?.title]);
  const passage = new Reading(shown, [dialog?.box]);
  const rest = new Reading(document.documentElement, [container, dialog?.box]);

  offered.choices = [];
  for (const reading of [modal, passage, rest]) {
    for (const { element, label } of reading.choices) {
      const reason = whyUnavailable(element);
      offer(element, label, dialog && reading !== modal && reason ? "a dialog is open" : reason);
    }
  }
  // Hidden choices are listed so that taking one can say why it fails.
  const labels = new Set(offered.choices.map(({ choice }) => choice.label));
  for (const element of [...modal.hiddenChoices, ...passage.hiddenChoices]) {
    const label = labelOf(element);
    if (label && !labels.has(label)) offer(element, label, "it is hidden");
    labels.add(label);
  }
  const choices = offered.choices.map(({ choice }) => choice);
  if (story.format !== generic) reportRawMarkup(`${modal.prose}\n${passage.prose}\n${rest.prose}`, choices.map(({ target }) => target), play.entries);

  const inputs = [...modal.inputs, ...passage.inputs, ...rest.inputs];
  offered.inputs = inputs.map(({ element }) => element);
  return {
    location: story.location(),
    text: passage.text,
    status: rest.text,
    choices,
    inputs: inputs.map(({ element, before }, i) => describeInput(element, before, i + 1)),
    dialog: dialog ? { title: oneLine(dialog.title?.textContent), text: modal.text } : null,
  };
}
