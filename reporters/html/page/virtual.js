import { el, fill } from "./dom.js";

const spareRows = 8;

/**
 * A scrolling list that builds only the rows in view.
 * @template Item
 */
export class VirtualList {
  /** @type {Item[]} */
  items = [];
  selected = -1;
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #track = el("div", "track");
  #options;

  /** @param {{className: string, label: string, size: number, across?: boolean, render: (item: Item, position: number) => HTMLElement}} options */
  constructor(options) {
    this.#options = options;
    this.element = el("nav", { class: `virtual ${options.className}`, "aria-label": options.label, onscroll: () => this.#draw() }, this.#track);
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    this.#rows.clear();
    fill(this.#track).style[this.#options.across ? "width" : "height"] = `${items.length * this.#options.size}px`;
    this.#draw();
  }

  /** @param {number} position of the row to mark and bring into view, or -1 */
  select(position) {
    this.selected = position;
    const { start, length } = this.#window();
    const { size, across } = this.#options;
    if (position >= 0) {
      const offset = Math.min(position * size, Math.max(start, (position + 1) * size - length));
      this.element[across ? "scrollLeft" : "scrollTop"] = offset;
    }
    this.#draw();
  }

  #window() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    return this.#options.across ? { start: scrollLeft, length: clientWidth } : { start: scrollTop, length: clientHeight };
  }

  #draw() {
    const { start, length } = this.#window();
    const { size, across, render } = this.#options;
    const first = Math.max(0, Math.floor(start / size) - spareRows);
    const end = Math.min(this.items.length, Math.ceil((start + length) / size) + spareRows);
    for (const [position, row] of this.#rows) {
      if (position < first || position >= end) {
        row.remove();
        this.#rows.delete(position);
      }
    }
    /** @type {HTMLElement | null} */
    let next = null;
    for (let position = end - 1; position >= first; position--) {
      let row = this.#rows.get(position);
      if (!row) {
        row = this.#track.insertBefore(render(this.items[position], position), next);
        Object.assign(row.style, across ? { left: `${position * size}px`, width: `${size}px` } : { top: `${position * size}px`, height: `${size}px` });
        this.#rows.set(position, row);
      }
      row.ariaCurrent = String(position === this.selected);
      next = row;
    }
  }
}
