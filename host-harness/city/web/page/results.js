// Reading a batch's results, and the contract's three distances.

/** @import { Done } from "../worker/protocol.js" */
/** @typedef {{ id: number, visible: boolean, distanceM: number, bandsOffset: number }} JobResult */

export const DETAIL_WITHIN_M = 560;
export const LIGHT_WITHIN_M = 1050;
export const RELEASE_BEYOND_M = 1150;

/**
 * @param {Done} done
 * @returns {JobResult[]}
 */
export function jobResults(done) {
  const words = new Int32Array(done.results);
  return Array.from({ length: words.length / 4 }, (_, job) => ({
    id: words[4 * job],
    visible: words[4 * job + 1] === 1,
    distanceM: words[4 * job + 2],
    bandsOffset: words[4 * job + 3],
  }));
}

/** @param {JobResult} result */
export const isNoUpdate = ({ visible, distanceM, bandsOffset }) =>
  visible && distanceM < LIGHT_WITHIN_M && bandsOffset < 0;
