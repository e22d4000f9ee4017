// The free camera's input: keys, dragging, and buttons for a screen without keys.

import { html } from "../page/dom.js";
import { axes } from "./camera.js";

/** @import { Eye } from "./camera.js" */
/** @typedef {{ ahead?: number, right?: number, up?: number, turn?: number, tilt?: number }} Motion */

const SPEED_M_S = 160;
const TURN_RAD_S = 1;
const DRAG_RAD_PX = 0.003;
/** A press that moves less is a click, however unsteady. */
const LEAST_DRAG_PX = 6;
/** What a press is worth at once, so that a short one counts however slow the frames are. */
const [KEY_S, BUTTON_S] = [0.04, 0.15];
/** The keys belong to the picture while this much of it is on the screen. */
const LEAST_SHARE_SHOWN = 0.25;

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

/**
 * @param {Eye} eye
 * @param {Motion} motion
 * @param {number} seconds
 * @returns {{ move: number[], heading: number, pitch: number }} The move is in metres east, up and south.
 */
export function resolve(eye, { ahead = 0, right = 0, up = 0, turn = 0, tilt = 0 }, seconds) {
  const frame = axes(eye);
  const direction = frame.forward.map((value, i) => ahead * value + right * frame.right[i]);
  direction[1] += up;
  return {
    move: direction.map((value) => value * SPEED_M_S * seconds),
    heading: eye.heading + turn * TURN_RAD_S * seconds,
    pitch: Math.min(Math.max(eye.pitch + tilt * TURN_RAD_S * seconds, -1.5), 1.5),
  };
}

export class FreeCameraInput {
  /** @type {Set<Motion>} */
  #held = new Set();
  #canvas;
  #pad;
  #steer;

  /**
   * @param {HTMLElement} canvas
   * @param {HTMLElement} pad Hidden unless the free camera is in use.
   * @param {(motion: Motion, seconds: number) => void} steer
   */
  constructor(canvas, pad, steer) {
    this.#canvas = canvas;
    this.#pad = pad;
    this.#steer = steer;
    this.#listenToKeys();
    this.#listenToDrags();
    for (const [label, motion] of Object.entries(BUTTONS)) pad.append(this.#button(label, motion));
    addEventListener("blur", () => this.releaseAll());
  }

  /**
   * Obeys the keys and buttons that are down.
   * @param {number} seconds
   */
  advance(seconds) {
    for (const motion of this.#held) this.#steer(motion, seconds);
  }

  releaseAll() {
    this.#held.clear();
  }

  #listenToKeys() {
    addEventListener("keydown", (event) => {
      const motion = KEYS[event.code];
      if (!motion || !this.#owns(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#steer(motion, KEY_S);
      this.#held.add(motion);
    });
    addEventListener("keyup", ({ code }) => this.#held.delete(KEYS[code] ?? {}));
  }

  /**
   * The letters work wherever the focus is. The arrows also scroll pages and work sliders.
   * @param {KeyboardEvent} event
   */
  #owns({ code, target, ctrlKey, metaKey, altKey }) {
    const { top, bottom, height } = this.#canvas.getBoundingClientRect();
    const shownPx = Math.min(bottom, innerHeight) - Math.max(top, 0);
    if (ctrlKey || metaKey || altKey || shownPx < LEAST_SHARE_SHOWN * height) return false;
    if (!code.startsWith("Arrow") || target === this.#canvas) return true;
    return (
      !this.#pad.hidden &&
      !(target instanceof Element && target.matches("select, :enabled[type=range]"))
    );
  }

  #listenToDrags() {
    const canvas = this.#canvas;
    /** @type {{ pointerId: number, x: number, y: number, begun: boolean } | undefined} */
    let drag;
    canvas.addEventListener("pointerdown", ({ pointerId, pointerType, button, x, y }) => {
      // A finger scrolls the page, unless the free camera was chosen.
      if (drag || button !== 0 || (pointerType === "touch" && this.#pad.hidden)) return;
      canvas.setPointerCapture(pointerId);
      drag = { pointerId, x, y, begun: false };
    });
    canvas.addEventListener("pointermove", ({ pointerId, x, y }) => {
      if (drag?.pointerId !== pointerId) return;
      if (!drag.begun && Math.hypot(x - drag.x, y - drag.y) < LEAST_DRAG_PX) return;
      this.#steer({ turn: drag.x - x, tilt: y - drag.y }, DRAG_RAD_PX / TURN_RAD_S);
      drag = { pointerId, x, y, begun: true };
    });
    canvas.addEventListener("lostpointercapture", ({ pointerId }) => {
      if (drag?.pointerId === pointerId) drag = undefined;
    });
  }

  /**
   * @param {string} label
   * @param {Motion} motion
   */
  #button(label, motion) {
    const button = html("button", { type: "button" }, label);
    button.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      this.#steer(motion, BUTTON_S);
      this.#held.add(motion);
    });
    button.addEventListener("keydown", ({ key }) => {
      if (key === " " || key === "Enter") this.#held.add(motion);
    });
    for (const ending of ["lostpointercapture", "keyup", "blur"]) {
      button.addEventListener(ending, () => this.#held.delete(motion));
    }
    // A click without a pointer comes from a key or from assistive technology.
    button.addEventListener("click", ({ detail }) => detail === 0 && this.#steer(motion, BUTTON_S));
    // A finger that is held down would open a menu.
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    return button;
  }
}
