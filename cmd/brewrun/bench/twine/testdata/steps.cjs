// Clicks through the ring and reads each passage. Prints the milliseconds that a step took.
const { chromium } = require("@playwright/test");

async function main() {
  const { STORY_URL, PASSAGE, CHROMIUM, STEPS } = process.env;
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(STORY_URL);
  const passage = page.locator(PASSAGE).last();
  await passage.waitFor();
  const began = performance.now();
  for (let step = 1; step <= Number(STEPS); step++) {
    await page.getByText("Onward", { exact: true }).click();
    // A format may draw the passage a frame after the click.
    for (let reads = 1; !(await passage.innerText()).includes(`Step ${step}.`); reads++) {
      if (reads > 1000) throw new Error(`step ${step} never showed`);
    }
  }
  console.log((performance.now() - began) / Number(STEPS));
  await browser.close();
}

main();
