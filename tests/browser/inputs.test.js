// What the page does with data that is damaged, old or unusual.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, open, settled } from "./support/browser.js";
import { cellcity, SAMPLES, scratch, serve, serveFolder, written } from "./support/command.js";

const browser = await launch({ webgl: true });
after(() => browser.close());

const SMALL = { width: 400, height: 600 };
const HUT = written("hut.csv", "x,z,height,radius\n10,20,9,6\n");

function exported(flags) {
  const site = scratch("site");
  cellcity(["lab", "--export", site, ...flags]);
  return site;
}

const hutSite = exported(["--city", HUT, "--workers=1"]);

/** Lets `damage` edit one file of an export, and opens it from a folder of another server. */
async function openDamaged(t, file, damage) {
  const site = scratch("site");
  cpSync(hutSite, site, { recursive: true });
  writeFileSync(`${site}/${file}`, damage(readFileSync(`${site}/${file}`)));
  return open(t, browser, await serveFolder(site), SMALL);
}

function editedRecord(edit, flags = []) {
  const path = scratch("record.json");
  cellcity(["record", "-o", path, ...flags]);
  const record = JSON.parse(readFileSync(path, "utf8"));
  edit(record);
  writeFileSync(path, JSON.stringify(record));
  return path;
}

async function assertHasPicture(lab) {
  await settled(lab);
  assert.equal(await lab.in("[data-slot=picture]").text(), "");
  assert.match(await lab.in("[data-slot=view]").text(), /^[1-9]\d* of \d+ chunks in view/);
}

test("an export works from any folder", async (t) => {
  const lab = await open(t, browser, await serveFolder(hutSite), SMALL);
  await assertHasPicture(lab);
  assert.equal(await lab.in(".notice").count(), 0);
  assert.match((await lab.in("footer").figures())["Source label"], /^\w{64}, as recorded$/);
  // This server does not isolate the page, so the browser's clock is coarse.
  assert.match((await lab.in(".workers li").figures()).batch, /^(< 1|[1-9]\d*) ms$/);
  assert.doesNotMatch(await lab.in(".caption").text(), /smaller|squares|Recorded path/);
});

test("a missing script is named, and HTTP is advised only to a page that is a file", async (t) => {
  const site = exported(["--city", HUT, "--workers=1"]);
  rmSync(`${site}/observatory/cards.js`);
  const served = await open(t, browser, await serveFolder(site), SMALL);
  assert.match(
    await served.in("#loading").text(),
    /Cannot load .*observatory.cards.js: HTTP 404.$/,
  );

  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(`file://${site}/index.html`);
  assert.match(await page.$eval("#loading", (e) => e.textContent), /Serve the folder over HTTP/);
});

for (const flag of ["--city=cities/folder-v1", "--record=record/record-v1.json"]) {
  test(`version 1 opens: ${flag}`, async (t) => {
    const address = await serve([flag.replace("=", `=${SAMPLES}`)]);
    await assertHasPicture(await open(t, browser, address, SMALL));
  });
}

test("a tampered binary is refused before any worker sees it", async (t) => {
  const lab = await openDamaged(t, "data/city.bin", (bytes) => bytes.with(8, bytes[8] ^ 1));
  assert.match(
    await lab.in("#notices").text(),
    /compact binary is not the one.*SHA-256 is \w{64}, but the record’s is \w{64}/,
  );
  assert.equal((await lab.in("main").box()).height, 0);
  const chunks = await lab.page.evaluate(() =>
    Object.values(workers).flatMap(({ sent }) => sent.map(({ chunks }) => chunks)),
  );
  assert.deepEqual(chunks, [[]]);
});

const RING_COUNT_AT = 4 + 64 + 64 + 4;
const withEndlessRings = (bytes) => bytes.fill(255, RING_COUNT_AT, RING_COUNT_AT + 4);
function rehashed(bytes) {
  bytes.write(createHash("sha256").update(bytes.subarray(68)).digest("hex"), 4);
  return bytes;
}

for (const [reason, damage] of [
  ["is cut short", (bytes) => bytes.subarray(0, 41)],
  ["is not of version 1", (bytes) => bytes.fill(7, 0, 4)],
  ["is damaged: its SHA-256", withEndlessRings],
  ["is damaged: a count reaches past its end", (bytes) => rehashed(withEndlessRings(bytes))],
  ["belongs to another city", () => readFileSync(`${exported([])}/data/footprints.bin`)],
]) {
  test(`footprints are refused if the file ${reason}`, async (t) => {
    const lab = await openDamaged(t, "data/footprints.bin", damage);
    await settled(lab);
    assert.match(await lab.in("[data-slot=picture]").text(), RegExp(`footprints.bin ${reason}`));
    assert.match(await lab.in("[data-slot=view]").text(), /^1 of 1 chunks/);
  });
}

test("a truncated record is reported", async (t) => {
  const lab = await openDamaged(t, "data/record.json", (bytes) => bytes.subarray(0, 1000));
  assert.match(await lab.in("#notices").text(), /data\/record.json is damaged/);
});

