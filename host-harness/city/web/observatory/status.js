// The observatory's messages. Each is worked out afresh from the present state, so none outlives its cause.

import { html } from "../page/dom.js";
import { clock, count, plural } from "../page/format.js";
import { LIGHT_WITHIN_M } from "../page/results.js";

/** @import { ModeName } from "./camera-controls.js" */
/** @import { RecordedPath } from "./recorded-path.js" */
/** @import { WorkerPool } from "./worker-pool.js" */

/**
 * Names the recorded path, and accounts for the time by which it is shorter here than in its file.
 * @param {string} name
 * @param {RecordedPath} path
 */
export function aboutPath(name, { seconds, pausesS }) {
  const about = `Recorded path: ${name}.`;
  if (pausesS.length === 0) return about;
  const skippedS = pausesS.reduce((sum, pauseS) => sum + pauseS);
  const skipping = `skipping ${plural(pausesS.length, "pause")} (${clock(skippedS)})`;
  return `${about} It lasts ${clock(seconds + skippedS)}, and plays in ${clock(seconds)} by ${skipping}.`;
}

/** @param {WorkerPool} pool */
export const inView = ({ states, visible }) =>
  `${count(visible.length)} of ${count(states.chunks.length)} chunks in view`;

/**
 * The counts beside the picture, with their colours: on a phone, the legend is off the screen.
 * @param {WorkerPool} pool
 */
export function tally({ states: { chunks } }) {
  const evicted = chunks.filter(({ residency }) => residency === "evicted").length;
  const fellBack = chunks.filter(({ fallbackMark }) => fallbackMark > 0).length;
  return [
    html("span", {}, html("i", { class: "is-evicted" }), `${count(evicted)} evicted`),
    html("span", {}, html("i", { class: "is-fallback" }), `${count(fellBack)} falling back`),
  ];
}

/**
 * Why the picture is empty or dark, and what to do. It is "" if all is well.
 * @param {WorkerPool} pool
 * @param {ModeName} mode
 * @param {string} farPathRemedy
 */
export function advice({ nearestM, visible }, mode, farPathRemedy) {
  if (nearestM < LIGHT_WITHIN_M) {
    return visible.length > 0 ? "" : "No building is in view: the camera faces away from the city.";
  }
  const far = `The camera is ${count(Math.round(nearestM / 100) / 10)} km from the nearest chunk, and nothing is lit beyond ${count(LIGHT_WITHIN_M)} m.`;
  if (mode === "Tour") return far;
  const goBack = `${far} Choose Tour to go back.`;
  return mode === "Recorded path" ? `${goBack} ${farPathRemedy}`.trim() : goBack;
}
