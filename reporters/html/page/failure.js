import { copyButton, el } from "./dom.js";

const hclToken = /("(?:[^"\\]|\\.)*"|(?:#|\/\/).*$|\b\d+(?:\.\d+)?\b)/;

/** @param {string} line */
function highlighted(line) {
  return line.split(hclToken).map((part, position) => {
    if (position % 2 === 0) return part;
    return el("span", part.startsWith('"') ? "string" : /^\d/.test(part) ? "number" : "comment", part);
  });
}

/** @param {Source} source */
export function placeOf({ file, line }) {
  return `${file}:${line}`;
}

/** @param {Source} source */
export function excerptOf(source) {
  const lines = source.excerpt?.trimEnd().split(/\r?\n/) ?? [];
  return el("div", "excerpt",
    el("div", "place", placeOf(source), copyButton("Copy", placeOf(source))),
    lines.length > 0 && el("pre", {}, lines.map((line, offset) => el("div", { "data-line": source.line + offset }, highlighted(line)))));
}

/**
 * Everything that an error knows.
 * @param {Failure} failure
 */
export function failureBox({ code, message, detail, hint, location, choices, source }) {
  const asText = [`${source ? `${placeOf(source)}: ` : ""}${message} [${code}]`, source?.excerpt, detail, hint].filter(Boolean).join("\n\n");
  return el("section", "failure",
    el("div", "headline", el("span", "tag failed", code), location && el("span", "muted", `at ${location}`), copyButton("Copy error", asText)),
    el("p", "message", message),
    detail && el("pre", "detail", detail),
    choices && el("div", "offer", el("span", "muted", "On offer"), choices.map((choice) => el("span", "tag", choice))),
    hint && el("p", "hint", hint),
    source && excerptOf(source));
}
