// Scenery: street lamps in the gaps between buildings, a map of their light, and beacons on towers.

/** @import { City } from "../page/city.js" */
/** @import { Footprints } from "./footprints.js" */
/** @import { Downtown } from "./tour.js" */

/** The map is a square around downtown. The streets beyond it are dark. */
const [SIDE_M, SIDE_PX] = [3072, 1536];
const PIXEL_M = SIDE_M / SIDE_PX;
const [KERB_PX, LAMP_GAP_PX, POOL_PX, AVENUE_PX] = [2, 10, 8, 14];
const LAMP_HEIGHT_M = 7;
const BEACON_FROM_M = 90;

/** The floats of each attribute of `shaders/lamps.glsl`. */
export const LAMP_LAYOUT = [4];
const [STREET_LAMP, BEACON] = [0, 1];

/**
 * @param {City} city
 * @param {Footprints} footprints
 * @param {Downtown} centre
 */
export function streets(city, footprints, centre) {
  const [west, north] = [centre.x - SIDE_M / 2, centre.z - SIDE_M / 2];
  const plan = new OffscreenCanvas(SIDE_PX, SIDE_PX).getContext("2d", { willReadFrequently: true });
  if (!plan) throw new Error("this browser has no 2D canvas.");
  plan.setTransform(1 / PIXEL_M, 0, 0, 1 / PIXEL_M, -west / PIXEL_M, -north / PIXEL_M);

  /** @type {number[]} */
  const lamps = [];
  for (let building = 0; building < city.record.city.buildings; building++) {
    const [x, z, heightM] = city.floats.subarray(4 * building);
    if (Math.max(Math.abs(x - centre.x), Math.abs(z - centre.z)) > SIDE_M / 2) continue;
    const { groundY, rings } = footprints.get(building);
    plan.beginPath();
    for (const ring of rings) {
      plan.moveTo(...ring[0]);
      for (const corner of ring) plan.lineTo(...corner);
    }
    plan.fill();
    if (heightM < BEACON_FROM_M) continue;
    const corners = rings[0].filter((_, i) => i % Math.ceil(rings[0].length / 4) === 0);
    for (const [cornerX, cornerZ] of corners) {
      lamps.push(cornerX, groundY + heightM + 1.5, cornerZ, BEACON);
    }
  }

  const gaps = distancesToWalls(plan.getImageData(0, 0, SIDE_PX, SIDE_PX).data);
  /** Two bytes a pixel: lamplight, and the even glow of wide streets. */
  const light = new Uint8ClampedArray(2 * gaps.length);
  const crowded = new Uint8Array(gaps.length);
  for (let row = AVENUE_PX; row < SIDE_PX - AVENUE_PX; row++) {
    for (let column = AVENUE_PX; column < SIDE_PX - AVENUE_PX; column++) {
      const at = row * SIDE_PX + column;
      if (gaps[at] < AVENUE_PX)
        light[2 * at + 1] = 255 * Math.sin((Math.PI * gaps[at]) / AVENUE_PX) ** 2;
      if (crowded[at] || gaps[at] < KERB_PX || gaps[at] >= KERB_PX + 1) continue;
      const [x, z] = [west + (column + 0.5) * PIXEL_M, north + (row + 0.5) * PIXEL_M];
      lamps.push(x, centre.groundY + LAMP_HEIGHT_M, z, STREET_LAMP);
      around(at, LAMP_GAP_PX, (pixel, distancePx) => {
        crowded[pixel] = 1;
        light[2 * pixel] += 200 * Math.max(0, 1 - distancePx / POOL_PX) ** 2;
      });
    }
  }
  return { lamps: new Float32Array(lamps), light, sidePx: SIDE_PX, place: [west, north, SIDE_M] };
}

/**
 * @param {number} middle
 * @param {number} radiusPx
 * @param {(pixel: number, distancePx: number) => void} visit
 */
function around(middle, radiusPx, visit) {
  for (let down = -radiusPx; down <= radiusPx; down++) {
    for (let across = -radiusPx; across <= radiusPx; across++) {
      const distancePx = Math.sqrt(down * down + across * across);
      if (distancePx <= radiusPx) visit(middle + down * SIDE_PX + across, distancePx);
    }
  }
}

/**
 * A chamfer transform: one sweep down the map and one back.
 * @param {Uint8ClampedArray} rgba Opaque where there is a building.
 */
function distancesToWalls(rgba) {
  const gaps = new Float32Array(rgba.length / 4).map((_, at) =>
    rgba[4 * at + 3] > 100 ? 0 : SIDE_PX,
  );
  const [first, last] = [SIDE_PX + 1, gaps.length - SIDE_PX - 2];
  for (const step of [1, -1]) {
    for (let at = step > 0 ? first : last; at >= first && at <= last; at += step) {
      const behind = at - step * SIDE_PX;
      const straight = Math.min(gaps[at - step], gaps[behind]) + 1;
      const slanted = Math.min(gaps[behind - 1], gaps[behind + 1]) + Math.SQRT2;
      gaps[at] = Math.min(gaps[at], straight, slanted);
    }
  }
  return gaps;
}
