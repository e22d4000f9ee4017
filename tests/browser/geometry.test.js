// The camera's arithmetic, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { frustum } from "../../host-harness/city/web/observatory/camera.js";
import { slide } from "../../host-harness/city/web/observatory/collision.js";
import { recordedPath } from "../../host-harness/city/web/observatory/recorded-path.js";
import { downtown, tour } from "../../host-harness/city/web/observatory/tour.js";

const ringOf = (text) => text.split(" ").map((point) => point.split(",").map(Number));

test("the planes enclose what the camera sees", () => {
  const { planes } = frustum({ x: 10, y: 20, z: 30, heading: Math.PI / 2, pitch: 0 }, 2);
  const sees = (point) =>
    [0, 4, 8, 12, 16, 20].every(
      (at) => point.reduce((sum, value, i) => sum + value * planes[at + i], planes[at + 3]) >= 0,
    );
  assert.deepEqual(ringOf("110,61,30 110,20,113 5900,20,30").map(sees), [true, true, true]);
  assert.deepEqual(ringOf("110,63,30 110,20,115 0,20,30").map(sees), [false, false, false]);
});

test("the tour clears the roofs of a city of towers", () => {
  const chunks = Array.from({ length: 400 }, (_, id) => {
    const [cx, cz] = [128 * (id % 20), 128 * Math.floor(id / 20)];
    const bounds = { xMin: cx - 64, xMax: cx + 64, zMin: cz - 64, zMax: cz + 64 };
    return { cx, cz, ...bounds, bCount: 1, yMin: 0, yMax: id === 210 ? 400 : (id * 137) % 380 };
  });
  const path = tour({ chunks }, downtown({ chunks }));
  for (let share = 0; share < 1; share += 0.001) {
    const { x, y, z } = path.at(share);
    const below = chunks.find(({ cx, cz }) => Math.max(Math.abs(cx - x), Math.abs(cz - z)) <= 64);
    assert.ok(y > below.yMax, `at ${share} the camera is ${below.yMax - y} m too low`);
  }
});

/** A path eastward, from "time,x time,x …": how long it takes, and its x at some moments. */
function played(text, cuts, momentsS) {
  const poses = ringOf(text).map(([time, x]) => ({ time, x, y: 0, z: 0, heading: 0, pitch: 0 }));
  const { seconds, at } = recordedPath(poses, cuts);
  return [seconds, momentsS.map((nowS) => Math.round(at(nowS / seconds).x))];
}

for (const [name, text, cuts, momentsS, expected] of [
  ["uneven steps keep their times", "0,0 1,10 10,20", [], [1, 5.5, 10], [10, [10, 15, 20]]],
  ["a cut is skipped, however short", "0,0 2,20 3,90 5,110", [2], [1, 3], [4, [10, 100]]],
  ["so is a step back in time", "50,0 52,20 0,90 2,110", [], [1, 3], [4, [10, 100]]],
  ["so is a night without a cut", "0,0 2,20 9000,90 9002,110", [], [1, 3], [4, [10, 100]]],
  ["a long straight is played", "0,0 1,10 2,20 202,2020", [], [102], [202, [1020]]],
  ["so is a slow walk", "0,0 1,10 2,20 202,120", [], [102], [202, [70]]],
  ["so is a short halt", "0,0 1,10 31,10 32,20", [], [16], [32, [10]]],
  ["poses at one instant are shown in turn", "7,0 7,10 7,20", [], [0.5, 2.5], [3, [0, 20]]],
  ["one pose stands still", "7,5", [], [0, 1], [1, [5, 5]]],
]) {
  test(`in a recorded path, ${name}`, () =>
    assert.deepEqual(played(text, cuts, momentsS), expected));
}

test("the free camera stops at walls and roofs, slides along them, and can enter a courtyard", () => {
  const rings = [ringOf("0,0 40,0 40,40 0,40"), ringOf("10,10 10,30 30,30 30,10")];
  const bounds = { xMin: 0, xMax: 40, yMax: 20, zMin: 0, zMax: 40 };
  const city = {
    chunks: [{ ...bounds, bBase: 0, bCount: 1 }],
    floats: Float32Array.of(20, 20, 20, 29),
  };
  const footprints = { get: () => ({ groundY: 0, rings }) };
  for (const [what, text] of [
    ["a wall, at any speed", "-10,5,20 500,0,0 -2,5,20"],
    ["along a wall", "-2,5,5 12,0,16 -2,5,21"],
    ["a roof", "5,30,5 0,-25,0 5,22,5"],
    ["over it", "-10,23,5 60,0,0 50,23,5"],
    ["down a courtyard", "20,30,20 0,-25,0 20,5,20"],
    ["a courtyard's wall", "20,5,20 50,0,0 28,5,20"],
    ["out from inside", "5,5,5 -20,0,0 -15,5,5"],
  ]) {
    const [from, move, end] = ringOf(text);
    assert.deepEqual(slide(city, footprints, from, move).map(Math.round), end, what);
  }
});
