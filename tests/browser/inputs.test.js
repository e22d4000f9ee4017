// What the page does with data that is damaged, old or unusual.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { figures, launch, open, press, rows, settled } from "./support/browser.js";
import { cellcity, scratch, serve } from "./support/command.js";

const browser = await launch({ webgl: true });
after(() => browser.close());

const EXPORT_ADDRESS = "http://localhost/some/folder/";

/** Exports the lab, lets `damage` edit one file, and opens it from a folder of another server. */
function openExport(t, file, damage) {
  const site = scratch("site");
  cellcity(["lab", "--export", site]);
  if (file) writeFileSync(`${site}/${file}`, damage(readFileSync(`${site}/${file}`)));
  const prepare = (page) =>
    page.context().route("**", (route) => {
      const path = route.request().url().slice(EXPORT_ADDRESS.length) || "index.html";
      return route.fulfill({ path: `${site}/${path}` });
    });
  return open(t, browser, EXPORT_ADDRESS, { prepare });
}

function editedRecord(edit, flags = []) {
  const path = scratch("record.json");
  cellcity(["record", "-o", path, ...flags]);
  const record = JSON.parse(readFileSync(path, "utf8"));
  edit(record);
  writeFileSync(path, JSON.stringify(record));
  return path;
}

test("an export works from any folder", async (t) => {
  const page = await openExport(t);
  await settled(page);
  assert.equal(await page.locator(".notice").count(), 0);
  assert.match((await figures(page.locator("footer")))["Source label"], /^\w{64}, as recorded$/);
});

test("a tampered binary is refused before any worker sees it", async (t) => {
  const page = await openExport(t, "data/city.bin", (bytes) => bytes.with(8, bytes[8] ^ 1));
  assert.match(
    await page.getByRole("alert").textContent(),
    /compact binary is not the one.*SHA-256 is \w{64}, but the record’s is \w{64}/,
  );
  assert.ok(await page.locator("main").isHidden());
  const sent = await page.evaluate(() => workers.flatMap((worker) => worker.sent));
  assert.deepEqual(
    sent.map(({ chunks }) => chunks),
    [[]],
  );
});

for (const [file, message] of [
  ["worker/cellcity.wasm", /The worker cannot run/],
  ["data/record.json", /data\/record.json is damaged/],
]) {
  test(`a truncated ${file} is reported`, async (t) => {
    const page = await openExport(t, file, (bytes) => bytes.subarray(0, 1000));
    assert.match(await page.getByRole("alert").textContent(), message);
  });
}

test("a worker that cannot load says so before its first command", async (t) => {
  const page = await openExport(t, "worker/cellcity.wasm", (bytes) => bytes.subarray(0, 1000));
  await page.evaluate(() => {
    new Worker("worker/worker.js").onerror = (event) => {
      event.preventDefault();
      globalThis.failure = event.message;
    };
  });
  const failure = await page.waitForFunction(() => globalThis.failure);
  assert.match(await failure.jsonValue(), /WebAssembly/);
});

test("an old record opens with a notice, and a run that disagrees stays in view", async (t) => {
  const oldLabel = "0123456789abcdef".repeat(4);
  let evictions;
  const edit = (record) => {
    record.sourceLabel = oldLabel;
    evictions = record.presets[5].workers[0].evict;
    record.presets[5].workers[0].evict = 1;
  };
  const record = editedRecord(edit, ["--worker=2"]);
  const page = await open(t, browser, await serve(["--record", record]));
  const notice = await page.getByRole("alert").textContent();
  assert.match(notice, RegExp(`source label is ${oldLabel}, but this worker’s is \\w{64}`));

  const panel = page.locator("#budget");
  await press(panel, "Run");
  await panel.getByText("Disagreeing with the record: 1").waitFor();
  await panel.getByLabel("Preset", { exact: true }).selectOption("128 KiB");
  await press(panel, "Run");
  await panel.getByText("Disagreeing with the record: 0").waitFor();
  const verdicts = (await rows(panel.locator(".log"))).map((row) => row.at(-1));
  assert.deepEqual(verdicts, ["agrees", `≠ evict is ${evictions}, not 1`]);
  assert.equal(await panel.locator("rect.disagrees").count(), 3);
});

test("one small building, with markup for a name and a credit", async (t) => {
  const markup = "<img src=x><b>Tom & Jerry</b>";
  const city = scratch("hut.csv");
  writeFileSync(city, "x,z,height,radius\n10,20,9,6\n");
  const edit = (record) => {
    Object.assign(record.city, { label: markup, credit: markup });
    record.trace = markup;
  };
  const address = await serve(["--record", editedRecord(edit, ["--city", city])]);
  const page = await open(t, browser, address);
  await settled(page);
  const about = await figures(page.locator("footer"));
  assert.deepEqual([about.City, about.Credit], [markup, markup]);
  assert.ok((await page.locator("[data-slot=city]").textContent()).endsWith(markup));
  assert.equal(await page.locator("img, .notice").count(), 0);
  await page.getByText("1 of 1 chunks in view").waitFor();
  await page.locator("#ownership").getByLabel("Worker", { exact: true }).selectOption("3");
  await page.getByText("This worker owns no chunk.").waitFor();
});

test("a preset that is too small for the metadata is a result like any other", async (t) => {
  const record = editedRecord(() => {}, ["--workers=1"]);
  const page = await open(t, browser, await serve(["--record", record]));
  const panel = page.locator("#budget");
  await panel.getByLabel("Preset", { exact: true }).selectOption("8 KiB");
  await press(panel, "Run");
  await panel.getByText("Disagreeing with the record: 0").waitFor();
  assert.equal((await rows(panel.locator(".log")))[0][1], "too small for the metadata");
  await page.getByLabel("Capacity", { exact: true }).selectOption("8 KiB");
  await page.getByText(/rejects init.*10485 bytes of metadata/).waitFor();
});
