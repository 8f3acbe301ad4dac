// Whether a player could use an element, and the click itself.
import { blinks } from "./animations.js";
import { leadsOutside } from "./borders.js";
import { log } from "./faults.js";
import { story } from "./format.js";
import { oneLine, Refusal } from "./host.js";

/** The previous passage, which is about to go. */
const FADING_OUT = ".transition-out,.passage-out";

/** @param {Element} element @returns {Element | null} */
function parentAcrossFrames(element) {
  return element.parentElement ?? /** @type {any} */ (element.parentNode)?.host ?? element.ownerDocument.defaultView?.frameElement ?? null;
}

/** An image map's area has no box of its own. @param {Element} element */
function boxOwner(element) {
  if (element.localName !== "area") return element;
  return element.ownerDocument.querySelector(`img[usemap="#${CSS.escape(element.closest("map")?.name ?? "")}"]`) ?? element;
}

/** @param {Element} element */
export function isShown(element) {
  element = boxOwner(element);
  if (element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
  const style = getComputedStyle(element);
  if (style.display === "contents") return [...element.children].some(isShown);
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  for (let above = /** @type {Element | null} */ (element); above; above = parentAcrossFrames(above)) {
    if (getComputedStyle(above).opacity === "0" && !blinks(above)) return false;
  }
  return true;
}

/** The boxes of an element, or of its content where that floats free of it. @param {Element} element */
function boxesOf(element) {
  const solid = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width >= 1 && box.height >= 1);
  const own = solid(element.getClientRects());
  if (own.length) return own;
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(element);
  return solid(range.getClientRects());
}

/** @typedef {{x: number, y: number, hit: Element}} Spot */

/**
 * Looks for a point at which the pointer would land on the element.
 * @param {Element} element
 * @returns {{spot?: Spot, cover?: Element}} neither, if it is out of sight
 */
function aimAt(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const labels = [...(/** @type {any} */ (element).labels ?? [])];
  let cover;
  for (const box of boxesOf(element)) {
    for (const [across, down] of [[0.5, 0.5], [0.1, 0.2], [0.9, 0.8], [0.9, 0.2], [0.1, 0.8]]) {
      const [x, y] = [box.left + box.width * across, box.top + box.height * down];
      let hit = root.elementFromPoint(x, y) ?? undefined;
      if (hit?.closest(FADING_OUT)) hit = root.elementsFromPoint(x, y).find((other) => !other.closest(FADING_OUT));
      if (hit && (element.contains(hit) || labels.some((label) => label.contains(hit)))) return { spot: { x, y, hit } };
      cover ??= hit;
    }
  }
  return { cover };
}

/** Scrolls to the element if need be, and back again unless it is to stay. @param {Element} element @param {boolean} stay */
function aimScrolling(element, stay) {
  const first = aimAt(element);
  if (first.spot || (!first.cover && !stay)) return first;
  const positions = [];
  for (let above = parentAcrossFrames(element); above; above = parentAcrossFrames(above)) {
    positions.push({ above, left: above.scrollLeft, top: above.scrollTop });
  }
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const second = aimAt(element);
  if (!stay) for (const { above, left, top } of positions) above.scrollTo({ left, top, behavior: "instant" });
  return second;
}

/** @param {Element} element */
function sketch(element) {
  return `<${element.localName}${element.id ? ` id="${element.id}"` : element.classList[0] ? ` class="${element.classList[0]}"` : ""}>`;
}

/** @param {Element} element */
function ruledOut(element) {
  if (!isShown(element)) return "it is hidden";
  if (element.matches(":disabled,[disabled],[aria-disabled=true],[inert],[inert] *")) return "it is disabled";
  const address = element.matches("a:not([download]),area") && element.getAttribute("href");
  if (address && leadsOutside(address)) return "it leads outside the game";
  const { form, type, formNoValidate } = /** @type {HTMLButtonElement} */ (element);
  if (type === "submit" && form && !form.noValidate && !formNoValidate && form.matches(":invalid")) return "a required field is empty or wrong";
  return story.format.blocked?.(element);
}

/**
 * @param {Element} element @param {boolean} stay whether it is about to be used
 * @returns {{reason?: string, spot?: Spot}}
 */
function examine(element, stay) {
  const reason = ruledOut(element);
  if (reason) return { reason };
  if (element.localName === "area") return {};
  // An icon from a blocked host has no size, though a player would see it.
  if (!boxesOf(element).length) return oneLine(element.textContent) ? { reason: "it has no size" } : {};
  const { spot, cover } = aimScrolling(element, stay);
  if (spot) {
    const holder = element.ownerDocument.defaultView?.frameElement;
    return { spot, reason: holder ? examine(holder, stay).reason : undefined };
  }
  if (!cover) return stay ? { reason: "it is off the screen" } : {};
  if (getComputedStyle(element).pointerEvents === "none") return { reason: "it ignores the pointer" };
  return { reason: cover.contains(element) ? "it is cut off or behind its container" : `it is covered by ${sketch(cover)}` };
}

/** Says why a player could not use the element, or nothing. @param {Element} element */
export function whyUnavailable(element) {
  return examine(element, false).reason;
}

/** Brings the element into reach, or refuses. @param {Element} element @param {string} name */
export function reach(element, name) {
  const { reason, spot } = examine(element, true);
  if (reason) throw new Refusal("choice-unavailable", `a player could not use "${name}": ${reason}`);
  if (!spot && element.localName !== "area") log("warning", `"${name}" has no size, so it was clicked without the pointer`);
  return spot ?? { x: 0, y: 0, hit: element };
}

/** Sends what a mouse would, stopping if the element goes on the way. @param {Element} element @param {Spot} spot */
export function clickAt(element, { x, y, hit }) {
  const view = /** @type {import("./host.js").Frame} */ (element.ownerDocument.defaultView);
  const types = ["pointerover", "mouseover", "mouseenter", "pointerdown", "mousedown", "pointerup", "mouseup", "click"];
  if (element.matches(".enchantment-dblclick,[ondblclick]")) types.push("dblclick");
  for (const type of [...types, "pointerout", "mouseout", "mouseleave"]) {
    const target = hit.isConnected ? hit : element;
    if (!element.isConnected) return;
    const Kind = /^pointer|^click/.test(type) ? view.PointerEvent : view.MouseEvent;
    const buttons = type.endsWith("down") ? 1 : 0;
    const bubbles = !/enter|leave/.test(type);
    const init = { bubbles, cancelable: true, composed: true, view, clientX: x, clientY: y, buttons, detail: 1, pointerId: 1, pointerType: "mouse", isPrimary: true };
    const proceeds = (bubbles ? target : element).dispatchEvent(new Kind(type, init));
    if (type === "mousedown" && proceeds) /** @type {HTMLElement} */ (element).focus?.({ preventScroll: true });
  }
}
