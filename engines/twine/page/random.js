// One seeded generator behind everything that a page can roll.
import { intercept, settings } from "./host.js";

/** @param {string} text @param {number} [hash] */
export function hashText(text, hash = 0x811c9dc5) {
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

export const dice = { state: hashText(settings.seed) };

/** A Weyl sequence through a 32-bit mixer, so that the whole state is one number. */
function roll() {
  let bits = (dice.state = (dice.state + 0x9e3779b9) | 0);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

/** @param {import("./host.js").Frame} frame */
export function installRandom(frame) {
  frame.Math.random = roll;
  intercept(frame.crypto, "getRandomValues", (call) => {
    const array = call();
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength).forEach((_, i, bytes) => (bytes[i] = roll() * 256));
    return array;
  });
  intercept(frame.crypto, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(roll() * 16).toString(16)),
  );
}
