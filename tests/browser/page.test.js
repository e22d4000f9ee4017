// The page as a whole: keyboard, links, phone, motion and sound.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { lastView, launch, open, settled } from "./support/browser.js";
import { serve, written } from "./support/command.js";

const [browser, address] = await Promise.all([launch({ webgl: false }), serve()]);
after(() => browser.close());

test("the Tab key reaches every control, and keys work them", async (t) => {
  const lab = await open(t, browser, address);
  const { page } = lab;
  await settled(lab);
  const unreached = await page.evaluateHandle(() => {
    const all = document.querySelectorAll("a, button, input, select, summary, .stage canvas");
    const left = new Set([...all].filter((control) => control.checkVisibility()));
    addEventListener("focusin", ({ target }) => left.delete(target));
    return left;
  });
  const controls = await unreached.evaluate((left) => left.size);
  assert.ok(controls > 30);
  // Past the last control, Firefox gives the keyboard to its own toolbar.
  const isDone = () => unreached.evaluate((left) => left.size === 0);
  for (let stop = 0; stop < controls + 5 && !(await isDone()); stop++) {
    await page.keyboard.press("Tab");
  }
  assert.deepEqual(await unreached.evaluate((left) => [...left].map((c) => c.outerHTML)), []);

  await (await lab.control("Next step")).press("Enter");
  await page.keyboard.press(" ");
  assert.equal((await lab.in("#admission").figures())["Held, ls"], "330 B");
  await (await lab.control("Floors")).press("ArrowRight");
  await lab.in("#height").says(/1,021 B more than/);
});

test("a link lands on its instrument, and a reload where it began", async (t) => {
  const lab = await open(t, browser, `${address}#arena`);
  const top = async (id) => (await lab.in(id).box()).top;
  const reload = async () => {
    await lab.page.reload();
    await lab.page.waitForSelector("body[data-state]");
  };
  assert.equal(await top("#arena"), 0);
  await reload();
  assert.equal(await top("#arena"), 0);
  await lab.page.$eval("#distance", (section) => scrollTo(0, section.offsetTop + 120));
  await reload();
  assert.equal(await top("#distance"), -120);
});

test("Back and Forward return to where the reader was, after a reload too", async (t) => {
  const lab = await open(t, browser, address);
  const { page } = lab;
  const travel = async (steps, id) => {
    await page.evaluate((steps) => history.go(steps), steps);
    await arrival(id);
  };
  const arrival = (id) =>
    page.waitForFunction(
      (id) => (id ? Math.abs(document.querySelector(id).getBoundingClientRect().top) : scrollY) < 1,
      {},
      id,
    );
  await page.click("nav [href='#budget']");
  await arrival("#budget");
  await travel(-1);
  await travel(1, "#budget");
  await page.reload();
  await page.waitForSelector("body[data-state]");
  await arrival("#budget");
  await travel(-1);
});

test("the observatory explains its terms, and ls is never set upright", async (t) => {
  const lab = await open(t, browser, address);
  await settled(lab);
  const text = (await lab.in("#observatory").text()).replace(/\s+/g, " ");
  for (const meaning of [
    /ls, for “local store”, is the bytes that a worker says it holds/,
    /Evicted: dropped for room/,
    /Fallback: its windows can never fit/,
    /No-update: near and in view, but not held/,
    /built within 560 m, and released beyond 1,150 m/,
    /estimated from that, out to 1,050 m/,
  ]) {
    assert.match(text, meaning);
  }
  const styles = await lab.page.$$eval("main *", (all) =>
    all
      .filter(({ childNodes }) => [...childNodes].some(({ data }) => /\bls\b/.test(data)))
      .map((element) => getComputedStyle(element).fontStyle),
  );
  assert.deepEqual(new Set(styles), new Set(["italic"]));
});

test("the tour runs by itself, unless motion is to be reduced", async (t) => {
  const lab = await open(t, browser, address);
  await settled(lab);
  const still = await lastView(lab);
  await settled(lab);
  assert.deepEqual(await lastView(lab), { ...still, time: 0 });

  // The browser's preference is fixed at its launch, so this page is told that no query matches.
  const script = () => {
    globalThis.matchMedia = () => new EventTarget();
  };
  const moving = await open(t, browser, address, { script });
  await moving.page.waitForFunction(() => pool[0].sent.some(({ time }) => time > 0.2));
  assert.notDeepEqual((await lastView(moving)).place, still.place);
});

