import { el } from "./dom.js";

/** @param {Evidence} file */
export function isPicture({ kind }) {
  return kind === "image" || kind === "shot" || kind === "sheet";
}

/**
 * Always a relative address, whatever the path holds.
 * @param {string} path
 */
export function fileAddress(path) {
  return `./${path.split("/").map(encodeURIComponent).join("/")}`;
}

/** @param {Pick<Evidence, "path" | "label">} file */
export function pictureOf(file) {
  return el("img", { src: fileAddress(file.path), alt: file.label || file.path, loading: "lazy", decoding: "async", draggable: "false" });
}

/**
 * A picture that opens at full size.
 * @param {Evidence} file
 * @param {Child} [caption]
 */
export function figureOf(file, caption = file.label) {
  return el("figure", {},
    el("button", { class: "zoom", title: "Enlarge", onclick: () => enlarge(file) }, pictureOf(file)),
    caption && el("figcaption", {}, caption));
}

/** @param {Evidence} file */
function enlarge(file) {
  const dialog = el("dialog", { "aria-label": file.path, onclick: () => dialog.close(), onclose: () => dialog.remove() },
    pictureOf(file), fileLink(file.path));
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {string} path
 * @param {string} [text]
 */
export function fileLink(path, text = path) {
  return el("a", { class: "file", href: fileAddress(path), target: "_blank" }, text);
}

/**
 * Captures and contact sheets at full width, single shots small, and links to the rest.
 * @param {Evidence[]} files
 * @param {(file: Evidence) => string | undefined} [shortName] stands for a file's name where there is little room
 */
export function galleryOf(files, shortName) {
  const shots = files.filter(({ kind }) => kind === "shot");
  return [
    files.filter((file) => isPicture(file) && file.kind !== "shot").map((file) => figureOf(file)),
    shots.length > 0 && el("div", "shots", shots.map((file) => figureOf(file))),
    files.filter((file) => !isPicture(file)).map((file) => el("p", {}, fileLink(file.path, shortName?.(file) || file.path.split("/").at(-1)))),
  ];
}
