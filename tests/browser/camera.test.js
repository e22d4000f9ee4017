// Keys, pointers and paths. The workers are told every view, so no picture is needed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { lastView, launch, open, settled } from "./support/browser.js";
import { recordOf, SAMPLES, serve, written } from "./support/command.js";

const [browser, address] = await Promise.all([launch({ webgl: false }), serve()]);
after(() => browser.close());

const SLIDER = "Place on the path";
const mode = async (lab) => (await lab.pressed())[1];

async function middleOfPicture(lab) {
  const { x, y, width, height } = await lab.in(".stage").box();
  return [x + width / 2, y + height / 3].map(Math.round);
}

async function drag(lab, pixels) {
  const [x, y] = await middleOfPicture(lab);
  await lab.page.mouse.move(x, y);
  await lab.page.mouse.down();
  await lab.page.mouse.move(x + pixels, y);
  await lab.page.mouse.up();
}

/** What an act changes: "nothing", the "view" alone, or the camera's "place". */
async function effect(lab, act) {
  await settled(lab);
  const before = await lastView(lab);
  await act();
  await settled(lab);
  const now = await lastView(lab);
  if (`${now.place}` !== `${before.place}`) return "place";
  return `${now.planes}` === `${before.planes}` ? "nothing" : "view";
}

test("the camera's controls", async (t) => {
  const lab = await open(t, browser, address);
  const { keyboard, mouse } = lab.page;

  await t.test(
    "an unsteady click is no drag, and the tour keeps its place after one that is",
    async () => {
      await lab.set(SLIDER, 60);
      assert.deepEqual(
        [await effect(lab, () => drag(lab, 2)), await mode(lab)],
        ["nothing", "Tour"],
      );
      const left = await lastView(lab);
      assert.equal(await effect(lab, () => drag(lab, 40)), "view");
      assert.equal(await mode(lab), "Free camera");
      await effect(lab, () => lab.press("Tour"));
      assert.deepEqual([await lastView(lab), await lab.value(SLIDER)], [left, "60"]);
    },
  );

  await t.test("the letters move it after a click on any control", async () => {
    const clicks = { "64 KiB": "w", Tour: "a", [SLIDER]: "s", Sound: "d", Up: "w" };
    await lab.press("Tour");
    for (const [control, key] of Object.entries(clicks)) {
      await lab.press(control);
      assert.equal(await effect(lab, () => keyboard.press(key)), "place", control);
    }
    assert.equal(await effect(lab, () => keyboard.press("ArrowLeft")), "view");
  });

  await t.test(
    "the arrows still work the slider, and no key acts from far down the page",
    async () => {
      await lab.press("Tour");
      const before = Number(await lab.value(SLIDER));
      await (await lab.control(SLIDER)).press("ArrowRight");
      assert.equal(Number(await lab.value(SLIDER)), before + 1);
      await (await lab.control("Restart")).press("w");
      assert.equal(await mode(lab), "Tour");
      await lab.page.evaluate(() => scrollTo(0, 0));
    },
  );

  await t.test("a button moves it for as long as it is held", async () => {
    await lab.press("Free camera");
    assert.equal(await effect(lab, () => lab.press("Back")), "place");
    await (await lab.control("Back")).hover();
    await mouse.down();
    await lab.page.waitForFunction(
      ([x, z]) =>
        pool[0].sent.slice(-9).some(({ camX, camZ }) => Math.hypot(camX - x, camZ - z) > 100),
      {},
      (await lastView(lab)).place,
    );
    await mouse.up();
    assert.equal(await effect(lab, () => {}), "nothing");
  });

  await t.test("while the slider is held, Play does not move the camera", async () => {
    await lab.press("Tour");
    await lab.press("Play");
    const { x, y, width, height } = await lab.in("[type=range]").box();
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down();
    await mouse.move(x + width + 5, y + height / 2);
    const laterView = async () => {
      const isAfter = (time) => pool[0].sent.at(-1).time > time;
      await lab.page.waitForFunction(isAfter, {}, (await lastView(lab)).time + 0.1);
      return lastView(lab);
    };
    assert.deepEqual((await laterView()).place, (await laterView()).place);
    assert.equal(await lab.in(".clock").text(), "1:00 / 1:00");
    await mouse.up();
    assert.notDeepEqual((await laterView()).place, (await laterView()).place);
    await lab.press("Pause");
  });

  await t.test("the recorded path begins at the record's first pose", async () => {
    await effect(lab, () => lab.press("Recorded path"));
    const [first] = (await recordOf(address)).poses;
    assert.deepEqual((await lastView(lab)).place, [first.x, first.z]);
  });
});

