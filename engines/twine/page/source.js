// The story as its author wrote it, which tells what was meant from what went wrong.

/** @type {Element[]} */
let passageElements = [];
/** @type {{names: Set<string | null>, passages: string, scripts: string} | undefined} */
let written;

/** Some formats take the passages out of the page as they start. */
export function keepSource() {
  passageElements = [...document.querySelectorAll('tw-passagedata,[tiddler],[type="text/twine-javascript"]')];
}

export function storySource() {
  /** @param {boolean} scripts */
  const text = (scripts) => passageElements.flatMap((element) => ((element.localName === "script") === scripts ? [element.textContent] : [])).join("\n");
  return (written ??= {
    names: new Set(passageElements.map((element) => element.getAttribute("name") ?? element.getAttribute("tiddler"))),
    passages: text(false),
    scripts: text(true),
  });
}
