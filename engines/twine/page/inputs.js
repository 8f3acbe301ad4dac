// Form controls: describing and filling them.
import { story } from "./format.js";
import { oneLine, Refusal } from "./host.js";
import { clickAt, isShown, reach } from "./reach.js";

/** @param {any} element */
function inputKind(element) {
  if (element.localName !== "input") return element.localName === "select" ? "select" : "textarea";
  if (element.type === "range") return "number";
  return ["number", "password", "checkbox", "radio", "file"].includes(element.type) ? element.type : "text";
}

/** @param {any} element @param {string} before the text that leads up to it */
export function inputLabel(element, before) {
  const label = element.labels?.[0]?.cloneNode(true);
  label?.querySelectorAll("select,textarea").forEach((/** @type {Element} */ inner) => inner.remove());
  const after = /^(checkbox|radio)$/.test(element.type) && element.nextSibling?.nodeType === Node.TEXT_NODE && oneLine(element.nextSibling.data);
  return oneLine(label?.textContent) || oneLine(element.getAttribute("aria-label") || after || oneLine(before) || element.placeholder);
}

/** @param {any} element @param {string} before @param {number} number */
export function describeInput(element, before, number) {
  const kind = inputKind(element);
  const options = kind === "select" ? [...element.options].map((option) => oneLine(option.label)) : undefined;
  let value = element.value ?? element.textContent;
  if (options) value = options[element.selectedIndex] ?? "";
  if (kind === "checkbox" || kind === "radio") value = element.checked;
  const name = story.format.inputName?.(element) || element.name || element.id || "";
  return { number, name, label: inputLabel(element, before), kind, value, options };
}

/** @param {Element} element */
export function announceChange(element) {
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** @param {any} element @param {string} name @param {any} value */
export function fillInput(element, name, value) {
  const handle = isShown(element) ? element : (element.labels?.[0] ?? element);
  const spot = reach(handle, name);
  const refuse = (/** @type {string} */ why) => new Refusal("choice-unavailable", `a player could not fill "${name}": ${why}`);
  if (element.disabled || element.readOnly) throw refuse(element.disabled ? "it is disabled" : "it is read-only");
  if (typeof value === "boolean") {
    if (element.type === "radio" && element.checked && !value) throw refuse("a radio button is cleared only by picking another");
    if (element.checked !== value) clickAt(handle, spot);
    return;
  }
  element.focus({ preventScroll: true });
  if (element.localName === "select") {
    const option = [...element.options].find((candidate) => oneLine(candidate.label) === value);
    if (!option || option.disabled) throw refuse(`"${value}" cannot be picked`);
    element.selectedIndex = option.index;
  } else if (element.isContentEditable) {
    element.textContent = value;
  } else {
    if (element.maxLength >= 0 && value.length > element.maxLength) throw refuse(`it takes only ${element.maxLength} characters`);
    // The prototype's setter, as frameworks shadow the element's own to spot scripted changes.
    const set = (/** @type {string} */ text) => Reflect.set(Object.getPrototypeOf(element), "value", text, element);
    const previous = element.value;
    set(value);
    if (element.value === "" && value !== "") {
      set(previous);
      throw refuse(`"${value}" is not a ${element.type}`);
    }
  }
  announceChange(element);
  element.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true }));
}
