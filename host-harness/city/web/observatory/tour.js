// A scenic path for any city, which shows the workers more than a small one can hold.

import { towards } from "./camera.js";

/** @import { City } from "../page/city.js" */
/** @import { Path } from "./camera.js" */

/** @typedef {{ x: number, z: number, groundY: number, topY: number, radiusM: number }} Downtown */

const TOUR_S = 60;
const SAMPLES = 120;
const CLEARANCE_M = 25;

/**
 * The skyline's middle, and how far the city spreads around it.
 * @param {City} city
 * @returns {Downtown}
 */
export function downtown({ chunks }) {
  if (chunks.length === 0) return { x: 0, z: 0, groundY: 0, topY: 0, radiusM: 0 };
  /**
   * Where all roofs are level, the count of buildings decides.
   * @param {(typeof chunks)[number]} chunk
   */
  const rise = ({ yMin, yMax, bCount }) => yMax - yMin + (1 + bCount) / 1000;
  const tallest = chunks.reduce((best, chunk) => (rise(chunk) > rise(best) ? chunk : best));
  /** @param {number} reachM */
  const within = (reachM) =>
    chunks.filter(({ cx, cz }) => Math.hypot(cx - tallest.cx, cz - tallest.cz) < reachM);
  const [core, town] = [within(600), within(1300)];
  const weight = core.reduce((sum, chunk) => sum + rise(chunk) ** 3, 0);
  /** @param {"cx" | "cz"} axis */
  const mean = (axis) => core.reduce((sum, c) => sum + (c[axis] * rise(c) ** 3) / weight, 0);
  const [x, z] = [mean("cx"), mean("cz")];
  const spread = town.reduce((sum, { cx, cz }) => sum + Math.hypot(cx - x, cz - z), 0);
  const groundY = town.reduce((lowest, { yMin }) => Math.min(lowest, yMin), Infinity);
  return { x, z, groundY, topY: tallest.yMax, radiusM: spread / town.length };
}

/**
 * A loop around downtown that swings in and out, and stays above the roofs. In a city that spreads
 * beyond the loop, the camera also turns from the skyline to the districts ahead.
 * @param {City} city
 * @param {Downtown} centre
 * @returns {Path}
 */
export function tour({ chunks }, centre) {
  const riseM = centre.topY - centre.groundY;
  const reachM = Math.min(Math.max(0.65 * centre.radiusM, 1.6 * riseM, 130), 660);
  const spread = Math.min(Math.max((centre.radiusM - 300) / 400, 0), 1);
  /** @param {number} share */
  const place = (share) => {
    const turn = 2 * Math.PI * share;
    const [bearing, rangeM] = [2.2 + turn, reachM * (1 + 0.2 * Math.cos(2 * turn))];
    const heightM = 0.38 * reachM * (1 - 0.15 * Math.cos(3 * turn));
    const [x, z] = [centre.x + rangeM * Math.sin(bearing), centre.z - rangeM * Math.cos(bearing)];
    return { x, y: centre.groundY + heightM, z, rangeM };
  };

  const lifts = Array.from({ length: SAMPLES }, (_, sample) => {
    const { x, y, z } = place(sample / SAMPLES);
    const below = chunks.filter(
      ({ xMin, xMax, zMin, zMax }) =>
        Math.max(xMin - x, x - xMax, zMin - z, z - zMax) < CLEARANCE_M,
    );
    return Math.max(0, ...below.map(({ yMax }) => yMax + CLEARANCE_M - y));
  });
  /**
   * Each obstacle raises a smooth hill in the path.
   * @param {number} share
   */
  const liftM = (share) => {
    const hill = (/** @type {number} */ lift, /** @type {number} */ sample) =>
      (lift * Math.cos(Math.PI * (share - sample / SAMPLES)) ** 80) ** 8;
    return lifts.reduce((sum, lift, sample) => sum + hill(lift, sample), 0) ** (1 / 8);
  };

  return {
    seconds: TOUR_S,
    at(share) {
      const { x, y: cruisingY, z, rangeM } = place(share);
      const y = cruisingY + liftM(share);
      // Tilting no further than this keeps the horizon in the picture.
      const targetY = Math.max(centre.groundY + 0.25 * riseM, y - 0.24 * rangeM);
      const { heading, pitch } = towards(centre.x - x, targetY - y, centre.z - z);
      const ahead = spread * (1.2 - 0.8 * Math.cos(4 * Math.PI * share));
      return { x, y, z, heading: heading - ahead, pitch };
    },
  };
}
