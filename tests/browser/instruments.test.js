// The six instruments, in a browser without WebGL.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { count, figures, launch, open, press, rows } from "./support/browser.js";
import { cities, serve } from "./support/command.js";

const browser = await launch({ webgl: false });
after(() => browser.close());

async function ownership(panel, { record }) {
  await panel.getByLabel("Worker", { exact: true }).selectOption("4");
  await panel.getByLabel("Chunk", { exact: true }).selectOption("10");
  const { id, buildings, ...parts } = record.city.invoices[10];
  const lines = Object.fromEntries(await rows(panel));
  assert.equal(lines.Windows, count(parts.windowBytes));
  assert.equal(lines.Total, count(Object.values(parts).reduce((a, b) => a + b)));
  assert.deepEqual(await figures(panel), {
    "Chunks owned": "39",
    "Worker’s metadata": "1,755 B",
    "Fully expanded": `${count(record.workers[4].upperBound)} B`,
  });
  assert.deepEqual(await panel.locator(".chosen text").allTextContents(), Array(39).fill("4"));

  await panel.locator(".owner-5 > g").nth(1).click();
  assert.match(await panel.locator("caption").textContent(), /^Chunk 11:/);
  assert.equal((await figures(panel))["Chunks owned"], "38");
}

async function admission(panel) {
  for (const ls of ["210 B", "330 B", "34,962 B", "34,842 B"]) {
    await press(panel, "Next step");
    assert.equal((await figures(panel)).ls, ls);
  }
  assert.equal((await figures(panel)).Evictions, "1");
  assert.deepEqual(await rows(panel), [["B", "table and detail", "4", "34,752"]]);
  assert.match(await panel.textContent(), /90 \+ 34,752 = 34,842 B, which equals ls/);
}

async function distance(panel) {
  const visits = await rows(panel);
  assert.deepEqual(
    visits.map(([camera, mode, retained]) => [camera, mode.slice(2), /detail/.test(retained)]),
    [
      ["1200 m", "no update", false],
      ["1100 m", "no update", false],
      ["600 m", "analytic", false],
      ["559 m", "detailed", true],
      ["300 m", "detailed", true],
      ["600 m", "analytic", true],
      ["1100 m", "no update", true],
      ["1150 m", "no update", true],
      ["1200 m", "no update", false],
    ],
  );
  const pair = await Promise.all((await panel.locator(".visit").all()).map(figures));
  assert.deepEqual([pair[0].ls, pair[1].ls], [`${visits[2][3]} B`, `${visits[5][3]} B`]);
  assert.match(await panel.textContent(), /The [1-9][\d,]* bytes of bands are identical/);
}

async function budget(panel, { record }) {
  const marks = (shape) => panel.locator(`.chart ${shape}`).count();
  assert.deepEqual([await marks("circle"), await marks("rect")], [3 * 14, 0]);
  await panel.getByLabel("Worker", { exact: true }).selectOption("4");
  await press(panel, "Sweep the 13");
  assert.match(
    await panel.getByText(/^Finished/).textContent(),
    /^Finished 13 of 13 in [\d.]+ s. Disagreeing with the record: 0.$/,
  );
  const expected = record.presets.slice(0, 13).map(({ capacity, workers }) => {
    const { evict, fallbacks, noUpdate } = workers[4];
    return [`Worker 4, ${capacity / 1024} KiB`, ...[evict, fallbacks, noUpdate].map(count)];
  });
  const log = (await rows(panel.locator(".log"))).reverse();
  assert.deepEqual(
    log.map((row) => row.slice(0, 4)),
    expected,
  );

  await panel.getByLabel("Preset", { exact: true }).selectOption("256 KiB");
  await press(panel, "Run");
  await panel.getByText(/^Finished 1 of 1 /).waitFor();
  assert.equal(await marks("rect.agrees"), 3 * 14);

  // Cancel is pressed inside the page, as the third run begins, so that no speed can outrun it.
  await panel.evaluate((section) => {
    const cancel = [...section.querySelectorAll("button")].at(-1);
    let inits = 0;
    globalThis.tamper = ({ type }) => type === "ready" && ++inits === 3 && cancel.click();
  });
  await press(panel, "Sweep the 13");
  await panel.getByText(/^Stopped after 2 of 13 /).waitFor();
  assert.equal(await marks("rect"), 3 * 16);
}

