// Instrument 6: one worker's replay, stopping at each command that changes its arena.

import { button, choice, enable, figures, html } from "../page/dom.js";
import { bytes, count, kib } from "../page/format.js";
import { Refused } from "../page/session.js";
import { strips } from "./arena-strips.js";
import { replay } from "./replay.js";
import { eventList, partLegend } from "./script.js";

/** @import { City } from "../page/city.js" */
/** @import { Lab } from "../page/main.js" */
/** @import { Bench, Send } from "../page/session.js" */
/** @import { Observed } from "../worker/protocol.js" */
/** @import { Step } from "./replay.js" */

/** @typedef {{ step: Step, before?: Observed, after: Observed }} Change */

const PLAY_INTERVAL_MS = 800;
/** A long path must not keep the worker from the other instruments. */
const MAX_COMMANDS_A_PRESS = 2000;

/** @param {Change} change */
const anything = ({ after }) => after.events.length > 0;
/** @param {Change} change */
const eviction = ({ after }) => after.events.some(({ kind }) => kind === "evicted");

/** A replay that can wait, while other instruments use the worker. */
class Walk {
  #user = Symbol();
  #bench;
  #begin;
  /** @type {AsyncGenerator<Step, void> | undefined} */
  #steps;
  #taken = 0;
  #observing = true;
  /** @type {Observed | undefined} */
  #seen;
  ended = false;

  /**
   * @param {Bench} bench
   * @param {City} city
   * @param {number} id
   * @param {number} capacity
   */
  constructor(bench, city, id, capacity) {
    this.#bench = bench;
    /** @param {Send} send */
    this.#begin = (send) =>
      replay((command) => send({ ...command, observe: this.#observing }), city, id, capacity);
  }

  /**
   * Goes on to the next change that is `wanted`. Failing that, gives the last that it passed.
   * @param {(change: Change) => boolean} wanted
   */
  advance(wanted) {
    return this.#bench.turn(async (send, undisturbed) => {
      const steps = undisturbed && this.#steps ? this.#steps : await this.#catchUp(send);
      /** @type {Change | undefined} */
      let last;
      for (let sent = 0; sent < MAX_COMMANDS_A_PRESS; sent++) {
        const next = await steps.next();
        this.ended = next.done === true;
        if (next.done) break;
        const after = /** @type {Observed} */ (next.value.reply.observed);
        const change = { step: next.value, before: this.#seen, after };
        this.#taken++;
        this.#seen = after;
        if (wanted(change)) return change;
        if (anything(change)) last = change;
      }
      return last;
    }, this.#user);
  }

  /**
   * The same commands bring the worker back to the same state.
   * @param {Send} send
   */
  async #catchUp(send) {
    this.#steps = this.#begin(send);
    this.#observing = false;
    for (let step = 0; step < this.#taken; step++) await this.#steps.next();
    this.#observing = true;
    return this.#steps;
  }
}

/**
 * @param {HTMLElement} panel
 * @param {Lab} lab
 */
export async function arena(panel, { city, bench }) {
  const { workers, presets, poses } = city.record;
  const worker = choice(
    "Worker",
    workers.map(({ id }) => id),
  );
  const preset = choice(
    "Capacity",
    presets.map(({ capacity }) => capacity),
    kib,
  );
  preset.select.value = `${64 * 1024}`;
  const step = button("Next change", () => advance(anything));
  step.classList.add("primary");
  const skip = button("Next eviction", () => advance(eviction));
  const play = button("Play", () => setPlaying(play.ariaPressed !== "true"));
  const status = html("p", { role: "status" });
  const state = html("div", { class: "stack" });
  /** @type {Walk} */
  let walk;
  let timer = 0;

  /** @param {boolean} playing */
  function setPlaying(playing) {
    play.ariaPressed = `${playing}`;
    status.ariaLive = playing ? "off" : "polite";
    clearInterval(timer);
    if (playing) timer = setInterval(() => panel.ariaBusy || advance(anything), PLAY_INTERVAL_MS);
  }

  /** @param {(change: Change) => boolean} wanted */
  async function advance(wanted) {
    const current = walk;
    panel.ariaBusy = "true";
    const outcome = await current.advance(wanted).catch((error) => {
      if (error instanceof Refused) return error;
      throw error;
    });
    if (current !== walk) return;
    panel.ariaBusy = null;
    if (outcome instanceof Refused) {
      status.textContent = `The worker rejects init: ${outcome.message}.`;
      state.replaceChildren();
    } else {
      if (outcome) state.replaceChildren(...describe(outcome));
      const idle = `Nothing changed in ${count(MAX_COMMANDS_A_PRESS)} commands.`;
      status.textContent = outcome ? place(outcome.step, poses.length) : idle;
      if (walk.ended) status.textContent = "The path has ended. This was its last change.";
    }
    const open = !walk.ended && !(outcome instanceof Refused);
    for (const control of [step, skip, play]) enable(control, open);
    if (!open) setPlaying(false);
  }

  /** @param {(change: Change) => boolean} wanted */
  function begin(wanted) {
    walk = new Walk(bench, city, Number(worker.select.value), Number(preset.select.value));
    return advance(wanted);
  }

  for (const { select } of [worker, preset])
    select.addEventListener("change", () => begin(eviction));
  const restart = button("Restart", () => begin(anything));
  const controls = [worker.field, preset.field, step, skip, play, restart];
  panel.append(html("div", { class: "row" }, ...controls), status, state);
  setPlaying(false);
  await begin(eviction);
}

/**
 * @param {Step} step
 * @param {number} poses
 */
function place({ command, posesBegun }, poses) {
  const when = posesBegun === 0 ? "Loading" : `Pose ${posesBegun} of ${poses}`;
  if (command.type === "table") return `${when}: the table of chunk ${command.chunkId}.`;
  return command.type === "jobs"
    ? `${when}: the jobs of frame ${command.frame}.`
    : `${when}: init.`;
}

/** @param {Change} change */
function describe({ step: { reply }, before, after }) {
  const readings = figures("figures", {
    ls: bytes(reply.ls),
    "Arena’s high water": bytes(reply.arena.highWater),
    "Arena’s peak": bytes(reply.arena.peak),
    Evictions: count(reply.evict),
  });
  return [
    html("div", {}, strips(before, after), partLegend()),
    html(
      "div",
      { class: "halves steady" },
      readings,
      eventList(after, (id) => `#${id}`),
    ),
  ];
}
