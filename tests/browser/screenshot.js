// Takes docs/observatory.jpg: the built-in city in 64 KiB, after one lap of the tour.

import { fileURLToPath } from "node:url";
import { launch, press, settled } from "./support/browser.js";
import { serve } from "./support/command.js";

const browser = await launch({ webgl: true });
const page = await browser.newPage({
  viewport: { width: 480, height: 300 },
  reducedMotion: "reduce",
});
page.setDefaultTimeout(0);
await page.goto(await serve());
await press(page, "64 KiB");
for (let place = 0; place <= 200; place += 20) {
  await page.getByLabel("Place on the path").fill(`${place}`);
  await settled(page);
}
await page.evaluate(() => {
  document.activeElement.blur();
  scrollTo(0, 0);
});
await page.setViewportSize({ width: 1680, height: 945 });
await settled(page);
const path = fileURLToPath(new URL("../../docs/observatory.jpg", import.meta.url));
await page.screenshot({ path, quality: 86 });
await browser.close();
