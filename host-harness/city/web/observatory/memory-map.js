// The city from above, around the camera: what the workers hold, and the three distances.
// A cache evicts what was seen longest ago, so most evictions happen outside the picture.

import { count } from "../page/format.js";
import { DETAIL_WITHIN_M, LIGHT_WITHIN_M, RELEASE_BEYOND_M } from "../page/results.js";

/** @import { City } from "../page/city.js" */
/** @import { Eye } from "./camera.js" */
/** @import { WorkerPool } from "./worker-pool.js" */

const SIDE_PX = 480;
const REACH_M = 1350;
const PX_A_METRE = SIDE_PX / (2 * REACH_M);
/** Each ring's radius, its dashes, and whether its label is to the north (-1) or the south. */
const RINGS = [
  { radiusM: DETAIL_WITHIN_M, dashes: [], side: -1 },
  { radiusM: LIGHT_WITHIN_M, dashes: [], side: -1 },
  { radiusM: RELEASE_BEYOND_M, dashes: [4, 7], side: 1 },
];

export class MemoryMap {
  #context;
  #city;
  /** @type {Record<string, string>} */
  #colours;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {City} city
   */
  constructor(canvas, city) {
    canvas.width = canvas.height = SIDE_PX;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#city = city;
    const style = getComputedStyle(canvas);
    const names = ["absent", "table", "detail", "evicted", "fallback", "no-update"];
    this.#colours = Object.fromEntries(
      names.map((name) => [name, style.getPropertyValue(`--map-${name}`)]),
    );
  }

  /**
   * @param {WorkerPool} pool
   * @param {Eye} eye
   * @param {number} halfAngle Of the view, from side to side.
   */
  draw(pool, eye, halfAngle) {
    this.#context.reset();
    this.#context.translate(SIDE_PX / 2, SIDE_PX / 2);
    this.#drawChunks(pool, eye);
    this.#drawCamera(eye.heading - Math.PI / 2, halfAngle);
  }

  /**
   * @param {WorkerPool} pool
   * @param {Eye} eye
   */
  #drawChunks({ states, noUpdates }, eye) {
    const context = this.#context;
    const sidePx = Math.max(0.84 * this.#city.cellM * PX_A_METRE, 2);
    const unlit = new Set(noUpdates);
    context.lineWidth = 2;
    for (const [id, { cx, cz }] of this.#city.chunks.entries()) {
      const [left, top] = [cx - eye.x, cz - eye.z].map((m) => m * PX_A_METRE - sidePx / 2);
      if (Math.max(Math.abs(left), Math.abs(top)) > SIDE_PX / 2 + sidePx) continue;
      /** @type {(name: string, alpha: number) => void} */
      const fill = (name, alpha) => {
        context.globalAlpha = alpha;
        context.fillStyle = this.#colours[name];
        context.fillRect(left, top, sidePx, sidePx);
      };
      const { residency, evictionMark, fallbackMark } = states.chunks[id];
      fill(residency === "evicted" ? "absent" : residency, 1);
      if (evictionMark > 0) fill("evicted", evictionMark);
      if (fallbackMark > 0) fill("fallback", fallbackMark);
      context.globalAlpha = 1;
      if (residency === "evicted") {
        // A slash, for those who cannot tell the colours apart.
        context.strokeStyle = this.#colours.absent;
        context.stroke(new Path2D(`M${left} ${top + sidePx}l${sidePx} ${-sidePx}`));
      }
      context.strokeStyle = this.#colours["no-update"];
      if (unlit.has(id)) context.strokeRect(left, top, sidePx, sidePx);
    }
  }

  /**
   * @param {number} direction
   * @param {number} halfAngle
   */
  #drawCamera(direction, halfAngle) {
    const context = this.#context;
    const view = new Path2D("M0 0");
    view.arc(0, 0, LIGHT_WITHIN_M * PX_A_METRE, direction - halfAngle, direction + halfAngle);
    view.closePath();
    context.fillStyle = "#fff3";
    context.strokeStyle = "#fffc";
    context.fill(view);
    context.stroke(view);

    context.font = "600 22px system-ui, sans-serif";
    context.textAlign = "center";
    context.textBaseline = "middle";
    for (const { radiusM, dashes, side } of RINGS) {
      context.setLineDash(dashes);
      context.beginPath();
      context.arc(0, 0, radiusM * PX_A_METRE, 0, 2 * Math.PI);
      context.stroke();
      const [label, y] = [`${count(radiusM)} m`, side * radiusM * PX_A_METRE];
      const width = context.measureText(label).width + 10;
      context.fillStyle = "#070913";
      context.fillRect(-width / 2, y - 14, width, 26);
      context.fillStyle = "#fff";
      context.fillText(label, 0, y);
    }
  }
}
