// Any other page: its links and buttons, and the playtest profile if it has one.
import { globals } from "../host.js";

/** @param {URL | Location} url */
function placeOf(url) {
  const place = url.pathname.slice(1) + url.search + url.hash;
  try {
    return decodeURI(place) || "/";
  } catch {
    return place;
  }
}

/** @type {import("../format.js").Format} */
export const generic = {
  name: "HTML",
  detect: () => true,
  location: () => placeOf(location),
  turn: () => 0,
  passage: () => document.body,
  target(element) {
    const address = element.getAttribute("href") ?? "";
    if (/^(javascript:|#?$)/i.test(address) || !URL.canParse(address, element.baseURI)) return "";
    const url = new URL(address, element.baseURI);
    return url.origin === globals.origin ? placeOf(url) : url.href;
  },
  variables: () => ({}),
};
