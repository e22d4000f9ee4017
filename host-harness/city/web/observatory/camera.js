// A camera that never rolls, as a matrix for the renderer and as six planes for the workers.

/**
 * Metres east, up and south; radians clockwise from north, and up from level.
 * @typedef {{ x: number, y: number, z: number, heading: number, pitch: number }} Eye
 */
/** @typedef {{ seconds: number, at: (share: number) => Eye }} Path */

/** The tangent of half the view from bottom to top, on a wide screen. A narrow one sees more. */
const HALF_HEIGHT = 0.42;
const MIN_HALF_WIDTH = 0.42;
const [NEAR_M, FAR_M] = [1, 6000];

/**
 * The heading and pitch of a direction.
 * @param {number} east
 * @param {number} up
 * @param {number} south
 */
export function towards(east, up, south) {
  return { heading: Math.atan2(east, -south), pitch: Math.atan2(up, Math.hypot(east, south)) };
}

/** @param {Eye} eye */
export function axes({ heading, pitch }) {
  const [sinH, cosH] = [Math.sin(heading), Math.cos(heading)];
  const [sinP, cosP] = [Math.sin(pitch), Math.cos(pitch)];
  return {
    right: [cosH, 0, sinH],
    up: [-sinH * sinP, cosP, cosH * sinP],
    forward: [sinH * cosP, sinP, -cosH * cosP],
  };
}

/** @typedef {ReturnType<typeof frustum>} Frustum */

/**
 * @param {Eye} eye
 * @param {number} aspect Width over height.
 */
export function frustum(eye, aspect) {
  const { right, up, forward } = axes(eye);
  const halfHeight = Math.max(HALF_HEIGHT, MIN_HALF_WIDTH / aspect);
  const halfWidth = halfHeight * aspect;
  /** @type {(axis: number[], scale: number, shift?: number) => number[]} */
  const row = ([x, y, z], scale, shift = 0) => [
    scale * x,
    scale * y,
    scale * z,
    shift - scale * (x * eye.x + y * eye.y + z * eye.z),
  ];
  const depth = FAR_M - NEAR_M;
  const clip = [
    row(right, 1 / halfWidth),
    row(up, 1 / halfHeight),
    row(forward, (FAR_M + NEAR_M) / depth, (-2 * FAR_M * NEAR_M) / depth),
  ];
  const w = row(forward, 1);
  const planes = clip.flatMap((axis) =>
    [1, -1].flatMap((sign) => w.map((value, i) => value + sign * axis[i])),
  );
  return {
    position: [eye.x, eye.y, eye.z],
    /** From the world to clip space, by rows. */
    matrix: [...clip, w].flat(),
    /** From a point of the screen to the direction that it shows, by columns. */
    rays: [...right.map((v) => v * halfWidth), ...up.map((v) => v * halfHeight), ...forward],
    planes: Float32Array.from(planes),
    /** Half the view from side to side, in radians. */
    halfAngle: Math.atan(halfWidth),
  };
}
