// The contract's replay: the order in which one worker is sent the record's path.

import { isNoUpdate, jobResults } from "../page/results.js";

/** @import { City } from "../page/city.js" */
/** @import { Summary, Totals } from "../page/record.js" */
/** @import { Send } from "../page/session.js" */
/** @import { Accepted, Command } from "../worker/protocol.js" */

/** @typedef {{ command: Command, reply: Accepted, posesBegun: number }} Step */

const BATCHES_PER_POSE = 2;

/**
 * Sends one command for each step that is asked of it.
 * @param {Send} send
 * @param {City} city
 * @param {number} id
 * @param {number} capacity
 * @returns {AsyncGenerator<Step, void>}
 */
export async function* replay(send, city, id, capacity) {
  const { workerCount, poses } = city.record;
  const jobs = city.ownedBy(id, workerCount);
  let posesBegun = 0;
  let frame = 0;
  /**
   * @template {Command} C
   * @param {C} command
   */
  const step = async (command) => ({ command, reply: await send(command), posesBegun });

  yield step(city.init(id, workerCount, capacity));
  for (const chunkId of jobs) yield step(city.table(chunkId));
  for (const { time, x, z, planes } of poses) {
    posesBegun++;
    const view = { time, camX: x, camZ: z, planes: Float32Array.from(planes) };
    for (let batch = 0; batch < BATCHES_PER_POSE; batch++) {
      const done = await step({ type: "jobs", frame: frame++, jobs, ...view });
      yield done;
      for (const chunkId of done.reply.misses) yield step(city.table(chunkId));
    }
  }
}

/**
 * A replay's final telemetry and its totals.
 * @param {AsyncIterable<Step>} steps
 * @param {(step: Step) => void} watch It can throw, to end the replay.
 */
export async function summarise(steps, watch) {
  /** @type {Totals} */
  const totals = { initEvict: 0, noUpdate: 0, misses: 0, fullDetail: 0, analytic: 0 };
  let last;
  for await (const step of steps) {
    watch(step);
    last = step.reply;
    if (step.posesBegun === 0) totals.initEvict = last.evict;
    if (last.type !== "done") continue;
    totals.noUpdate += jobResults(last).filter(isNoUpdate).length;
    totals.misses += last.misses.length;
    totals.fullDetail += last.fullDetail;
    totals.analytic += last.analytic;
  }
  return /** @type {Summary} */ ({ ...last, ...totals });
}
