// The observatory's loop: move the camera, ask the workers, and draw what they answer.

import { button, enable, find, html, setText } from "../page/dom.js";
import { count, kib } from "../page/format.js";
import { RejectedError } from "../page/session.js";
import { frustum } from "./camera.js";
import { CameraControls } from "./camera-controls.js";
import { cards } from "./cards.js";
import { slide } from "./collision.js";
import { MemoryMap } from "./memory-map.js";
import { Picture } from "./picture.js";
import { recordedPath } from "./recorded-path.js";
import { aboutPath, advice, inView, tally } from "./status.js";
import { downtown, tour } from "./tour.js";
import { warmUp } from "./warm-up.js";
import { WorkerPool } from "./worker-pool.js";

/** @import { City } from "../page/city.js" */
/** @import { Guide } from "../page/record.js" */

/** The smallest is there for fallbacks, which need a chunk that is larger than a worker. */
const CAPACITIES = [8, 32, 64, 128, 256].map((size) => size * 1024);
const LOWEST_EYE_M = 3;
const LONGEST_STEP_S = 0.5;
const COUNTERS_EVERY_MS = 200;

export class Observatory {
  #section;
  #guide;
  #canvas;
  #pool;
  #picture;
  #map;
  #tour;
  #camera;
  #capacityButtons;
  #wantedCapacity = 0;
  #showsMarks = true;

  /**
   * @param {HTMLElement} section
   * @param {City} city
   * @param {Guide} guide
   * @param {() => void} onEviction
   */
  constructor(section, city, guide, onEviction) {
    this.#section = section;
    this.#guide = guide;
    this.#canvas = /** @type {HTMLCanvasElement} */ (find(".stage canvas", section));
    const centre = downtown(city);
    this.#pool = new WorkerPool(city, onEviction);
    this.#picture = new Picture(this.#canvas, this.#slot("picture"), city, centre);
    this.#map = new MemoryMap(/** @type {HTMLCanvasElement} */ (this.#slot("map")), city);

    const { poses, cuts = [], trace } = city.record;
    this.#tour = tour(city, centre);
    const recorded = poses.length > 0 ? recordedPath(poses, cuts) : undefined;
    if (recorded && (guide.opensOnPath || recorded.pausesS.length > 0)) {
      this.#slot("path").textContent = aboutPath(trace, recorded);
    }
    const paths = { tour: this.#tour, recorded, opensOnPath: guide.opensOnPath };
    this.#camera = new CameraControls(section, paths, (from, move) => {
      const { footprints } = this.#picture;
      const aboveGround = move.with(1, Math.max(move[1], centre.groundY + LOWEST_EYE_M - from[1]));
      if (footprints) return slide(city, footprints, from, aboveGround);
      return from.map((metres, axis) => metres + aboveGround[axis]);
    });

