// A place in one worker's replay, which moves from one change of its arena to a later one.

import { replay } from "./replay.js";

/** @import { City } from "../page/city.js" */
/** @import { Send, SessionQueue } from "../page/session.js" */
/** @import { Observed } from "../worker/protocol.js" */
/** @import { Step } from "./replay.js" */

/**
 * One command, the arena before and after it, and how many entries it evicted.
 * @typedef {{ step: Step, before?: Observed, after: Observed, evicted: number }} Change
 */

export class ReplayCursor {
  #worker;
  #begin;
  /** @type {AsyncGenerator<Step, void> | undefined} None unless the worker is at the cursor. */
  #steps;
  #commands = 0;
  #observing = true;
  #abandoned = false;
  /** @type {Change | undefined} */
  current;

  /**
   * @param {SessionQueue} worker
   * @param {City} city
   * @param {number} id
   * @param {number} capacity
   */
  constructor(worker, city, id, capacity) {
    this.#worker = worker;
    this.id = id;
    this.capacity = capacity;
    /** @param {Send} send */
    this.#begin = (send) =>
      replay((command) => send({ ...command, observe: this.#observing }), city, id, capacity);
  }

  /** Ends its search, so that another cursor can have the worker. */
  abandon() {
    this.#abandoned = true;
  }

  /**
   * Moves to the next change that is `wanted`, and says whether there was one. If not, it stays.
   * @param {(change: Change) => boolean} wanted
   */
  advance(wanted) {
    return this.#worker.enqueue(async (send) => {
      const steps = this.#steps ?? (await this.#replayToCursor(send));
      this.#steps = undefined;
      let last = this.current;
      for (let commands = this.#commands + 1; !this.#abandoned; commands++) {
        const { value: step } = await steps.next();
        if (!step) break;
        const after = /** @type {Observed} */ (step.reply.observed);
        // This run has written nothing beyond its peak. What lies there was left by an earlier one.
        new Uint8Array(after.bytes).fill(0, step.reply.arena.peak);
        const evicted = step.reply.evict - (last?.step.reply.evict ?? 0);
        last = { step, before: last?.after, after, evicted };
        if (!wanted(last)) continue;
        [this.current, this.#commands, this.#steps] = [last, commands, steps];
        return true;
      }
      return false;
    });
  }

  /**
   * The same commands bring the worker back to the same state.
   * @param {Send} send
   */
  async #replayToCursor(send) {
    const steps = this.#begin(send);
    this.#observing = false;
    for (let sent = 0; sent < this.#commands && !this.#abandoned; sent++) await steps.next();
    this.#observing = true;
    return steps;
  }
}
