// The six instruments, in a browser without WebGL.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { count, launch, open } from "./support/browser.js";
import { cities, recordOf, serve } from "./support/command.js";

const browser = await launch({ webgl: false });
after(() => browser.close());

const number = (text) => Number(text.replace(/\D/g, ""));
const sum = (values) => values.reduce((a, b) => a + b);
const idle = ({ page, selector }) => page.waitForSelector(`${selector} .panel:not([aria-busy])`);

async function ownership(panel, record) {
  await panel.set("Worker", "4");
  await panel.set("Chunk", "10");
  const { id, buildings, ...parts } = record.city.invoices[10];
  const lines = Object.fromEntries(await panel.rows());
  assert.equal(lines.Windows, count(parts.windowBytes));
  assert.equal(lines.Total, count(sum(Object.values(parts))));
  assert.deepEqual(await panel.figures(), {
    "Chunks owned": "39",
    "Worker’s metadata": "1,755 B",
    "Fully expanded": `${count(record.workers[4].upperBound)} B`,
  });
  assert.deepEqual(await panel.in(".chosen text").texts(), Array(39).fill("4"));

  await panel.page.click("#ownership .owner-5 > g:nth-child(2)");
  assert.match(await panel.in("caption").text(), /^Chunk 11:/);
  assert.equal((await panel.figures())["Chunks owned"], "38");
}

async function admission(panel) {
  for (const ls of ["210 B", "330 B", "34,962 B", "34,842 B"]) {
    await panel.press("Next step");
    assert.equal((await panel.figures())["Held, ls"], ls);
  }
  assert.equal((await panel.figures()).Evictions, "1");
  assert.deepEqual(await panel.rows(), [["B", "table and detail", "4", "34,752"]]);
  assert.match(await panel.text(), /90 \+ 34,752 = 34,842 B, which equals ls/);
}

async function distance(panel) {
  const visits = await panel.rows();
  assert.deepEqual(
    visits.map(([camera, mode, retained]) => [camera, mode.slice(2), /detail/.test(retained)]),
    [
      ["1200 m", "too far", false],
      ["1100 m", "too far", false],
      ["600 m", "analytic", false],
      ["559 m", "detailed", true],
      ["300 m", "detailed", true],
      ["600 m", "analytic", true],
      ["1100 m", "too far", true],
      ["1150 m", "too far", true],
      ["1200 m", "too far", false],
    ],
  );
  const [inward, , outward] = await panel.in(".visit dd").texts();
  assert.deepEqual([inward, outward], [`${visits[2][3]} B`, `${visits[5][3]} B`]);
  assert.match(await panel.text(), /The [1-9][\d,]* bytes of bands are identical/);
}

async function budget(panel, record) {
  const marks = (shape) => panel.in(`.chart ${shape}`).count();
  const status = panel.in("[role=status]");
  assert.deepEqual([await marks("circle"), await marks("rect")], [3 * 14, 0]);
  await panel.set("Worker", "4");
  await panel.press("Run all up to 192 KiB");
  assert.match(
    await status.says(/finished/),
    /^Worker 4 finished 13 of 13 in [\d.]+ s. Disagreeing with the record: 0.$/,
  );
  const expected = record.presets.slice(0, 13).map(({ capacity, workers }) => {
    const { evict, fallbacks, noUpdate } = workers[4];
    return [`Worker 4, ${capacity / 1024} KiB`, ...[evict, fallbacks, noUpdate].map(count)];
  });
  const log = (await panel.in(".log").rows()).reverse();
  assert.deepEqual(
    log.map((row) => row.slice(0, 4)),
    expected,
  );

  await panel.set("Preset", "256 KiB");
  await panel.press("Run");
  await status.says(/finished 1 of 1 /);
  assert.equal(await marks("rect.agrees"), 3 * 14);

  // Cancel is pressed inside the page, as the third run begins, so that no speed can outrun it.
  await (await panel.control("Cancel")).evaluate((cancel) => {
    let inits = 0;
    globalThis.tamper = ({ type }, name) =>
      name === "budget" && type === "ready" && ++inits === 3 && cancel.click();
  });
  await panel.press("Run all up to 192 KiB");
  await status.says(/^Worker 4 stopped after 2 of 13 /);
  assert.equal(await marks("rect"), 3 * 16);
  await panel.set("Worker", "1");
  assert.equal(await status.text(), "Worker 1 has had 0 runs here.");

  // Likewise, the reader turns to another worker as this one's run begins.
  await (await panel.control("Worker")).evaluate((field) => {
    globalThis.tamper = (_, name) => {
      if (name !== "budget") return;
      delete globalThis.tamper;
      field.value = "5";
      field.dispatchEvent(new Event("change"));
    };
  });
  await panel.press("Run");
  await panel.in(".log tbody").says(/^Worker 1, 256 KiB/);
  assert.deepEqual(
    [await status.text(), await panel.in("h3").text(), await marks("rect")],
    ["Worker 5 has had 0 runs here.", "Worker 5, at each capacity", 0],
  );
}

