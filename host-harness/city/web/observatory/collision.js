// Keeps the free camera out of buildings: it stops at a wall or a roof, and slides along it.

/** @import { City } from "../page/city.js" */
/** @import { Footprints, Ring } from "./footprints.js" */
/** @typedef {{ rings: Ring[], topY: number }} Solid */

/** Enough that no wall reaches the near plane. */
const MARGIN_M = 2;
/** Below the margin, so that no step crosses a wall. */
const STEP_M = 1;

/**
 * Where a move ends. A camera that begins inside a building may leave it.
 * @param {City} city
 * @param {Footprints} footprints
 * @param {number[]} from Metres east, up and south.
 * @param {number[]} move
 */
export function slide(city, footprints, from, move) {
  const lengthM = Math.hypot(...move);
  const solids = solidsNear(city, footprints, from, lengthM + MARGIN_M);
  const steps = Math.ceil(lengthM / STEP_M);
  let at = from;
  for (let step = 0; step < steps; step++) {
    for (const axis of [0, 1, 2]) {
      const next = at.with(axis, at[axis] + move[axis] / steps);
      /** @param {Solid} solid */
      const allows = (solid) => {
        const clearanceM = distanceM(solid, next);
        return clearanceM >= MARGIN_M || clearanceM >= distanceM(solid, at);
      };
      if (solids.every(allows)) at = next;
    }
  }
  return at;
}

/**
 * @param {City} city
 * @param {Footprints} footprints
 * @param {number[]} point
 * @param {number} reachM
 */
function solidsNear({ chunks, floats }, footprints, [x, y, z], reachM) {
  /** @type {Solid[]} */
  const solids = [];
  for (const { xMin, xMax, yMax, zMin, zMax, bBase, bCount } of chunks) {
    if (Math.max(xMin - x, x - xMax, y - yMax, zMin - z, z - zMax) > reachM) continue;
    for (let building = bBase; building < bBase + bCount; building++) {
      const [centreX, centreZ, heightM, radiusM] = floats.subarray(4 * building);
      if (Math.hypot(centreX - x, centreZ - z) > radiusM + reachM) continue;
      const { groundY, rings } = footprints.get(building);
      solids.push({ rings, topY: groundY + heightM });
    }
  }
  return solids;
}

/**
 * Zero inside. Walls reach down to the ground, so nothing passes beneath.
 * @param {Solid} solid
 * @param {number[]} point
 */
function distanceM({ rings, topY }, [x, y, z]) {
  let [toWallM, winding] = [Infinity, 0];
  for (const ring of rings) {
    for (const [index, [ax, az]] of ring.entries()) {
      const [bx, bz] = ring[(index + 1) % ring.length];
      const [dx, dz] = [bx - ax, bz - az];
      const along = ((x - ax) * dx + (z - az) * dz) / (dx * dx + dz * dz || 1);
      const part = Math.min(Math.max(along, 0), 1);
      toWallM = Math.min(toWallM, Math.hypot(ax + part * dx - x, az + part * dz - z));
      if (az > z !== bz > z && x < ax + ((z - az) / dz) * dx) winding += Math.sign(dz);
    }
  }
  return Math.hypot(winding === 0 ? toWallM : 0, Math.max(y - topY, 0));
}
