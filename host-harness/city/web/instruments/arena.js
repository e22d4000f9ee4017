// Instrument 6: one worker's replay, stopping at each command that changes its arena.

import { button, choice, enable, figures, html } from "../page/dom.js";
import { bytes, count, kib, plural } from "../page/format.js";
import { RejectedError } from "../page/session.js";
import { blockList, blockSum } from "./arena-blocks.js";
import { strips } from "./arena-strips.js";
import { ReplayCursor } from "./replay-cursor.js";
import { eventList } from "./script.js";

/** @import { Preset } from "../page/record.js" */
/** @import { Lab } from "./lab.js" */
/** @import { Change } from "./replay-cursor.js" */

const PLAY_INTERVAL_MS = 800;
const FIRST_CAPACITY = 64 * 1024;

/** @param {Change} change */
const anything = ({ after }) => after.events.length > 0;
/** @param {Change} change */
const eviction = ({ evicted }) => evicted > 0;

/**
 * @param {HTMLElement} panel
 * @param {Lab} lab
 */
export async function arena(panel, { city, newWorker }) {
  const { workers, presets, poses } = city.record;
  const ownWorker = newWorker("arena");
  const worker = choice(
    "Worker",
    workers.map(({ id }) => id),
  );
  const preset = choice(
    "Capacity",
    presets.map(({ capacity }) => capacity),
    kib,
  );
  const step = button("Next change", () => pauseAndSearch(nextChange));
  step.classList.add("primary");
  const skip = button("Next eviction", () => pauseAndSearch(nextEviction));
  const play = button("Play", () => setPlaying(play.ariaPressed !== "true"));
  const status = html("p", { role: "status" });
  const state = html("div", { class: "stack readings" });
  /** @type {ReplayCursor} */
  let cursor;
  let timer = 0;
  let playedStep = Promise.resolve();

  /** @param {boolean} playing */
  function setPlaying(playing) {
    play.ariaPressed = `${playing}`;
    status.ariaLive = playing ? "off" : "polite";
    clearInterval(timer);
    if (playing) timer = setInterval(playStep, PLAY_INTERVAL_MS);
  }

  function playStep() {
    if (!panel.ariaBusy) playedStep = search(nextChange);
  }

  /**
   * What the reader asks for stays in view. It waits for Play's last step, which may be under way.
   * @param {Search} find
   */
  async function pauseAndSearch(find) {
    setPlaying(false);
    await playedStep;
    await search(find);
  }

  /**
   * Each kind of search gives what is to be said if it finds nothing.
   * @typedef {(from: ReplayCursor) => Promise<(Node | string)[] | undefined>} Search
   */

  /** @type {Search} */
  async function nextChange(from) {
    if (await from.advance(anything)) return undefined;
    if (from === cursor) setPlaying(false);
    return ["The path has ended. This was its last change."];
  }

  /** @type {Search} */
  async function nextEviction(from) {
    const { id, capacity } = from;
    const passed = from.current?.step.reply.evict ?? 0;
    // The record saves a search of the whole path, where there is nothing to find.
    const recorded = recordedEvictions(presets, id, capacity) ?? Infinity;
    if (passed < recorded && (await from.advance(eviction))) return undefined;
    if (!from.current) await from.advance(anything);

    const verdict = `Worker ${id} evicts nothing${passed > 0 ? " more" : ""} at ${kib(capacity)} on this path. `;
    const offered = evictingCapacity(presets, id, capacity);
    if (!offered) return [verdict, passed > 0 ? "" : "Nor does it at any other preset."];
    const accept = () => {
      preset.select.value = `${offered}`;
      skip.focus();
      begin(nextEviction);
    };
    return [verdict, button(`Try ${kib(offered)}`, accept)];
  }

  /** @param {Search} find */
  async function search(find) {
    if (panel.ariaBusy) return;
    const from = cursor;
    panel.ariaBusy = "true";
    const failure = await find(from).catch((error) => {
      if (error instanceof RejectedError) return [`The worker rejects init: ${error.message}.`];
      throw error;
    });
    if (from !== cursor) return;
    panel.ariaBusy = null;
    const change = from.current;
    status.replaceChildren(...(failure ?? (change ? [place(change, poses.length)] : [])));
    state.replaceChildren(...(change ? describe(change) : []));
    for (const control of [step, skip, play]) enable(control, change !== undefined);
    if (!change) setPlaying(false);
  }

  /** @param {Search} find */
  function begin(find) {
    setPlaying(false);
    cursor?.abandon();
    const [id, capacity] = [worker, preset].map(({ select }) => Number(select.value));
    cursor = new ReplayCursor(ownWorker, city, id, capacity);
    panel.ariaBusy = null;
    status.textContent = `Replaying worker ${id} at ${kib(capacity)}…`;
    return search(find);
  }

  for (const { select } of [worker, preset]) {
    select.addEventListener("change", () => begin(nextEviction));
  }
  const restart = button("Restart", () => begin(nextChange));
  const controls = [worker.field, preset.field, step, skip, play, restart];
  panel.append(html("div", { class: "row" }, ...controls), status, state);
  const firstEvicting = evictingCapacity(presets, workers[0].id, FIRST_CAPACITY + 1);
  preset.select.value = `${firstEvicting ?? FIRST_CAPACITY}`;
  await begin(nextEviction);
}

/**
 * @param {Preset[]} presets
 * @param {number} id
 * @param {number} capacity
 */
function recordedEvictions(presets, id, capacity) {
  const preset = presets.find((candidate) => candidate.capacity === capacity);
  return preset?.workers.find((summary) => summary.id === id)?.evict;
}

/**
 * Another preset at which the record has the worker evict: the nearest below, or else above.
 * @param {Preset[]} presets
 * @param {number} id
 * @param {number} capacity
 */
function evictingCapacity(presets, id, capacity) {
  const evicting = presets
    .map((preset) => preset.capacity)
    .filter((other) => other !== capacity && recordedEvictions(presets, id, other));
  return evicting.findLast((other) => other < capacity) ?? evicting.at(0);
}

/**
 * @param {Change} change
 * @param {number} poses
 */
function place({ step: { command, posesBegun }, evicted }, poses) {
  const when = posesBegun === 0 ? "Loading" : `Pose ${count(posesBegun)} of ${count(poses)}`;
  const outcome = evicted > 0 ? ` It evicted ${plural(evicted, "chunk")}.` : "";
  if (command.type === "table") return `${when}: the table of chunk ${command.chunkId}.${outcome}`;
  if (command.type === "jobs") return `${when}: the batch of frame ${command.frame}.${outcome}`;
  return `${when}: init.`;
}

/** @param {Change} change */
function describe({ step: { reply }, before, after }) {
  const readings = figures("figures", {
    "Held, ls": bytes(reply.ls),
    "High-water mark": bytes(reply.arena.highWater),
    Peak: bytes(reply.arena.peak),
    Evictions: count(reply.evict),
  });
  const heading = `The command’s ${plural(after.events.length + after.eventsDropped, "event")}, in order`;
  const events = eventList(after, (id) => `#${id}`);
  return [
    strips(before, after),
    blockSum(after.blocks, reply.ls),
    readings,
    html("div", { class: "steady" }, html("h3", {}, heading), events),
    blockList(after.blocks),
  ];
}