async function height(panel) {
  for (const [floors, Requested, Retained, Lighting] of [
    [78, "259,853 B", "259,853 B", "detailed"],
    [79, "263,165 B", "965 B", "analytic"],
    [80, "266,477 B", "965 B", "analytic"],
  ]) {
    await panel.getByLabel("Floors", { exact: true }).fill(`${floors}`);
    await panel.getByText(`${floors} × 3.1 m`).waitFor();
    assert.deepEqual(await figures(panel), { Requested, Retained, Lighting });
  }
}

async function arena(panel, { page, record }) {
  const act = async (name) => {
    await press(panel, name);
    await panel.locator(".panel:not([aria-busy])").waitFor();
  };
  assert.match(await panel.locator(".events").textContent(), /refused.*evicted.*moved.*admitted/);
  assert.ok((await panel.locator(".freed").count()) > 0);

  // The other instruments have had the worker since this one began, so it must catch up.
  await act("Next change");
  const mismatches = await page.evaluate(() => {
    const bytes = new Uint8Array(workers[0].replies.at(-1).observed.bytes);
    const canvas = document.querySelectorAll("#arena canvas")[1];
    const { data } = canvas.getContext("2d").getImageData(0, 0, 1024, 64);
    const shown = (at) => (data[4 * ((at % 64) * 1024 + (at >> 6)) + 3] - 40) / (215 / 255);
    return [bytes.length, bytes.filter((byte, at) => Math.abs(shown(at) - byte) > 1).length];
  });
  assert.deepEqual(mismatches, [65_536, 0]);

  await panel.getByLabel("Capacity", { exact: true }).selectOption("112 KiB");
  await panel.locator(".panel:not([aria-busy])").waitFor();
  await press(page.locator("#budget"), "Run");
  await page.getByText(/^Finished 1 of 1 /).waitFor();
  while (!(await panel.getByText("The path has ended").isVisible())) await act("Next eviction");
  const { ls, evict } = record.presets[8].workers[0];
  const last = await figures(panel);
  assert.deepEqual([last.ls, last.Evictions], [`${count(ls)} B`, count(evict)]);

  await act("Restart");
  assert.equal(await panel.locator(".events").textContent(), "admitted metadata, 1,755 B");
  await press(panel, "Play");
  await panel.getByText(/the table of chunk/).waitFor();
}

for (const { name, flags, tag, skip } of cities) {
  test(`the instruments on ${name}`, { skip }, async (t) => {
    const address = await serve(flags);
    const record = await (await fetch(`${address}data/record.json`)).json();
    const page = await open(t, browser, address);
    await page.getByText("No picture: this browser has no WebGL2.").waitFor();

    for (const check of [ownership, admission, distance, budget, height, arena]) {
      const panel = page.locator(`#${check.name}`);
      await t.test(check.name, async () => {
        const authored = [admission, distance, height].includes(check);
        assert.match(
          await panel.locator(".tag").first().textContent(),
          authored ? /Authored/ : tag,
        );
        assert.match(await panel.locator(".limit").textContent(), /It does not show/);
        await check(panel, { page, record });
      });
    }
    assert.equal(await page.locator(".notice").count(), 0);
    const names = await page.evaluate(() => workers.map((worker) => worker.name));
    assert.deepEqual(names, ["instruments", ...[0, 1, 2, 3, 4, 5].map((id) => `worker ${id}`)]);
  });
}