    this.#capacityButtons = CAPACITIES.map((capacity) =>
      button(kib(capacity), () => (this.#wantedCapacity = capacity)),
    );
    const group = { class: "switch capacities", role: "group", "aria-labelledby": "memory-label" };
    const label = html("span", { id: "memory-label" }, "Memory of each worker");
    const memory = html(
      "div",
      { class: "memory" },
      label,
      html("div", group, ...this.#capacityButtons),
    );
    this.#slot("controls").append(memory, ...this.#camera.elements);
    const marks = /** @type {HTMLInputElement} */ (this.#slot("marks"));
    marks.addEventListener("change", () => (this.#showsMarks = marks.checked));
    this.#slot("workers").append(...cards(this.#pool));
    this.#introduce(city);
  }

  /** Runs for as long as the page is open. Without a picture, the workers still run. */
  async run() {
    if (!(await this.#start())) return;
    /** @type {unknown[]} What the last frame was made from. */
    let drawnFrom = [];
    let [lastEye, lastMs, reportedMs] = [this.#camera.eye, performance.now(), -Infinity];
    for (;;) {
      await new Promise(requestAnimationFrame);
      const nowMs = performance.now();
      const seconds = Math.min((nowMs - lastMs) / 1000, LONGEST_STEP_S);
      lastMs = nowMs;
      const { top, bottom } = this.#section.getBoundingClientRect();
      if (bottom <= 0 || top >= innerHeight) continue;
      this.#camera.advance(seconds);

      const { eye, timeS, playing, mode } = this.#camera;
      const { clientWidth, clientHeight } = this.#canvas;
      const settings = [this.#wantedCapacity, this.#showsMarks, this.#picture.renderer];
      const inputs = [eye, timeS, playing, mode, clientWidth, clientHeight, ...settings];
      const unchanged = inputs.every((input, index) => input === drawnFrom[index]);
      this.#section.ariaBusy = playing ? null : `${!unchanged}`;
      if (unchanged) continue;
      drawnFrom = inputs;

      // While the clock stands still, the marks are those of the last move.
      if (playing) this.#pool.states.fade(seconds);
      else if (eye !== lastEye) this.#pool.states.fade();
      lastEye = eye;
      await this.#drawFrame(clientWidth / clientHeight);
      if (playing && nowMs - reportedMs < COUNTERS_EVERY_MS) continue;
      reportedMs = nowMs;
      this.#report();
    }
  }

  /** @param {string} name */
  #slot(name) {
    return find(`[data-slot=${name}]`, this.#section);
  }

  /** @param {City} city */
  #introduce({ record }) {
    const { label, buildings, credit } = record.city;
    const about = this.#slot("city");
    about.title = [label, `${count(buildings)} buildings`, ...(credit ? [credit] : [])].join(" · ");
    about.textContent = about.title;
    this.#slot("outlines").textContent = this.#guide.outlinesNote;
    const { length } = this.#pool.members;
    /** @type {Record<number, string | undefined>} */
    const names = { 1: "One worker lights", 6: "Six workers light" };
    find("h1", this.#section).textContent = `${names[length] ?? `${length} workers light`} a city`;
    if (length < record.workerCount) {
      this.#slot("fewer").textContent =
        `The record has ${count(record.workerCount)} workers, but the picture shares the city among ${length}.`;
    }
  }

  /** Says whether the workers can hold the city. */
  async #start() {
    const pool = this.#pool;
    try {
      await Promise.all([warmUp(pool, this.#tour, CAPACITIES), this.#picture.started]);
    } catch (error) {
      if (!(error instanceof RejectedError)) throw error;
      this.#slot("view").textContent = "";
      this.#slot("advice").textContent =
        `The workers cannot hold this city: ${error.message}. ${this.#guide.largeCityRemedy}`;
      for (const control of this.#capacityButtons) enable(control, false);
      this.#section.ariaBusy = "false";
      return false;
    }
    this.#wantedCapacity ||= pool.capacity;
    if (this.#wantedCapacity < pool.largest("metadataBytes")) this.#wantedCapacity = pool.capacity;
    for (const [index, control] of this.#capacityButtons.entries()) {
      if (CAPACITIES[index] >= pool.largest("metadataBytes")) continue;
      enable(control, false);
      control.title = "Too small for the list of a worker’s chunks";
    }
    return true;
  }

  /** @param {number} aspect */
  async #drawFrame(aspect) {
    const pool = this.#pool;
    const { eye, timeS, playing } = this.#camera;
    const grows = this.#wantedCapacity > pool.capacity;
    if (this.#wantedCapacity !== pool.capacity) await pool.configure(this.#wantedCapacity);
    const camera = frustum(eye, aspect);
    const view = { time: timeS, planes: camera.planes, camX: eye.x, camZ: eye.z };
    await pool.light(view);
    if (!playing) {
      // No next frame will fade the smaller capacity's marks, or light the tables just served.
      if (grows) pool.states.fade();
      await pool.light(view);
    }
    this.#map.draw(pool, eye, camera.halfAngle);
    const frame = { timeS, moving: playing, showsMarks: this.#showsMarks };
    await this.#picture.renderer?.draw(camera, pool, frame);
  }

  #report() {
    const pool = this.#pool;
    this.#slot("workers").replaceChildren(...cards(pool));
    setText(this.#slot("view"), inView(pool));
    this.#slot("tally").replaceChildren(...tally(pool));
    setText(this.#slot("advice"), advice(pool, this.#camera.mode, this.#guide.farPathRemedy));
    for (const [index, control] of this.#capacityButtons.entries()) {
      control.ariaPressed = `${CAPACITIES[index] === pool.capacity}`;
    }
  }
}
