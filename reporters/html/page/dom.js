/**
 * Builds an element. Strings always become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, unknown>} [attributes] a class, or attributes and `on…` listeners
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), (event) => value(event));
    else if (value !== undefined && value !== false && value !== "") element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * Replaces what an element holds.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child || child === 0) parent.append(typeof child === "number" ? String(child) : child);
  };
  parent.replaceChildren();
  add(children);
  return parent;
}

/**
 * Shows the first items, and a button for more.
 * @template Item
 * @param {string} className
 * @param {Item[]} items
 * @param {number} pageSize
 * @param {(item: Item) => Node} render
 */
export function paged(className, items, pageSize, render) {
  const list = el("div", className);
  const more = el("button", { class: "more", onclick: () => grow() });
  const grow = () => {
    list.append(...items.slice(list.children.length, list.children.length + pageSize).map(render));
    const left = items.length - list.children.length;
    more.textContent = `Show more (${left.toLocaleString()} left)`;
    more.hidden = left === 0;
  };
  grow();
  return [list, items.length > pageSize && more];
}

/**
 * @param {Child} heading
 * @param {...Child} children
 */
export function panel(heading, ...children) {
  return el("section", "panel", el("h3", {}, heading), children);
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const button = el("button", "copy", label);
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1200);
  });
  return button;
}
