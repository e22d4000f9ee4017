// Instrument 4: the record's sweep, and the reader's own runs beside it.

import { button, choice, enable, html, table } from "../page/dom.js";
import { count, kib, plural } from "../page/format.js";
import { RejectedError } from "../page/session.js";
import { chart } from "./budget-chart.js";
import { replay, summarise } from "./replay.js";

/** @import { Lab } from "./lab.js" */
/** @import { Summary } from "../page/record.js" */

/**
 * A finished run. It has no summary if the worker's metadata did not fit.
 * @typedef {{ id: number, capacity: number, summary?: Summary, ms: number, differences: string[] }} Run
 */

const CHARTED = /** @type {const} */ ([
  ["evict", "Evictions"],
  ["fallbacks", "Fallbacks"],
  ["noUpdate", "No-updates"],
]);
const COMPARED = /** @type {const} */ ([
  "ls",
  "peak",
  "evict",
  "dmaIn",
  "fallbacks",
  "unavailable",
  "initEvict",
  "noUpdate",
  "misses",
  "fullDetail",
  "analytic",
]);
const TOO_SMALL = "too small for the metadata";

/**
 * @param {HTMLElement} panel
 * @param {Lab} lab
 */
export function budget(panel, { city, newWorker }) {
  const { presets, workers, poses } = city.record;
  const ownWorker = newWorker("budget");
  const capacities = presets.map(({ capacity }) => capacity);
  const swept = presets.filter(({ reference }) => !reference).map(({ capacity }) => capacity);
  /** @type {Run[]} */
  const runs = [];
  let cancelling = new AbortController();

  const worker = choice(
    "Worker",
    workers.map(({ id }) => id),
  );
  const preset = choice("Preset", capacities, kib);
  preset.select.value = `${64 * 1024}`;
  const runOne = button("Run", () => runAll([Number(preset.select.value)]));
  const sweep = button(`Run all up to ${kib(Math.max(...swept))}`, () => runAll(swept));
  sweep.classList.add("primary");
  const cancel = button("Cancel", () => cancelling.abort());
  const progress = html("progress", { value: 0, "aria-label": "Progress" });
  const status = html("p", { role: "status" });
  const heading = html("h3");
  const charts = html("div", { class: "charts" });
  const log = html("div", { class: "log" });
  const recordTable = html("div");

  /**
   * @param {number} id
   * @param {number} capacity
   */
  const recorded = (id, capacity) =>
    presets[capacities.indexOf(capacity)].workers.find((summary) => summary.id === id);

  /** @param {boolean} running */
  function setRunning(running) {
    enable(runOne, !running);
    enable(sweep, !running);
    enable(cancel, running);
  }

  /**
   * @param {number} id
   * @param {number} capacity
   * @param {(share: number) => void} advance
   * @returns {Promise<Run>}
   */
  const run = (id, capacity, advance) =>
    ownWorker.enqueue(async (send) => {
      const startedMs = performance.now();
      const summary = await summarise(replay(send, city, id, capacity), ({ posesBegun }) => {
        cancelling.signal.throwIfAborted();
        advance(posesBegun / (poses.length + 1));
      }).catch((error) => {
        if (error instanceof RejectedError && error.code === "below-metadata") return undefined;
        throw error;
      });
      const differences = compare(summary, recorded(id, capacity));
      return { id, capacity, summary, ms: performance.now() - startedMs, differences };
    });

  /** @param {number[]} chosen */
  async function runAll(chosen) {
    const id = Number(worker.select.value);
    const [startedMs, earlier] = [performance.now(), runs.length];
    cancelling = new AbortController();
    progress.max = chosen.length;
    setRunning(true);
    try {
      for (const [index, capacity] of chosen.entries()) {
        status.textContent = `Running worker ${id} at ${kib(capacity)}…`;
        runs.push(await run(id, capacity, (share) => (progress.value = index + share)));
        show();
      }
    } catch (error) {
      if (error !== cancelling.signal.reason) throw error;
    } finally {
      const finished = runs.slice(earlier);
      const disagreeing = finished.filter(({ differences }) => differences.length > 0).length;
      const ending = finished.length === chosen.length ? "finished" : "stopped after";
      const seconds = ((performance.now() - startedMs) / 1000).toFixed(2);
      status.textContent = `Worker ${id} ${ending} ${finished.length} of ${chosen.length} in ${seconds} s. Disagreeing with the record: ${disagreeing}.`;
      progress.value = finished.length;
      setRunning(false);
      // The reader may have turned to another worker's charts.
      if (id !== Number(worker.select.value)) showIdle();
    }
  }

  function showIdle() {
    const id = Number(worker.select.value);
    const own = runs.filter((finished) => finished.id === id).length;
    status.textContent = `Worker ${id} has had ${plural(own, "run")} here.`;
    progress.value = 0;
  }

  function show() {
    const id = Number(worker.select.value);
    const own = runs.filter((finished) => finished.id === id);
    const summaries = capacities.map((capacity) => recorded(id, capacity));
    heading.textContent = `Worker ${id}, at each capacity`;
    charts.replaceChildren(
      ...CHARTED.map(([field, title]) => chart(title, field, presets, summaries, own)),
    );
    const headings = CHARTED.map(([, title]) => title);
    const rows = capacities.map((capacity, index) => [kib(capacity), ...cells(summaries[index])]);
    recordTable.replaceChildren(table(`Worker ${id}`, ["Preset", ...headings], rows));
    if (runs.length === 0) return;
    const columns = ["Run", ...headings, "Time", "Record"];
    log.replaceChildren(table("Your runs, newest first", columns, runs.map(logRow).reverse()));
  }

  worker.select.addEventListener("change", () => {
    show();
    if (cancel.ariaDisabled === "true") showIdle();
  });
  const keys = ["○ the record", "■ your run", "■≠ your run, where it disagrees"];
  panel.append(
    html("div", { class: "row" }, worker.field, preset.field, runOne, sweep, cancel),
    html("div", { class: "row status" }, progress, status),
    html(
      "div",
      {},
      heading,
      charts,
      html("ul", { class: "legend" }, ...keys.map((key) => html("li", {}, key))),
    ),
    log,
    html("details", {}, html("summary", {}, "The record as a table"), recordTable),
  );
  setRunning(false);
  showIdle();
  show();
}

/**
 * @param {Summary | undefined} found
 * @param {Summary | undefined} recorded
 */
function compare(found, recorded) {
  if (!found) return recorded ? [`${TOO_SMALL}, but the record ran`] : [];
  if (!recorded) return ["it ran, but the record did not"];
  return COMPARED.filter((field) => found[field] !== recorded[field]).map(
    (field) => `${field} is ${count(found[field])}, not ${count(recorded[field])}`,
  );
}

/** @param {Summary | undefined} summary */
const cells = (summary) =>
  summary ? CHARTED.map(([field]) => count(summary[field])) : [TOO_SMALL, "", ""];

/** @param {Run} run */
function logRow({ id, capacity, summary, ms, differences }) {
  const verdict =
    differences.length > 0
      ? html("strong", { class: "disagrees" }, `≠ ${differences.join("; ")}`)
      : "agrees";
  const name = `${differences.length > 0 ? "≠ " : ""}Worker ${id}, ${kib(capacity)}`;
  return [name, ...cells(summary), `${count(Math.round(ms))} ms`, verdict];
}
