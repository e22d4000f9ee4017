// The free camera: keys, dragging, and buttons for a screen without keys.

import { button } from "../page/dom.js";
import { axes } from "./camera.js";

/** @import { Eye } from "./camera.js" */
/** @typedef {{ ahead?: number, right?: number, up?: number, turn?: number, tilt?: number }} Motion */

const SPEED_M_S = 160;
const TURN_RAD_S = 1;
const DRAG_RAD_PX = 0.003;
/** What a press is worth at once, so that a short one counts however slow the frames are. */
const [KEY_S, BUTTON_S] = [0.04, 0.3];

/** @type {Record<string, Motion | undefined>} */
const KEYS = {
  KeyW: { ahead: 1 },
  KeyS: { ahead: -1 },
  KeyD: { right: 1 },
  KeyA: { right: -1 },
  KeyE: { up: 1 },
  KeyQ: { up: -1 },
  ArrowRight: { turn: 1 },
  ArrowLeft: { turn: -1 },
  ArrowUp: { tilt: 1 },
  ArrowDown: { tilt: -1 },
};
const BUTTONS = { Forward: { ahead: 1 }, Back: { ahead: -1 }, Up: { up: 1 }, Down: { up: -1 } };

export class Flight {
  /** @type {Set<Motion>} */
  #held = new Set();
  #steer;
  #floorY;

  /**
   * @param {HTMLElement} canvas
   * @param {HTMLElement} pad
   * @param {number} floorY The camera goes no lower.
   * @param {(change: (eye: Eye) => Eye) => void} steer
   */
  constructor(canvas, pad, floorY, steer) {
    this.#steer = steer;
    this.#floorY = floorY;
    canvas.addEventListener("keydown", (event) => {
      const motion = KEYS[event.code];
      if (!motion || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat) this.#move(motion, KEY_S);
      this.#held.add(motion);
    });
    canvas.addEventListener("keyup", ({ code }) => this.#held.delete(KEYS[code] ?? {}));
    canvas.addEventListener("blur", () => this.#held.clear());
    let [lastX, lastY] = [0, 0];
    canvas.addEventListener("pointerdown", ({ pointerId, clientX, clientY }) => {
      canvas.setPointerCapture(pointerId);
      [lastX, lastY] = [clientX, clientY];
    });
    canvas.addEventListener("pointermove", ({ pointerId, pointerType, clientX, clientY }) => {
      // A finger scrolls the page, unless the free camera was chosen.
      if (!canvas.hasPointerCapture(pointerId) || (pointerType === "touch" && pad.hidden)) return;
      this.#move({ turn: lastX - clientX, tilt: clientY - lastY }, DRAG_RAD_PX / TURN_RAD_S);
      [lastX, lastY] = [clientX, clientY];
    });
    for (const [label, motion] of Object.entries(BUTTONS)) {
      pad.append(button(label, () => this.#move(motion, BUTTON_S)));
    }
  }

  /**
   * Obeys the keys that are down.
   * @param {number} seconds
   */
  advance(seconds) {
    for (const motion of this.#held) this.#move(motion, seconds);
  }

  /**
   * @param {Motion} motion
   * @param {number} seconds
   */
  #move({ ahead = 0, right = 0, up = 0, turn = 0, tilt = 0 }, seconds) {
    this.#steer((eye) => {
      const frame = axes(eye);
      const metres = SPEED_M_S * seconds;
      const [x, y, z] = frame.forward.map((v, i) => metres * (ahead * v + right * frame.right[i]));
      return {
        x: eye.x + x,
        y: Math.max(eye.y + y + up * metres, this.#floorY),
        z: eye.z + z,
        heading: eye.heading + turn * TURN_RAD_S * seconds,
        pitch: Math.min(Math.max(eye.pitch + tilt * TURN_RAD_S * seconds, -1.5), 1.5),
      };
    });
  }
}
