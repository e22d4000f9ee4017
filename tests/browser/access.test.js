// Keyboard, phone, motion and sound.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { figures, launch, open, press, settled } from "./support/browser.js";
import { serve } from "./support/command.js";

const [browser, address] = await Promise.all([launch({ webgl: false }), serve()]);
after(() => browser.close());

const lastView = (page) =>
  page.evaluate(() => {
    const { time, camX, camZ, planes } = workers[1].sent.findLast(({ type }) => type === "jobs");
    return { time, place: [camX, camZ], planes: [...planes] };
  });

test("the Tab key reaches every control, and keys work them", async (t) => {
  const page = await open(t, browser, address);
  await settled(page);
  const unreached = await page.evaluateHandle(() => {
    const all = document.querySelectorAll("a, button, input, select, summary, .stage canvas");
    const left = new Set([...all].filter((control) => control.checkVisibility()));
    addEventListener("focusin", ({ target }) => left.delete(target));
    return left;
  });
  const controls = await unreached.evaluate((left) => left.size);
  assert.ok(controls > 30);
  for (let stop = 0; stop < controls + 5; stop++) await page.keyboard.press("Tab");
  assert.deepEqual(await unreached.evaluate((left) => [...left].map((c) => c.outerHTML)), []);

  await page.getByRole("button", { name: "Next step" }).press("Enter");
  await page.keyboard.press("Space");
  assert.equal((await figures(page.locator("#admission"))).ls, "330 B");
  await page.getByLabel("Floors", { exact: true }).press("ArrowRight");
  await page.getByText("1,021 B too large").waitFor();
});

test("keys, a drag and buttons each move the free camera", async (t) => {
  const page = await open(t, browser, address);
  await settled(page);
  const drag = async () => {
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(340, 300);
    await page.mouse.up();
  };
  await press(page, "Free camera");
  for (const [act, travels] of [
    [() => page.keyboard.press("w"), true],
    [() => page.keyboard.press("ArrowLeft"), false],
    [drag, false],
    [() => press(page, "Back"), true],
    [() => press(page, "Recorded path"), true],
  ]) {
    const before = await lastView(page);
    await act();
    await settled(page);
    const now = await lastView(page);
    assert.notDeepEqual(now.planes, before.planes);
    assert.equal(`${now.place}` !== `${before.place}`, travels);
  }
  const [first] = (await (await fetch(`${address}data/record.json`)).json()).poses;
  assert.deepEqual((await lastView(page)).place, [first.x, first.z]);
});

test("the tour runs by itself, unless motion is to be reduced", async (t) => {
  const page = await open(t, browser, address);
  await settled(page);
  const still = await lastView(page);
  await settled(page);
  assert.deepEqual(await lastView(page), { ...still, time: 0 });

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.waitForFunction(() => workers[1].sent.some(({ time }) => time > 0.2));
  assert.notDeepEqual((await lastView(page)).place, still.place);
});

for (const width of [320, 390, 1000]) {
  test(`nothing spills out of a window ${width} pixels wide`, async (t) => {
    const page = await open(t, browser, address, { viewport: { width, height: 700 } });
    await settled(page);
    await press(page, "Run");
    await page.getByText(/^Finished/).waitFor();
    const spilt = await page.evaluate(() =>
      [...document.querySelectorAll("html, .panel, .crew li")]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.className || box.tagName),
    );
    assert.deepEqual(spilt, []);
  });
}

test("sound is off until asked for, and then ticks sparingly, for evictions alone", async (t) => {
  const listen = () => {
    Object.assign(globalThis, { contexts: 0, ticks: [] });
    globalThis.AudioContext = class extends AudioContext {
      number = globalThis.contexts++;
    };
    OscillatorNode.prototype.start = () => globalThis.ticks.push(performance.now());
    OscillatorNode.prototype.stop = () => {};
  };
  const page = await open(t, browser, address, { prepare: (page) => page.addInitScript(listen) });
  const panel = page.locator("#budget");
  let runs = 0;
  const run = async (preset) => {
    await panel.getByLabel("Preset", { exact: true }).selectOption(preset);
    await press(panel, "Run");
    await panel.locator(".log tbody tr").nth(runs++).waitFor();
    return page.evaluate(() => ticks);
  };

  assert.deepEqual([await run("32 KiB"), await page.evaluate(() => contexts)], [[], 0]);
  await page.locator("#sound").click();
  assert.deepEqual(await run("256 KiB"), []);
  const heard = await run("32 KiB");
  assert.ok(heard.length > 0);
  assert.ok(heard.slice(1).every((ms, index) => ms - heard[index] >= 250));
  await page.locator("#sound").click();
  assert.deepEqual(await run("32 KiB"), heard);
});