async function height(panel) {
  for (const [floors, Requested, Retained, Lighting] of [
    [1, "4,829 B", "4,829 B", "detailed"],
    [78, "259,853 B", "259,853 B", "detailed"],
    [80, "266,477 B", "965 B", "analytic"],
    [79, "263,165 B", "965 B", "analytic"],
  ]) {
    await panel.set("Floors", floors);
    await idle(panel);
    assert.deepEqual(await panel.figures(), { Requested, Retained, Lighting });
    const totals = (await panel.rows()).at(-1).slice(2);
    assert.deepEqual(totals.map(number), [Requested, Retained].map(number));
  }
  assert.deepEqual((await panel.rows()).slice(0, -1), [
    ["Metadata", "1 chunk", "45", "45"],
    ["Table", "46 × 20\u00a0B", "920", "920"],
    ["Dimensions", "46 × 8\u00a0B", "368", "0"],
    ["Bands", "46 × 4\u00a0B", "184", "0"],
    ["Windows", "46 × 79 floors × 72 columns", "261,648", "0"],
  ]);
}

async function arena(panel, record) {
  const status = panel.in("[role=status]");
  const act = async (name) => {
    await panel.press(name);
    await idle(panel);
    return status.text();
  };
  const choose = async (capacity) => {
    await panel.set("Capacity", capacity);
    await idle(panel);
  };
  assert.match(await panel.in(".events").text(), /refused.*evicted.*moved.*admitted/);
  assert.ok((await panel.in(".strip .freed").count()) > 0);

  const { blocks, ls, wrongDots } = await panel.page.evaluate(() => {
    const { ls, observed } = workers.arena.replies.at(-1);
    const canvas = document.querySelectorAll("#arena canvas")[1];
    const { data } = canvas.getContext("2d").getImageData(0, 0, 1024, 64);
    const shown = (at) => (data[4 * ((at % 64) * 1024 + (at >> 6)) + 3] - 40) / (215 / 255);
    const wrong = new Uint8Array(observed.bytes).filter(
      (byte, at) => Math.abs(shown(at) - byte) > 1,
    );
    return { blocks: observed.blocks, ls, wrongDots: wrong.length };
  });
  assert.equal(wrongDots, 0);
  const events = await panel.in(".events li").count();
  assert.match(await panel.text(), RegExp(`The command’s ${events} events`));
  const isCutOff = (list) => list.scrollHeight > list.clientHeight;
  for (const list of [".events", ".block-list"]) {
    assert.equal(await panel.page.$eval(`#arena ${list}`, isCutOff), false, list);
  }
  const listed = (await panel.in(".block-list li").texts()).map((text) =>
    number(text.split(", ")[1]),
  );
  assert.deepEqual([listed.length, sum(listed)], [blocks.length, ls]);
  const labels = (await panel.in(".strip b").texts()).slice(-blocks.length);
  assert.ok(blocks.every(({ bytes }, index) => labels[index].endsWith(count(bytes))));
  const terms = (await panel.in(".conclusion").text()).match(
    /^(\S+) of metadata \+ (\S+) in \d+ tables \+ (\S+) in \d+ detail blocks = (\S+) B, which equals ls/,
  );
  assert.deepEqual([sum(terms.slice(1, 4).map(number)), number(terms[4])], [ls, ls]);
  assert.match(
    await panel.in(".strips .legend").text(),
    /metadata.*table.*detail.*free.*freed.*admitted.*slid/,
  );

  await choose("256 KiB");
  const roomiest = record.presets.findLast(({ workers }) => workers[0].evict > 0);
  const offer = `Try ${roomiest.capacity / 1024} KiB`;
  const start = await panel.figures();
  assert.equal(
    await act("Next eviction"),
    `Worker 0 evicts nothing at 256 KiB on this path. ${offer}`,
  );
  assert.deepEqual([start["Held, ls"], await panel.figures()], ["1,755 B", start]);

  let evictions = 0;
  for (let said = await act(offer); !/nothing more/.test(said); said = await act("Next eviction")) {
    evictions += await panel.in(".events .evicted").count();
    assert.match(said, /It evicted \d+ chunk/);
    assert.equal((await panel.figures()).Evictions, count(evictions));
  }
  assert.equal(evictions, roomiest.workers[0].evict);
  while (!/path has ended/.test(await act("Next change")));
  assert.equal(number((await panel.figures())["Held, ls"]), roomiest.workers[0].ls);

  await act("Restart");
  assert.equal(await panel.in(".events").text(), "admitted metadata, 1,755 B");
  const lastWritten = await panel.page.$$eval("#arena canvas", (all) => {
    const { width, height } = all.at(-1);
    const { data } = all.at(-1).getContext("2d").getImageData(0, 0, width, height);
    const isWritten = (at) => data[4 * ((at % height) * width + Math.floor(at / height)) + 3] > 40;
    return Array.from({ length: width * height }, (_, at) => at).findLast(isWritten);
  });
  assert.ok(lastWritten > 1700 && lastWritten < 1755, `init seems to write byte ${lastWritten}`);

  await panel.press("Play");
  await status.says(/the table of chunk/);
  await panel.press("Next eviction");
  await status.says(/It evicted/);
  assert.equal(await panel.in("[aria-pressed=true]").count(), 0);
}

