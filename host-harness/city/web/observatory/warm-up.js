// Fills the workers before the first picture, so that the page opens under memory pressure.

import { frustum } from "./camera.js";

/** @import { Path } from "./camera.js" */
/** @import { WorkerPool } from "./worker-pool.js" */

const POSES_A_LAP = 40;
/** A phone's narrow view would fill the workers less than a desktop's does. */
const ASPECT = 2;

/**
 * Leaves the pool at the end of a lap, in the largest capacity that the lap overflows. If there is
 * none, it stays in the largest.
 * @param {WorkerPool} pool
 * @param {Path} path
 * @param {number[]} capacities Ascending.
 */
export async function warmUp(pool, path, capacities) {
  /** @param {number} capacity */
  async function flyLap(capacity) {
    await pool.init(capacity);
    for (let pose = 1; pose <= POSES_A_LAP; pose++) {
      const eye = path.at(pose / POSES_A_LAP);
      await pool.light({ time: 0, planes: frustum(eye, ASPECT).planes, camX: eye.x, camZ: eye.z });
      pool.states.fade(path.seconds / POSES_A_LAP);
    }
  }

  await flyLap(capacities[capacities.length - 1]);
  if (pool.largest("evict") > 0) return;
  const overflowed = capacities.findLast(
    (capacity) => capacity < pool.largest("peak") && capacity >= pool.largest("metadataBytes"),
  );
  if (overflowed) await flyLap(overflowed);
}