test("a second finger does not turn the camera", async (t) => {
  const lab = await open(t, browser, address, { hasTouch: true });
  const { touchscreen } = lab.page;
  await lab.press("Free camera");
  const [x, y] = await middleOfPicture(lab);
  const first = await touchscreen.touchStart(x - 150, y);
  assert.equal(await effect(lab, () => first.move(x - 100, y)), "view");
  const pinch = async () => {
    const second = await touchscreen.touchStart(x + 100, y);
    await second.move(x + 160, y + 30);
    await second.end();
  };
  assert.equal(await effect(lab, pinch), "nothing");
  assert.equal(await effect(lab, () => first.move(x - 60, y)), "view");
});

test("the free camera stops at a wall", async (t) => {
  const city = written("block.csv", "x,z,height,radius\n0,0,90,70.71\n");
  const path = written("path.csv", "time,x,y,z,heading,pitch\n0,0,20,100,0,0\n");
  const lab = await open(t, browser, await serve(["--city", city, "--trace", path]));
  await lab.press("Free camera");
  await settled(lab);
  for (let press = 0; press < 8; press++) await lab.press("Forward");
  await settled(lab);
  const [, z] = (await lastView(lab)).place;
  assert.ok(z > 51 && z < 54, `the wall is at 50, and the camera at ${z}`);
});

// Each has two lines of 30 s that run north at 5.56 m/s. In the last, no time or speed marks the gap.
const TWO_DAYS = `${SAMPLES}paths/faults/two-days.gpx`;
const soonAfter = readFileSync(TWO_DAYS, "utf8").replaceAll("02T10:00", "01T10:01");

for (const [name, ride] of Object.entries({
  "a day apart": TWO_DAYS,
  "newest first": `${SAMPLES}paths/faults/newest-first.gpx`,
  "30 s apart": written("ride.gpx", soonAfter),
})) {
  test(`two lines, ${name}, each play at their own pace with no wait`, async (t) => {
    const site = await serve(["--trace", ride, "--recentre", "--workers=2"]);
    const { poses } = await recordOf(site);
    const lab = await open(t, browser, site);
    for (const [place, clock, z] of [
      [50, "0:15 / 1:00", (poses[1].z + poses[2].z) / 2],
      [100, "0:30 / 1:00", poses[4].z],
      [150, "0:45 / 1:00", (poses[5].z + poses[6].z) / 2],
    ]) {
      await effect(lab, () => lab.set(SLIDER, place));
      assert.equal(await lab.in(".clock").text(), clock);
      assert.ok(Math.abs((await lastView(lab)).place[1] - z) < 0.01);
    }

    const from = await lastView(lab);
    await lab.press("Play");
    await lab.page.waitForFunction(() => pool[0].sent.some(({ time }) => time > 0.3));
    const to = await lab.page.evaluate(() => pool[0].sent.find(({ time }) => time > 0.3));
    const speed = (from.place[1] - to.camZ) / to.time;
    assert.ok(Math.abs(speed - 5.56) < 0.05, `it moves at ${speed} m/s`);
  });
}

test("it opens on the user's path, names it, and accounts for a pause", async (t) => {
  const rows = ["0,0", "10,50", "20,100", "620,101", "630,150"].map((row) => `${row},50,0,90,0`);
  const path = written("ride.csv", `time,x,y,z,heading,pitch\n${rows.join("\n")}\n`);
  const lab = await open(t, browser, await serve(["--trace", path, "--workers=2"]));
  await settled(lab);
  assert.deepEqual([await mode(lab), (await lastView(lab)).place], ["Recorded path", [0, 0]]);
  assert.match(
    await lab.in("[data-slot=path]").text(),
    /ride.csv.*It lasts 10:30, and plays in 0:30 by skipping 1 pause \(10:00\)/,
  );
});

test("a far path gets advice for as long as it is followed, and no control moves", async (t) => {
  const path = written(
    "far.csv",
    "time,x,y,z,heading,pitch\n0,20000,50,0,90,0\n9,20090,50,0,90,0\n",
  );
  const script = () => {
    globalThis.tops = new Set();
    const look = () => {
      const group = document.querySelector(".capacities");
      if (group) tops.add(Math.round(group.getBoundingClientRect().top + scrollY));
      requestAnimationFrame(look);
    };
    look();
  };
  const phone = { width: 390, height: 800, script };
  const lab = await open(t, browser, await serve(["--trace", path]), phone);
  const advice = lab.in("[data-slot=advice]");
  await lab.in("[data-slot=picture]").says(/no WebGL2/);
  await advice.says(/^The camera is 19 km from the nearest chunk.*--recentre/);
  await lab.press("Free camera");
  await advice.says(/^The camera is 19 km.*Choose Tour to go back.$/);
  await lab.press("Tour");
  await advice.says(/^$/);
  await settled(lab);
  assert.equal(await lab.page.evaluate(() => tops.size), 1);
});