for (const { name, flags, tag, skip } of cities) {
  test(`the instruments on ${name}`, { skip }, async (t) => {
    const address = await serve(flags);
    const record = await recordOf(address);
    const lab = await open(t, browser, address);
    await lab.in("[data-slot=picture]").says(/No picture: this browser has no WebGL2/);

    for (const check of [ownership, admission, distance, budget, height, arena]) {
      const panel = lab.in(`#${check.name}`);
      await t.test(check.name, async () => {
        const authored = [admission, distance, height].includes(check);
        assert.match(await panel.in(".tag").text(), authored ? /Authored/ : tag);
        assert.match(await panel.in(".limit").text(), /It does not show/);
        await check(panel, record);
      });
    }
    assert.equal(await lab.in(".notice").count(), 0);
  });
}

test("Height and Arena answer while Budget runs, and readings that wait are marked", async (t) => {
  const lab = await open(t, browser, await serve());
  /** From now on, this worker is sent nothing. */
  const stall = (name) =>
    lab.page.evaluate((name) => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (...message) {
        if (this.log !== workers[name]) postMessage.apply(this, message);
      };
    }, name);

  await stall("budget");
  await lab.press("Run");
  await lab.set("Floors", 10);
  await lab.in("#height").says(/46 × 10 floors/);
  await lab.press("Restart");
  await lab.in("#arena").says(/Loading: init/);
  assert.equal(await lab.in("#budget [role=status]").text(), "Running worker 0 at 64 KiB…");

  await stall("fixtures");
  await lab.set("Floors", 20);
  await lab.page.waitForFunction(
    () => getComputedStyle(document.querySelector("#height .readings")).opacity < 1,
  );
});
