// Where the camera is and what time it is, and the controls that decide both.

import { button, find, html } from "../page/dom.js";
import { Flight } from "./flight.js";
import { recordedPath, tour } from "./tour.js";

/** @import { City } from "../page/city.js" */
/** @import { Downtown, Path } from "./tour.js" */

const SLIDER_STEPS = 200;

export class Pilot {
  /** @type {Path | undefined} None for the free camera. */
  #path;
  #share = 0;
  #flight;
  #pad;
  #slider = html("input", { type: "range", max: SLIDER_STEPS, "aria-label": "Place on the path" });
  #pause = button("Pause", () => this.#setPlaying(!this.playing));
  /** @type {Map<Path | undefined, HTMLButtonElement>} */
  #modes = new Map();
  playing = false;
  timeS = 0;

  /**
   * @param {HTMLElement} section
   * @param {City} city
   * @param {Downtown} centre
   */
  constructor(section, city, centre) {
    const scenic = tour(city, centre);
    const { poses } = city.record;
    /** A new object whenever the camera has moved. */
    this.eye = scenic.at(0);
    this.#pad = find("[data-slot=pad]", section);
    const canvas = find("canvas", section);
    this.#flight = new Flight(canvas, this.#pad, centre.groundY + 3, (change) => {
      this.#follow(undefined);
      this.eye = change(this.eye);
    });

    this.#offer("Tour", scenic);
    if (poses.length > 0) this.#offer("Recorded path", recordedPath(poses));
    this.#offer("Free camera", undefined).addEventListener("click", () => canvas.focus());
    this.#slider.addEventListener("input", () =>
      this.#seek(this.#slider.valueAsNumber / SLIDER_STEPS),
    );
    const group = { class: "switch", role: "group", "aria-label": "Camera" };
    this.controls = [html("div", group, ...this.#modes.values()), this.#pause, this.#slider];
    this.#follow(scenic);

    const stillness = matchMedia("(prefers-reduced-motion: reduce)");
    stillness.addEventListener("change", () => this.#setPlaying(!stillness.matches));
    this.#setPlaying(!stillness.matches);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.#flight.advance(seconds);
    if (!this.playing) return;
    this.timeS += seconds;
    if (this.#path) this.#seek((this.#share + seconds / this.#path.seconds) % 1);
  }

  /**
   * @param {string} label
   * @param {Path | undefined} path
   */
  #offer(label, path) {
    const mode = button(label, () => this.#follow(path));
    this.#modes.set(path, mode);
    return mode;
  }

  /** @param {Path | undefined} path */
  #follow(path) {
    this.#path = path;
    for (const [offered, mode] of this.#modes) mode.ariaPressed = `${offered === path}`;
    this.#slider.disabled = !path;
    this.#pad.hidden = Boolean(path);
    this.#seek(0);
  }

  /** @param {number} share */
  #seek(share) {
    if (!this.#path) return;
    this.#share = share;
    this.#slider.valueAsNumber = share * SLIDER_STEPS;
    this.eye = this.#path.at(share);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.playing = playing;
    this.#pause.textContent = playing ? "Pause" : "Play";
  }
}
