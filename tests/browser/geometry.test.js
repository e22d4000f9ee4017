// The renderer's arithmetic, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lens } from "../../host-harness/web/observatory/camera.js";
import { triangulate } from "../../host-harness/web/observatory/footprints.js";
import { downtown, tour } from "../../host-harness/web/observatory/tour.js";

const ringOf = (text) => text.split(" ").map((point) => point.split(",").map(Number));

function coveredArea(ring) {
  const corners = triangulate(ring).map((index) => ring[index]);
  let area = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at);
    area += Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  }
  return area;
}

test("a concave roof is covered exactly, from whichever corner its ring begins", () => {
  const horseshoe = ringOf("0,0 1,0 1,2 2,2 2,0 3,0 3,1 3,3 3,3 0,3");
  for (const start of horseshoe.keys()) {
    assert.equal(coveredArea([...horseshoe.slice(start), ...horseshoe.slice(0, start)]), 7);
  }
});

test("a ring that crosses itself still ends", () => {
  assert.equal(triangulate(ringOf("0,0 4,4 4,0 0,4 2,-3")).length, 3 * 3);
});

test("the planes enclose what the lens sees", () => {
  const { planes } = lens({ x: 10, y: 20, z: 30, heading: Math.PI / 2, pitch: 0 }, 2);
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
