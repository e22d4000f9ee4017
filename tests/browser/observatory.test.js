// The picture, and that the workers' replies alone decide it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { count, launch, open, settled } from "./support/browser.js";
import { cities, serve, written } from "./support/command.js";

const browser = await launch({ webgl: true });
after(() => browser.close());

const SMALL = { width: 480, height: 640 };

async function picture({ page }, selector = ".stage") {
  const options = { encoding: "base64", captureBeyondViewport: false };
  return (await page.$(selector)).screenshot(options);
}

/** The shares of an image, or of a part given in shares of its sides, that have each colour. */
async function colours(lab, selector, part = [0, 0.3, 1, 0.7]) {
  return lab.page.evaluate(
    async (base64, [left, top, width, height]) => {
      const png = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
      const image = await createImageBitmap(new Blob([png]));
      const paper = new OffscreenCanvas(width * image.width, height * image.height).getContext(
        "2d",
      );
      paper.drawImage(image, -left * image.width, -top * image.height);
      const { data } = paper.getImageData(0, 0, paper.canvas.width, paper.canvas.height);
      const share = (matches) =>
        data.filter((r, at) => at % 4 === 0 && matches(r, data[at + 1], data[at + 2])).length /
        (data.length / 4);
      return {
        lit: share((_, g) => g > 150),
        red: share((r, g, b) => r > 70 && r > 3 * g && r > 2 * b),
        violet: share((r, g, b) => b > 90 && b > 1.8 * g && r > 1.2 * g && b > 1.3 * r),
      };
    },
    await picture(lab, selector),
    part,
  );
}

/** Changes one word of every job's result from now on. */
function forgeResults({ page }, word, value) {
  const forge = (word, value) => {
    globalThis.tamper = ({ results }) => {
      const words = new Int32Array(results ?? 0);
      for (let at = word; at < words.length; at += 4) words[at] = value;
    };
  };
  return page.evaluate(forge, word, value);
}

async function configure(lab, size) {
  await lab.press(size);
  await lab.in(".capacities [aria-pressed=true]").says(RegExp(`^${size}`));
  await settled(lab);
}

async function toggleTint(lab) {
  await lab.page.$eval("[data-slot=marks]", (box) => box.click());
  await settled(lab);
}

const telemetry = ({ page }) =>
  page.evaluate(() =>
    pool.map(({ replies }) => {
      const { capacity, ls, peak, evict, fallbacks, dmaIn } = replies.at(-1);
      return { capacity, ls, peak, evict, fallbacks, dmaIn };
    }),
  );
const evictions = async (lab) => (await telemetry(lab)).reduce((sum, { evict }) => sum + evict, 0);