test("a worker that cannot load says so, even before its first command", async (t) => {
  const lab = await openDamaged(t, "worker/cellcity.wasm", (bytes) => bytes.subarray(0, 1000));
  assert.match(await lab.in("#notices").text(), /The worker cannot run/);
  const failure = await lab.page.evaluate(
    () =>
      new Promise((resolve) => {
        new Worker("worker/worker.js").onerror = (event) => {
          event.preventDefault();
          resolve(event.message);
        };
      }),
  );
  assert.match(failure, /WebAssembly/);
});

test("an old record opens with a notice, and what disagrees with it is said", async (t) => {
  const oldLabel = "0123456789abcdef".repeat(4);
  let evictions;
  const edit = (record) => {
    record.sourceLabel = oldLabel;
    evictions = record.presets[5].workers[0].evict;
    record.presets[5].workers[0].evict = 1;
    record.presets[13].workers[0].evict = 1;
  };
  const lab = await open(
    t,
    browser,
    await serve(["--record", editedRecord(edit, ["--worker=2"])]),
    SMALL,
  );
  const notices = lab.in("#notices");
  assert.match(await notices.text(), RegExp(`label is ${oldLabel}, but this worker’s is \\w{64}`));
  await notices.press("Dismiss");
  assert.equal(await notices.text(), "");

  const budget = lab.in("#budget");
  await budget.press("Run");
  await budget.says(/Disagreeing with the record: 1/);
  await budget.set("Preset", "128 KiB");
  await budget.press("Run");
  await budget.says(/Disagreeing with the record: 0/);
  const verdicts = (await budget.in(".log").rows()).map((row) => row.at(-1));
  assert.deepEqual(verdicts, ["agrees", `≠ evict is ${evictions}, not 1`]);
  assert.equal(await budget.in("rect.disagrees").count(), 3);

  // Arena searches the whole path for the eviction that the record promises, and then goes back.
  const arena = lab.in("#arena");
  await arena.set("Capacity", "256 KiB");
  await arena.says(/Worker 2 evicts nothing at 256 KiB/);
  await arena.press("Next change");
  await arena.says(/Loading: the table of chunk 2\./);
  await arena.press("Next eviction");
  await arena.says(/evicts nothing/);
  await arena.press("Next change");
  await arena.says(/Loading: the table of chunk 8\./);
});

test("one small building, with markup for a name and a credit", async (t) => {
  const markup = "<img src=x><b>Tom & Jerry</b>";
  const edit = (record) => {
    Object.assign(record.city, { label: markup, credit: markup });
    record.trace = markup;
  };
  const lab = await open(
    t,
    browser,
    await serve(["--record", editedRecord(edit, ["--city", HUT])]),
    SMALL,
  );
  await assertHasPicture(lab);
  const about = await lab.in("footer").figures();
  assert.deepEqual([about.City, about.Credit], [markup, markup]);
  assert.ok((await lab.in("[data-slot=city]").text()).endsWith(markup));
  assert.match(await lab.in(".caption").text(), /squares, because a record holds no footprints/);
  assert.equal(await lab.in(":is(img, .notice)").count(), 0);
  assert.match(await lab.in("#arena").text(), /evicts nothing.*Nor does it at any other preset/);
  await lab.in("#ownership").set("Worker", "3");
  await lab.in("#ownership").says(/This worker owns no chunk/);
});

test("with --workers 1, a preset that is too small for the metadata is a result like any other", async (t) => {
  const lab = await open(t, browser, await serve(["--workers=1"]), SMALL);
  await settled(lab);
  assert.equal(await lab.in("h1").text(), "One worker lights a city");
  assert.equal(await lab.in(".workers li").count(), 1);
  assert.deepEqual(await lab.in(".capacities [aria-disabled=true]").texts(), ["8 KiB"]);

  const [budget, arena] = [lab.in("#budget"), lab.in("#arena")];
  await budget.set("Preset", "8 KiB");
  await budget.press("Run");
  await budget.says(/Disagreeing with the record: 0/);
  assert.equal((await budget.in(".log").rows())[0][1], "too small for the metadata");
  await arena.set("Capacity", "8 KiB");
  await arena.says(/rejects init.*10485 bytes of metadata/);
  await arena.set("Capacity", "64 KiB");
  assert.doesNotMatch(await arena.says(/It evicted/), /rejects/);
});

test("a city with more chunks than a worker has slots gets advice", async (t) => {
  const rows = Array.from(
    { length: 6000 },
    (_, n) => `${128 * (n % 80)},${128 * ((n / 80) | 0)},9,6`,
  );
  const city = written("wide.csv", `x,z,height,radius\n${rows.join("\n")}\n`);
  const lab = await open(t, browser, await serve(["--city", city, "--workers=1", "--trace=still"]));
  await lab.in("[data-slot=advice]").says(/cannot hold this city.*Use more --workers/);
  assert.equal(await lab.in(".capacities [aria-disabled=true]").count(), 5);
});
