// Game variables as plain data.
import { Refusal } from "./host.js";
import { hashText } from "./random.js";

const DEEPEST = 64;
const MOST_VALUES = 5000000;
export const MOST_CHARACTERS = 32 << 20;

/** @type {object[]} */
let ancestors = [];
let valuesLeft = 0;
let charactersLeft = 0;

/** @param {string} key */
function isInternal(key) {
  return key.startsWith("TwineScript_") || key === "__proto__";
}

/**
 * Converts a value to what JSON can hold. Parts equal to those of `previous`
 * are shared with it, so an unchanged value costs no copy and compares with ===.
 * @param {any} value @param {any} [previous] @param {number} [mostValues]
 */
export function toPlain(value, previous, mostValues = MOST_VALUES) {
  [ancestors, valuesLeft, charactersLeft] = [[], mostValues, MOST_CHARACTERS];
  return convert(value, previous);
}

/** @param {string} limit */
function tooMuchState(limit) {
  return new Refusal("limit-exceeded", `the game's variables hold over ${limit}`, "What is shared, or lies on a cycle, counts once for each way to it.");
}

/** @param {any} value @param {any} previous @returns {any} */
function convert(value, previous) {
  if (--valuesLeft < 0) throw tooMuchState(`${MOST_VALUES} values`);
  switch (typeof value) {
    case "string":
      if ((charactersLeft -= value.length) < 0) throw tooMuchState(`${MOST_CHARACTERS >> 20} MiB of text`);
      return value;
    case "boolean":
      return value;
    case "number":
      return Number.isFinite(value) ? value : String(value);
    case "undefined":
      return null;
    case "function":
      return "[function]";
    case "object":
      break;
    default:
      return String(value);
  }
  if (value === null) return null;
  if (ancestors.includes(value)) return "[circular]";
  if (ancestors.length >= DEEPEST) return "[too deep]";
  ancestors.push(value);
  const converted = convertObject(value, previous);
  ancestors.pop();
  return converted;
}

/** @param {any} value @param {any} previous */
function convertObject(value, previous) {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return convertList(/** @type {any} */ (value), previous);
  if (value.constructor === Object) return convertRecord(value, previous);
  if (value instanceof Set) return convertList([...value], previous);
  if (value instanceof Map) return convertRecord(Object.fromEntries(value), previous);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : value.toISOString();
  if (value instanceof RegExp || value instanceof EventTarget) return String(value);
  return convertRecord(value, previous);
}

/** @param {ArrayLike<any>} list @param {any} previous */
function convertList(list, previous) {
  if (list.length > valuesLeft) throw tooMuchState(`${MOST_VALUES} values`);
  const before = Array.isArray(previous) ? previous : undefined;
  let copy = before?.length === list.length ? undefined : new Array();
  for (let i = 0; i < list.length; i++) {
    const item = convert(list[i], before?.[i]);
    if (!copy && item !== before?.[i]) copy = before?.slice(0, i);
    copy?.push(item);
  }
  return copy ?? before;
}

/** @param {any} record @param {any} previous */
function convertRecord(record, previous) {
  const before = previous?.constructor === Object ? previous : undefined;
  let copy = before ? undefined : {};
  let count = 0;
  for (const key of Object.keys(record)) {
    if (isInternal(key)) continue;
    count++;
    charactersLeft -= key.length;
    const item = convert(record[key], before?.[key]);
    if (item !== before?.[key]) /** @type {any} */ (copy ??= { ...before })[key] = item;
  }
  const result = copy ?? before;
  const keys = Object.keys(result);
  return keys.length === count ? result : Object.fromEntries(keys.filter((key) => Object.hasOwn(record, key)).map((key) => [key, result[key]]));
}

/**
 * Hashes a value with the classes of its parts, which a save can lose.
 * @param {any} value @param {object[]} [path] @param {Map<object, number>} [known]
 * @returns {number}
 */
export function fingerprint(value, path = [], known = new Map()) {
  if (typeof value === "function") return 1;
  if (value === null || typeof value !== "object") return hashText(typeof value + String(value));
  if (value instanceof EventTarget || path.length >= DEEPEST || path.includes(value)) return 2;
  let hash = known.get(value);
  if (hash !== undefined) return hash;
  hash = hashText(value instanceof Date ? String(value.getTime()) : String(value.constructor?.name));
  path.push(value);
  const entries = value instanceof Map ? value : Object.entries(value instanceof Set ? [...value] : value);
  for (const [key, item] of entries) {
    // Added, so that the order of keys does not count.
    if (!isInternal(String(key))) hash = (hash + hashText(`${key}=${fingerprint(item, path, known)}`)) | 0;
  }
  path.pop();
  known.set(value, hash);
  return hash;
}

/**
 * Returns `holder` with the value at `keys` replaced. What lies on the way is
 * copied, as a format's history may share it.
 * @param {any} holder @param {string[]} keys @param {unknown} value @param {string} path
 * @returns {any}
 */
export function withValueAt(holder, keys, value, path) {
  if (!keys.length) return value;
  if (holder === null || typeof holder !== "object") throw new Refusal("unknown-field", `cannot set ${path}: nothing there can hold "${keys[0]}"`);
  const [key, ...rest] = keys;
  if (holder instanceof Map) return new Map(holder).set(key, withValueAt(holder.get(key), rest, value, path));
  const copy = Array.isArray(holder) ? [...holder] : Object.assign(Object.create(Object.getPrototypeOf(holder)), holder);
  copy[key] = withValueAt(holder[key], rest, value, path);
  return copy;
}
