// The observatory's loop: move the camera, ask the six workers, and draw what they answer.

import { button, find, html } from "../page/dom.js";
import { cause, count, kib } from "../page/format.js";
import { Refused } from "../page/session.js";
import { lens } from "./camera.js";
import { cards } from "./cards.js";
import { Crew } from "./crew.js";
import { Pilot } from "./pilot.js";
import { Renderer } from "./renderer.js";
import { downtown } from "./tour.js";

/** @import { City } from "../page/city.js" */

const CAPACITIES = [64, 128, 256].map((size) => size * 1024);
const LONGEST_STEP_S = 0.5;
const COUNTERS_EVERY_MS = 200;

/**
 * Runs for as long as the page is open. Without a picture, the workers still run.
 * @param {HTMLElement} section
 * @param {City} city
 * @param {() => void} onEviction
 */
export async function observatory(section, city, onEviction) {
  const canvas = /** @type {HTMLCanvasElement} */ (find("canvas", section));
  const slot = (/** @type {string} */ name) => find(`[data-slot=${name}]`, section);
  const { label, buildings, credit } = city.record.city;
  const about = [label, `${count(buildings)} buildings`, ...(credit ? [credit] : [])];
  slot("city").textContent = about.join(" · ");
  /** @type {(topic: "picture" | "refusal", text: string) => void} */
  const remark = (topic, text) => slot(topic).replaceChildren(text);

  const centre = downtown(city);
  const pilot = new Pilot(section, city, centre);
  const crew = new Crew(city, onEviction);
  let [capacity, wantedCapacity] = [CAPACITIES[2], CAPACITIES[2]];
  const sizes = CAPACITIES.map((size) => button(kib(size), () => (wantedCapacity = size)));
  const group = { class: "switch", role: "group", "aria-label": "Capacity of each worker" };
  slot("controls").append(...pilot.controls, html("div", group, ...sizes));

  /** @type {Renderer | undefined} */
  let renderer;
  /** @type {unknown[]} What the picture was last made from. */
  let drawnFrom = [];
  async function startRenderer() {
    try {
      renderer = await Renderer.create(canvas, city, centre);
      remark("picture", "");
    } catch (error) {
      remark("picture", `No picture: ${cause(error)} The workers and the instruments still run.`);
    }
  }
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
    renderer = undefined;
    remark("picture", "The browser has taken the picture away for now.");
  });
  canvas.addEventListener("webglcontextrestored", startRenderer);

  /** All six keep one capacity, so if any refuses the new one, all go back. */
  async function configure() {
    const requested = wantedCapacity;
    try {
      await crew.configure(requested);
      capacity = requested;
      remark("refusal", "");
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      remark("refusal", `A worker rejects ${kib(requested)}: ${error.message}.`);
      wantedCapacity = capacity;
      await crew.configure(capacity);
    }
  }

  function report() {
    slot("crew").replaceChildren(...cards(crew));
    slot("view").textContent =
      `${count(crew.visible.length)} of ${count(city.chunks.length)} chunks in view`;
    for (const [index, size] of sizes.entries())
      size.ariaPressed = `${CAPACITIES[index] === capacity}`;
  }

  let onScreen = true;
  new IntersectionObserver((entries) => {
    onScreen = entries[entries.length - 1].isIntersecting;
  }).observe(section);

  try {
    await Promise.all([crew.init(capacity), startRenderer()]);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    remark("refusal", `Six workers cannot hold this city: ${error.message}.`);
    return;
  }

  let [lastMs, reportedMs] = [performance.now(), -Infinity];
  for (;;) {
    await new Promise(requestAnimationFrame);
    const nowMs = performance.now();
    const seconds = Math.min((nowMs - lastMs) / 1000, LONGEST_STEP_S);
    lastMs = nowMs;
    if (!onScreen) continue;
    pilot.advance(seconds);

    const { eye, timeS, playing } = pilot;
    const { clientWidth: width, clientHeight: height } = canvas;
    const inputs = [eye, timeS, playing, wantedCapacity, width, height, renderer];
    const unchanged = inputs.every((input, index) => input === drawnFrom[index]);
    section.ariaBusy = `${!unchanged && !playing}`;
    if (unchanged) continue;
    const first = drawnFrom.length === 0;
    drawnFrom = inputs;

    if (wantedCapacity !== capacity) await configure();
    const camera = lens(eye, width / height);
    const view = { time: timeS, planes: camera.planes, camX: eye.x, camZ: eye.z };
    await crew.light(view);
    // No next frame will light the tables that were just served.
    if (first || !playing) await crew.light(view);
    await renderer?.draw(camera, crew, timeS, playing);
    if (playing && nowMs - reportedMs < COUNTERS_EVERY_MS) continue;
    reportedMs = nowMs;
    report();
  }
}
