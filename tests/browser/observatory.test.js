// The picture, and that the workers' replies alone decide it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { count, figures, launch, open, press, settled } from "./support/browser.js";
import { cities, serve } from "./support/command.js";

const browser = await launch({ webgl: true });
after(() => browser.close());

const picture = (page) => page.locator(".stage").screenshot();

/** The share of the picture's lower half that is as bright as a lit window. */
async function brightShare(page) {
  return page.evaluate(
    async (base64) => {
      const png = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
      const image = await createImageBitmap(new Blob([png]));
      const paper = new OffscreenCanvas(image.width, image.height >> 1).getContext("2d");
      paper.drawImage(image, 0, -paper.canvas.height);
      const { data } = paper.getImageData(0, 0, image.width, paper.canvas.height);
      return data.filter((value, at) => at % 4 === 1 && value > 150).length / (data.length / 4);
    },
    (await picture(page)).toString("base64"),
  );
}

/** Changes one word of every job's result from now on. */
function forgeResults(page, word, value) {
  return page.evaluate(
    ([word, value]) => {
      globalThis.tamper = ({ results }) => {
        const words = new Int32Array(results ?? 0);
        for (let at = word; at < words.length; at += 4) words[at] = value;
      };
    },
    [word, value],
  );
}

async function configure(page, size) {
  await press(page, size);
  await page.getByRole("button", { name: size, pressed: true }).waitFor();
  await settled(page);
}

const lastReplies = (page) =>
  page.evaluate(() =>
    workers.slice(1).map(({ replies }) => {
      const { results, bands, ...reply } = replies.at(-1);
      return reply;
    }),
  );

for (const { name, flags, buildings, skip } of cities) {
  test(`the observatory on ${name}`, { skip }, async (t) => {
    const page = await open(t, browser, await serve(flags));
    await settled(page);
    assert.equal(await page.locator("[data-slot=picture]").textContent(), "");
    assert.match(await page.locator(".caption").textContent(), RegExp(`${buildings} buildings`));
    const lit = await brightShare(page);

    await t.test("each miss is served, and then lit", async () => {
      for (const { missed, served } of await page.evaluate(() =>
        workers.slice(1).map(({ sent, replies }) => ({
          missed: replies.flatMap(({ misses }) => misses ?? []),
          served: sent.flatMap(({ chunkId }) => chunkId ?? []),
        })),
      )) {
        assert.ok(missed.length > 0);
        assert.deepEqual(served, missed);
      }
      assert.ok(lit > 0.01, `only ${lit} of the picture is lit`);
    });

    await t.test("a chunk with no update keeps its last bands", async () => {
      const before = await picture(page);
      await forgeResults(page, 3, -1);
      await configure(page, "128 KiB");
      assert.ok(before.equals(await picture(page)));
    });

    await t.test("dark bands make a dark city", async () => {
      await page.evaluate(() => {
        globalThis.tamper = ({ bands }) => new Uint8Array(bands ?? 0).fill(0);
      });
      await configure(page, "256 KiB");
      const dark = await brightShare(page);
      assert.ok(dark < lit / 3, `${dark} is lit, against ${lit} before`);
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
      await forgeResults(page, 1, 0);
      await configure(page, "128 KiB");
      assert.equal(await page.evaluate(() => drawn), 0);
      await page.evaluate(() => delete globalThis.tamper);
      await configure(page, "256 KiB");
      const chunks = await page.evaluate(() => drawn);
      assert.ok(chunks > 20 && chunks < 233);
      await page.getByText(`${chunks} of 233 chunks in view`).waitFor();
    });

    await t.test("64 KiB evicts, and each card shows its worker's last word", async () => {
      await configure(page, "64 KiB");
      for (const place of ["50", "100", "150"]) {
        await page.getByLabel("Place on the path").fill(place);
        await settled(page);
      }
      const replies = await lastReplies(page);
      assert.ok(replies.some(({ evict }) => evict > 0));
      for (const [id, { capacity, ls, peak, evict, fallbacks, dmaIn }] of replies.entries()) {
        const { "job time": time, ...card } = await figures(page.locator(".crew li").nth(id));
        assert.equal(capacity, 65_536);
        assert.match(time, /^[\d,]+ µs$/);
        assert.deepEqual(card, {
          ls: `${count(ls)} B`,
          peak: `${count(peak)} B`,
          evictions: count(evict),
          fallbacks: count(fallbacks),
          DMA: `${(dmaIn / 1024).toFixed(1)} KiB`,
        });
      }
    });
  });
}

test("the picture comes back after the browser takes its context away", async (t) => {
  const page = await open(t, browser, await serve());
  await settled(page);
  const before = await picture(page);
  const context = await page
    .locator(".stage canvas")
    .evaluateHandle((canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context"));
  await context.evaluate((extension) => extension.loseContext());
  const remark = page.getByText("taken the picture away");
  await remark.waitFor();
  await context.evaluate((extension) => extension.restoreContext());
  await remark.waitFor({ state: "detached" });
  await settled(page);
  assert.ok(before.equals(await picture(page)));
});

test("the picture moves with the tour, and has all its pixels once it is paused", async (t) => {
  const page = await open(t, browser, await serve(), { reducedMotion: "no-preference" });
  await page.waitForFunction(() => workers[1].sent.some(({ time }) => time > 2));
  await press(page, "Pause");
  await settled(page);
  await page.waitForFunction(() => document.querySelector(".stage canvas").width === 640);
  assert.ok(Number(await page.getByLabel("Place on the path").inputValue()) > 0);
  assert.ok((await brightShare(page)) > 0.01);
});