test("at any width nothing spills, no text lies on the lights, and the links keep to one row", async (t) => {
  const name = `${"The_Buildings_of_the_Upper_and_the_Lower_Town_".repeat(5)}.csv`;
  const town = written(name, "x,z,height,radius\n10,20,9,6\n");
  for (const site of [address, await serve(["--city", town])]) {
    const lab = await open(t, browser, site);
    await lab.press("Run");
    await lab.in("#budget").says(/finished/);
    for (const width of [320, 390, 700, 960, 1400]) {
      await lab.page.setViewport({ width, height: 600 });
      await lab.page.evaluate(() => scrollTo(0, 0));
      await settled(lab);
      const boxes =
        "html, nav, .panel, .workers li, .controls, .key, #height .scroll, .log .scroll";
      const spilt = await lab.page.$$eval(boxes, (all) =>
        all
          .filter((box) => box.scrollWidth > box.clientWidth)
          .map((box) => box.outerHTML.slice(0, 40)),
      );
      assert.deepEqual(spilt, [], `at ${width} pixels`);
      const rows = await lab.page.$$eval("nav a", (all) => all.map((link) => link.offsetTop));
      assert.equal(new Set(rows).size, 1);

      const parts = [".bar", ".caption", ".stage", "[data-slot=city]", ".key ul", ".reading-key"];
      const [bar, caption, stage, city, legend, belowLegend] = await Promise.all(
        parts.map((part) => lab.in(part).box()),
      );
      assert.ok(legend.bottom <= belowLegend.top, `at ${width} pixels`);
      assert.ok(bar.bottom <= stage.top && city.height < 25, `at ${width} pixels`);
      assert.ok(caption.bottom <= stage.top, `at ${width} pixels`);
    }
  }
});

test("sound is off until asked for, and then ticks sparingly, for evictions alone", async (t) => {
  const script = () => {
    Object.assign(globalThis, { contexts: 0, ticks: [] });
    globalThis.AudioContext = class extends AudioContext {
      number = globalThis.contexts++;
    };
    OscillatorNode.prototype.start = () => globalThis.ticks.push(performance.now());
    OscillatorNode.prototype.stop = () => {};
  };
  const lab = await open(t, browser, address, { script });
  const panel = lab.in("#budget");
  await settled(lab);
  let runs = 0;
  const run = async (preset) => {
    await panel.set("Preset", preset);
    await panel.press("Run");
    await lab.page.waitForSelector(`.log tbody tr:nth-child(${++runs})`);
    return lab.page.evaluate(() => ticks);
  };
  const toggle = () => lab.page.$eval("#sound", (button) => button.click());

  assert.deepEqual([await run("32 KiB"), await lab.page.evaluate(() => contexts)], [[], 0]);
  await toggle();
  assert.deepEqual(await run("256 KiB"), []);
  const heard = await run("32 KiB");
  assert.ok(heard.length > 0);
  assert.ok(heard.slice(1).every((ms, index) => ms - heard[index] >= 250));
  await toggle();
  assert.deepEqual(await run("32 KiB"), heard);
});

test("an eviction that a table causes is heard with the next batch", async (t) => {
  const { page } = await open(t, browser, address);
  const heard = await page.evaluate(async () => {
    const [{ City }, { Session }] = await Promise.all(
      ["city", "session"].map((name) => import(`${location.origin}/page/${name}.js`)),
    );
    const city = await City.load();
    let ticks = 0;
    const { send } = new Session("listener", () => ticks++);
    const batch = { type: "jobs", frame: 0, time: 0, camX: 0, camZ: 0, jobs: [] };
    const counts = [];
    // The second round has the first one's count of evictions.
    for (let round = 0; round < 2; round++) {
      await send(city.init(0, 6, 8192));
      for (const id of city.ownedBy(0, 6)) await send(city.table(id));
      for (let again = 0; again < 2; again++) {
        await send({ ...batch, planes: new Float32Array(24) });
        counts.push(ticks);
      }
    }
    return counts;
  });
  assert.deepEqual(heard, [1, 1, 2, 2]);
});
