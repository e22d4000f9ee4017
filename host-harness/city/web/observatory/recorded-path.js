// The record's poses as a path: each line at its own pace, with no wait between lines or at a long pause.

import { towards } from "./camera.js";

/** @import { Pose } from "../page/record.js" */
/** @import { Eye, Path } from "./camera.js" */

/** @typedef {Path & { pausesS: number[] }} RecordedPath It lists the pauses that it skips. */

/** How long each pose is shown, in a line that takes no time. */
const HOLD_S = 1;
/** A pause is at least this long, and this many times a usual step. */
const [LEAST_PAUSE_S, LEAST_PAUSE_STEPS] = [60, 10];
/** A receiver at rest drifts more slowly than this, and nobody walks so slowly. */
const STANDING_M_S = 0.1;

/**
 * @param {Pose[]} poses At least one.
 * @param {number[]} cuts The poses to which the camera jumps.
 * @returns {RecordedPath}
 */
export function recordedPath(poses, cuts) {
  const steps = classifySteps(poses, new Set(cuts));
  const joined = steps.map(({ isCut, isPause }) => !isCut && !isPause);
  /** When each pose is reached, and then when the path ends. */
  const startsS = new Float64Array(poses.length + 1);
  for (let first = 0, last = 0; first < poses.length; first = ++last) {
    while (joined[last]) last++;
    const isInstant = poses[last].time === poses[first].time;
    for (let index = first; index <= last; index++) {
      const stepS = index < last ? poses[index + 1].time - poses[index].time : 0;
      startsS[index + 1] = startsS[index] + (isInstant ? HOLD_S : stepS);
      if (isInstant) joined[index] = false;
    }
  }
  const seconds = startsS[poses.length];

  return {
    seconds,
    pausesS: steps.filter(({ isPause }) => isPause).map((step) => step.seconds),
    at(share) {
      const nowS = share * seconds;
      let [index, after] = [0, poses.length];
      while (after - index > 1) {
        const middle = (index + after) >> 1;
        if (startsS[middle] <= nowS) index = middle;
        else after = middle;
      }
      if (!joined[index]) return eyeOf(poses[index]);
      const part = (nowS - startsS[index]) / (startsS[after] - startsS[index]);
      return blend(eyeOf(poses[index]), eyeOf(poses[after]), part);
    },
  };
}

/**
 * The step from each pose to the next. It is a cut where a line ends or time runs backwards, and a
 * pause if it is long and the camera all but stands still.
 * @param {Pose[]} poses
 * @param {Set<number>} cuts
 */
function classifySteps(poses, cuts) {
  const steps = poses.slice(1).map((to, index) => {
    const from = poses[index];
    const seconds = to.time - from.time;
    const metres = Math.hypot(to.x - from.x, to.y - from.y, to.z - from.z);
    return { seconds, speed: metres / seconds, isCut: seconds < 0 || cuts.has(index + 1) };
  });
  const timed = steps.filter(({ seconds, isCut }) => seconds > 0 && !isCut);
  const longS = Math.max(LEAST_PAUSE_S, LEAST_PAUSE_STEPS * median(timed.map((s) => s.seconds)));
  return steps.map(({ seconds, speed, isCut }) => ({
    seconds,
    isCut,
    isPause: !isCut && seconds > longS && speed < STANDING_M_S,
  }));
}

/** @param {number[]} values */
const median = (values) => Float64Array.from(values).sort()[(values.length - 1) >> 1] ?? 0;

/**
 * @param {Pose} pose
 * @returns {Eye}
 */
function eyeOf({ x, y, z, heading, pitch, planes }) {
  if (heading !== undefined && pitch !== undefined) {
    return { x, y, z, heading: (heading * Math.PI) / 180, pitch: (pitch * Math.PI) / 180 };
  }
  // A frustum's normals, in any order, add up to where it looks.
  const sum = [0, 0, 0];
  for (let at = 0; at < planes.length; at += 4) {
    const normal = planes.slice(at, at + 3);
    for (const axis of [0, 1, 2]) sum[axis] += normal[axis] / (Math.hypot(...normal) || 1);
  }
  return { x, y, z, ...towards(sum[0], sum[1], sum[2]) };
}

/**
 * In a straight line, and turning the shorter way.
 * @param {Eye} from
 * @param {Eye} to
 * @param {number} part
 * @returns {Eye}
 */
function blend(from, to, part) {
  /** @param {keyof Eye} field */
  const mix = (field) => from[field] + part * (to[field] - from[field]);
  const turn = to.heading - from.heading;
  const heading = from.heading + part * Math.atan2(Math.sin(turn), Math.cos(turn));
  return { x: mix("x"), y: mix("y"), z: mix("z"), heading, pitch: mix("pitch") };
}
