// Everything on show is in the address, so any view can be linked to.

/** @returns {Route} */
export function currentRoute() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} route */
function hashOf(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/**
 * A link to another view, with the same filters.
 * @param {Route} view
 */
export function linkTo(view) {
  const { q, status } = currentRoute();
  return hashOf({ ...view, q, status });
}

/**
 * Notes a change that is already on show, without adding to the history.
 * @param {Route} change
 */
export function amendRoute(change) {
  history.replaceState(null, "", hashOf({ ...currentRoute(), ...change }));
}
