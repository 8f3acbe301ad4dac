// The playtest profile: what a game offers on window.brewrun.
import { globals, Refusal } from "./host.js";

/** @param {string} name @returns {((args?: any) => any) | undefined} */
export function profileTool(name) {
  const profile = globals.brewrun;
  const tool = profile?.[name] ?? profile?.[name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)];
  return typeof tool === "function" ? tool.bind(profile) : undefined;
}

/** @param {string} name @param {unknown} [args] */
export async function callProfile(name, args = {}) {
  const tool = profileTool(name);
  if (!tool) throw new Refusal("unsupported", `this game has no window.brewrun.${name}`, "Add it to the game's playtest profile.");
  try {
    return await tool(args);
  } catch (error) {
    const { code, message } = /** @type {any} */ (error) ?? {};
    throw new Refusal(code === "no-such-target" ? code : "rejected", `window.brewrun.${name} failed: ${message ?? error}`);
  }
}
