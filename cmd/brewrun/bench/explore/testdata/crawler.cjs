// A breadth-first Playwright crawler that reaches each state by reloading and replaying.
// Usage: node crawler.cjs CHROMIUM STORY SECONDS WORKERS. It prints the transitions that it made a second.
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright");

const [executablePath, story, seconds, workers] = process.argv.slice(2);
const LINKS = ".passage a.link-internal, tw-passage tw-link";
const TEXT = ".passage, tw-passage";

async function main() {
  const browser = await chromium.launch({ executablePath });
  const pages = await Promise.all(Array.from({ length: Number(workers) }, async () => {
    const page = await (await browser.newContext({ offline: true })).newPage();
    await page.addInitScript(() => globalThis.sessionStorage.clear());
    await page.goto(pathToFileURL(story).href);
    await page.locator(LINKS).first().waitFor();
    return page;
  }));
  const queue = Array.from({ length: await pages[0].locator(LINKS).count() }, (_, i) => [i]);
  const seen = new Set();
  const began = Date.now();
  let transitions = 0;
  await Promise.all(pages.map(async (page) => {
    while (Date.now() - began < seconds * 1000) {
      const path = queue.shift();
      if (!path) {
        await page.waitForTimeout(10);
        continue;
      }
      await page.reload();
      // Dispatched clicks skip Playwright's wait for transitions, which is in its favour.
      for (const index of path) await page.locator(TEXT).last().locator("a.link-internal, tw-link").nth(index).dispatchEvent("click");
      const passage = page.locator(TEXT).last();
      const text = await passage.textContent();
      transitions++;
      if (seen.has(text)) continue;
      seen.add(text);
      const count = await passage.locator("a.link-internal, tw-link").count();
      for (let i = 0; i < count; i++) queue.push([...path, i]);
    }
  }));
  console.log(transitions / ((Date.now() - began) / 1000), seen.size);
  await browser.close();
}

main();
