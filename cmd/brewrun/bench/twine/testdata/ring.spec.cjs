const { test, expect } = require("@playwright/test");

const { STORY_URL, PASSAGE, CHROMIUM, STEPS, SCENARIOS } = process.env;

test.use({ viewport: { width: 1280, height: 800 }, launchOptions: { executablePath: CHROMIUM } });

for (let scenario = 0; scenario < Number(SCENARIOS); scenario++) {
  test(`walk ${scenario}`, async ({ page }) => {
    await page.goto(STORY_URL);
    for (let step = 1; step <= Number(STEPS); step++) {
      await page.getByText("Onward", { exact: true }).click();
      await expect(page.locator(PASSAGE).last()).toContainText(`Step ${step}.`);
    }
  });
}