for (const { name, flags, buildings, skip } of cities) {
  test(`the observatory on ${name}`, { skip }, async (t) => {
    // With a path of the user's, the page would open on that instead of the tour.
    const cityFlags = flags.filter((flag) => !flag.startsWith("--trace"));
    const lab = await open(t, browser, await serve(cityFlags), SMALL);
    const { page } = lab;
    await settled(lab);
    assert.equal(await lab.in("[data-slot=picture]").text(), "");
    assert.match(await lab.in(".caption").text(), RegExp(`${buildings} buildings`));
    const opening = await colours(lab);

    await t.test("it opens full, with each miss served and the city lit", async () => {
      assert.deepEqual(await lab.pressed(), ["128 KiB", "Tour"]);
      for (const { ls, capacity } of await telemetry(lab)) assert.ok(ls > 0.75 * capacity, `${ls}`);
      assert.ok((await evictions(lab)) > 0);
      for (const { missed, served } of await page.evaluate(() =>
        pool.map(({ sent, replies }) => ({
          missed: replies.flatMap(({ misses }) => misses ?? []),
          served: sent.flatMap(({ chunkId }) => chunkId ?? []),
        })),
      )) {
        assert.ok(missed.length > 0);
        assert.deepEqual(served, missed);
      }
      assert.ok(opening.lit > 0.01, `only ${opening.lit} of the picture is lit`);
    });

    await t.test(
      "64 KiB evicts at once in every worker, in the picture and on the map",
      async () => {
        const evicted = async () => Number.parseInt(await lab.in("[data-slot=tally]").text(), 10);
        const [before, evictedBefore, total] = [
          await telemetry(lab),
          await evicted(),
          await evictions(lab),
        ];
        await configure(lab, "64 KiB");
        for (const [id, { evict }] of (await telemetry(lab)).entries()) {
          assert.ok(evict > before[id].evict);
        }
        assert.equal((await evicted()) - evictedBefore, (await evictions(lab)) - total);
        const { red, violet } = await colours(lab);
        assert.ok(red > Math.max(opening.red, 0.01), `${red} is red, and ${opening.red} was`);
        assert.ok(violet < 0.002, `${violet} is violet`);
        assert.ok((await colours(lab, ".key canvas", [0, 0, 1, 1])).red > 0.1);
      },
    );

    await t.test("8 KiB shows fallbacks, and each card its worker's last word", async () => {
      await configure(lab, "8 KiB");
      assert.ok((await colours(lab)).violet > 0.01);
      assert.match(await lab.in("[data-slot=tally]").text(), /evicted[1-9]\d* falling back$/);
      const replies = await telemetry(lab);
      assert.ok(replies.some(({ fallbacks }) => fallbacks > 0));
      for (const [id, { ls, peak, evict, fallbacks, dmaIn }] of replies.entries()) {
        const { batch, ...card } = await lab.in(`.workers li:nth-child(${id + 1})`).figures();
        assert.match(batch, /^(< 20|[1-9][\d,]*) µs$/);
        assert.deepEqual(card, {
          "held, ls": `${count(ls)} B`,
          peak: `${count(peak)} B`,
          evictions: count(evict),
          fallbacks: count(fallbacks),
          sent: `${(dmaIn / 1024).toFixed(1)} KiB`,
        });
      }
    });

    await t.test("with room again, the marks near the camera go", async () => {
      await configure(lab, "256 KiB");
      const { red, violet } = await colours(lab, ".stage", [0, 0.6, 1, 0.4]);
      assert.ok(red < 0.005 && violet < 0.002, `${red} red, ${violet} violet`);
      assert.match(await lab.in("[data-slot=tally]").text(), /evicted0 falling back$/);
    });

    await t.test("a chunk with no update keeps its last bands", async () => {
      await toggleTint(lab);
      assert.ok((await colours(lab)).red < 0.005);
      const before = await picture(lab);
      await forgeResults(lab, 3, -1);
      await configure(lab, "128 KiB");
      assert.ok(before === (await picture(lab)));
    });

    await t.test("dark bands make a dark city", async () => {
      await page.evaluate(() => {
        globalThis.tamper = ({ bands }) => new Uint8Array(bands ?? 0).fill(0);
      });
      await configure(lab, "256 KiB");
      const { lit } = await colours(lab);
      assert.ok(lit < opening.lit / 3, `${lit} is lit, against ${opening.lit} before`);
    });

    await t.test("a chunk is drawn only if its worker calls it visible", async () => {
      await page.evaluate(() => {
        const { drawElements } = WebGL2RenderingContext.prototype;
        globalThis.drawn = 0;
        WebGL2RenderingContext.prototype.drawElements = function (...args) {
          globalThis.drawn++;
          drawElements.apply(this, args);
        };
      });
      await forgeResults(lab, 1, 0);
      await configure(lab, "128 KiB");
      assert.equal(await page.evaluate(() => drawn), 0);
      assert.match(await lab.in("[data-slot=advice]").text(), /No building is in view/);
      await page.evaluate(() => delete globalThis.tamper);
      await configure(lab, "256 KiB");
      const chunks = await page.evaluate(() => drawn);
      assert.ok(chunks > 20 && chunks < 233);
      assert.match(
        await lab.in("[data-slot=view]").text(),
        RegExp(`^${chunks} of 233 chunks in view`),
      );
      assert.equal(await lab.in("[data-slot=advice]").text(), "");
    });
  });
}

test("a courtyard is open to the sky, and the picture survives a lost context", async (t) => {
  const square = (half) =>
    `(${-half} ${-half}, ${half} ${-half}, ${half} ${half}, ${-half} ${half}, ${-half} ${-half})`;
  const block = (...rings) =>
    written("block.csv", `height,wkt\n40,"POLYGON (${rings.map(square).join(", ")})"\n`);
  const above = written("above.csv", "time,x,y,z,heading,pitch\n0,0,160,0,0,-90\n");
  const lab = await open(
    t,
    browser,
    await serve(["--city", block(40, 20), "--crs=local", "--trace", above]),
    SMALL,
  );
  // Marked as a fallback, the building is all violet, and what is not violet is ground.
  await settled(lab);
  await lab.page.evaluate(() => {
    globalThis.tamper = ({ events }) => events?.push({ kind: "declined", part: "detail", id: 0 });
  });
  await lab.press("Recorded path");
  await settled(lab);
  const violetAround = async (y) =>
    (await colours(lab, ".stage", [0.48, y - 0.02, 0.04, 0.04])).violet;
  assert.deepEqual(
    [await violetAround(0.2), await violetAround(0.5), await violetAround(0.8)],
    [1, 0, 1],
  );

  const before = await picture(lab);
  const context = await lab.page.evaluateHandle(() =>
    document.querySelector(".stage canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  await context.evaluate((extension) => extension.loseContext());
  await lab.in("[data-slot=picture]").says(/taken the picture away/);
  assert.equal((await colours(lab)).lit, 0);
  await context.evaluate((extension) => extension.restoreContext());
  await lab.in("[data-slot=picture]").says(/^$/);
  await settled(lab);
  assert.ok(before === (await picture(lab)));
});

test("the tour evicts at 128 KiB in its first ten seconds, and has all its pixels once paused", async (t) => {
  const lab = await open(t, browser, await serve(), SMALL);
  await settled(lab);
  const before = await evictions(lab);
  for (const place of [22, 33]) {
    await lab.set("Place on the path", place);
    await settled(lab);
  }
  assert.equal(await lab.in(".clock").text(), "0:09 / 1:00");
  assert.ok((await evictions(lab)) > before);

  await lab.press("Play");
  await lab.page.waitForFunction(() => pool[0].sent.some(({ time }) => time > 1.5));
  await lab.press("Pause");
  await settled(lab);
  assert.equal(await lab.page.$eval(".stage canvas", (c) => c.width / c.clientWidth), 1);
  assert.ok((await colours(lab)).lit > 0.01);
});
