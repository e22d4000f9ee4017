// Where the camera is and what time it is, and the controls that decide both.

import { button, find, html } from "../page/dom.js";
import { clock } from "../page/format.js";
import { FreeCameraInput, resolve } from "./free-camera.js";

/** @import { Path } from "./camera.js" */
/** @import { Motion } from "./free-camera.js" */
/** @typedef {"Tour" | "Recorded path" | "Free camera"} ModeName */
/** @typedef {{ name: ModeName, path?: Path, share: number, button: HTMLButtonElement }} Mode */
/** @typedef {(from: number[], move: number[]) => number[]} Mover Says where a move ends. */

const SLIDER_STEPS = 200;

export class CameraControls {
  /** @type {Mode[]} Each keeps its place while another is in use. */
  #modes = [];
  #mode;
  #free;
  #input;
  #mover;
  #pad;
  #slider = html("input", { type: "range", max: SLIDER_STEPS, "aria-label": "Place on the path" });
  #clock = html("span", { class: "clock" });
  #pause = button("Pause", () => this.#setPlaying(!this.playing));
  #isSliderHeld = false;
  playing = false;
  timeS = 0;

  /**
   * @param {HTMLElement} section
   * @param {{ tour: Path, recorded?: Path, opensOnPath: boolean }} paths
   * @param {Mover} mover
   */
  constructor(section, { tour, recorded, opensOnPath }, mover) {
    /** A new object whenever the camera has moved. */
    this.eye = tour.at(0);
    this.#mover = mover;
    this.#pad = find("[data-slot=pad]", section);
    this.#input = new FreeCameraInput(find(".stage canvas", section), this.#pad, this.#steer);

    this.#mode = this.#offer("Tour", tour);
    const recordedMode = recorded && this.#offer("Recorded path", recorded);
    if (recordedMode && opensOnPath) this.#mode = recordedMode;
    this.#free = this.#offer("Free camera");
    this.#slider.addEventListener("input", () =>
      this.#seek(this.#slider.valueAsNumber / SLIDER_STEPS),
    );
    this.#slider.addEventListener("pointerdown", ({ button }) => {
      this.#isSliderHeld = button === 0;
    });
    // The pointer may be let go anywhere, or the window may lose it.
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(type, () => (this.#isSliderHeld = false));
    }
    const group = { class: "switch", role: "group", "aria-label": "Camera" };
    const modes = html("div", group, ...this.#modes.map((mode) => mode.button));
    const transport = html("div", { class: "transport" }, this.#pause, this.#slider, this.#clock);
    this.elements = [modes, transport];
    this.#choose(this.#mode);

    const stillness = matchMedia("(prefers-reduced-motion: reduce)");
    stillness.addEventListener("change", () => this.#setPlaying(!stillness.matches));
    this.#setPlaying(!stillness.matches);
  }

  get mode() {
    return this.#mode.name;
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.#input.advance(seconds);
    if (!this.playing) return;
    this.timeS += seconds;
    const { path, share } = this.#mode;
    if (path && !this.#isSliderHeld) this.#seek((share + seconds / path.seconds) % 1);
  }

  /** @type {(motion: Motion, seconds: number) => void} */
  #steer = (motion, seconds) => {
    if (this.#mode !== this.#free) this.#choose(this.#free);
    const { move, heading, pitch } = resolve(this.eye, motion, seconds);
    const [x, y, z] = this.#mover([this.eye.x, this.eye.y, this.eye.z], move);
    this.eye = { x, y, z, heading, pitch };
  };

  /**
   * @param {ModeName} name
   * @param {Path} [path]
   */
  #offer(name, path) {
    /** @type {Mode} */
    const mode = { name, path, share: 0, button: button(name, () => this.#choose(mode)) };
    this.#modes.push(mode);
    return mode;
  }

  /** @param {Mode} mode */
  #choose(mode) {
    this.#mode = mode;
    for (const offered of this.#modes) offered.button.ariaPressed = `${offered === mode}`;
    this.#slider.disabled = !mode.path;
    this.#pad.hidden = Boolean(mode.path);
    if (mode.path) this.#input.releaseAll();
    this.#seek(mode.share);
  }

  /** @param {number} share */
  #seek(share) {
    const { path } = this.#mode;
    this.#clock.textContent = path ? `${clock(share * path.seconds)} / ${clock(path.seconds)}` : "";
    if (!path) return;
    this.#mode.share = share;
    this.#slider.valueAsNumber = share * SLIDER_STEPS;
    this.eye = path.at(share);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.playing = playing;
    this.#pause.textContent = playing ? "Pause" : "Play";
  }
}
