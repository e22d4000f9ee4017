// The contract's replay: the order in which one worker is sent the record's path.

/** @import { City } from "../page/city.js" */
/** @import { Summary, Totals } from "../page/record.js" */
/** @import { Send } from "../page/session.js" */
/** @import { Accepted, Command, Done } from "../worker/protocol.js" */

/** @typedef {{ command: Command, reply: Accepted, posesBegun: number }} Step */

const BATCHES_PER_POSE = 2;
/** The contract counts a job in `noUpdate` only if it is nearer than this. */
const COUNTED_WITHIN_M = 1050;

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
    totals.noUpdate += withoutUpdate(last);
    totals.misses += last.misses.length;
    totals.fullDetail += last.fullDetail;
    totals.analytic += last.analytic;
  }
  return /** @type {Summary} */ ({ ...last, ...totals });
}

/** @param {Done} done */
function withoutUpdate(done) {
  const results = new Int32Array(done.results);
  let jobs = 0;
  for (let at = 0; at < results.length; at += 4) {
    const [, visible, distanceM, offset] = results.subarray(at, at + 4);
    if (visible === 1 && distanceM < COUNTED_WITHIN_M && offset === -1) jobs++;
  }
  return jobs;
}
