// The wasm module behind the contract's messages, in a browser or in Node.
// It converts and copies. Every decision about the cache and the lighting is the module's.

import { Cursor } from "./cursor.js";
import { boolean, Fields, into, list, number, u8, u32 } from "./fields.js";
import { fromCore, Rejection, unreadable } from "./rejection.js";

/** @import { Accepted, Observed, Reply } from "./protocol.js" */

const VERSION = 1;
const PLANE_VALUES = 24;
const DEFAULTS = { workerCount: 6, capacity: 256 * 1024, floorH: 3.1, halfChunkM: 82 };

/** One worker, in an instance of its own. */
export class WasmWorker {
  #call;
  #cursor;
  #arena;
  #inputs;

  /** @param {BufferSource} moduleBytes The contents of `cellcity.wasm`. */
  static async load(moduleBytes) {
    return new WasmWorker((await WebAssembly.instantiate(moduleBytes)).instance);
  }

  /** @param {WebAssembly.Instance} instance */
  constructor({ exports }) {
    this.#call = /** @type {Record<string, (...args: number[]) => number>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#cursor = new Cursor(this.memory.buffer);

    const about = this.#cursor.seek(this.#call.describe());
    const words = about.array(Uint32Array);
    const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
    this.#inputs = {
      floats: into(floats, number),
      bytes: into(about.array(Uint8Array), u8),
      jobs: into(words.subarray(PLANE_VALUES), u32),
    };
    this.#arena = about.array(Uint8Array);
    this.limits = {
      maxCapacity: this.#arena.length,
      chunkSlots: about.number(),
      maxTableBuildings: floats.length / 4,
    };
    /** The SHA-256 of the sources of `arena` and `core` that the module was built from. */
    this.sourceLabel = about.text();
    /** A hash that also covers the module's own crate. */
    this.buildStamp = about.text();
  }

  /**
   * Runs one command. Any value at all gets exactly one reply, and a valid `table` gets an `ack`.
   * @param {unknown} message
   * @returns {Reply}
   */
  send(message) {
    const { requestId, observe } = Object(message);
    /** @type {Reply} */
    let reply;
    try {
      reply = this.#run(new Fields(message));
      if (observe === true) {
        reply.observed = { ...this.#observe(), bytes: this.#arena.slice(0, reply.capacity).buffer };
      }
      if (observe === "events") reply.events = this.#observe().events;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      reply = { type: "rejected", code: error.code, message: error.message };
    }
    if (requestId !== undefined) reply.requestId = requestId;
    return reply;
  }

  /**
   * @param {Fields} command
   * @returns {Accepted}
   */
  #run(command) {
    const type = command.get("type", (value) => value);
    switch (type) {
      case "init":
        return this.#init(command);
      case "table": {
        const chunkId = command.get("chunkId", u32);
        const floatCount = command.get("f32", this.#inputs.floats);
        const byteCount = command.get("u8", this.#inputs.bytes);
        const reply = this.#accept(this.#call.table(chunkId, floatCount, byteCount));
        return { type: "ack", ...reply.telemetry(), admitted: reply.number() === 1 };
      }
      case "configure": {
        const capacity = command.get("capacity", u32);
        const any = Number(command.get("anyCapacity", boolean, false));
        const reply = this.#accept(this.#call.configure(capacity, any));
        return { type: "configured", ...reply.telemetry() };
      }
      case "jobs":
        return this.#jobs(command);
      case "inspect": {
        const reply = this.#accept(this.#call.inspect());
        return { type: "inspected", ...reply.telemetry(), entries: reply.entries() };
      }
      default: {
        const complaint = "is none of init, table, configure, jobs and inspect";
        throw unreadable("malformed", "type", type, complaint);
      }
    }
  }

  /**
   * @param {Fields} command
   * @returns {Accepted}
   */
  #init(command) {
    const version = command.values.version ?? VERSION;
    if (version !== VERSION) {
      const complaint = `is not supported: this is version ${VERSION}`;
      throw unreadable("unsupported-version", "version", version, complaint);
    }
    this.#call.begin_init(
      command.get("id", u32),
      command.get("workerCount", u32, DEFAULTS.workerCount),
      command.get("capacity", u32, DEFAULTS.capacity),
      Number(command.get("anyCapacity", boolean, false)),
      command.get("floorH", number, DEFAULTS.floorH),
    );
    const chunks = command.get("chunks", list);
    for (let id = 0; id < chunks.length; id++) {
      const chunk = new Fields(chunks[id], `chunks[${id}]`);
      const x = Math.fround(chunk.get("cx", number));
      const z = Math.fround(chunk.get("cz", number));
      this.#call.push_chunk(
        x,
        z,
        chunk.get("xMin", number, x - DEFAULTS.halfChunkM),
        chunk.get("xMax", number, x + DEFAULTS.halfChunkM),
        chunk.get("yMin", number),
        chunk.get("yMax", number),
        chunk.get("zMin", number, z - DEFAULTS.halfChunkM),
        chunk.get("zMax", number, z + DEFAULTS.halfChunkM),
        chunk.get("bBase", u32),
        chunk.get("bCount", u32),
      );
    }
    const reply = this.#accept(this.#call.finish_init());
    return { type: "ready", ...reply.telemetry(), sourceLabel: this.sourceLabel };
  }

  /**
   * @param {Fields} command
   * @returns {Accepted}
   */
  #jobs(command) {
    const planeCount = command.get("planes", this.#inputs.floats);
    if (planeCount !== PLANE_VALUES) {
      throw new Rejection("wrong-length", `planes has ${planeCount} values, not ${PLANE_VALUES}`);
    }
    const frame = command.get("frame", u32);
    const time = command.get("time", number);
    const camX = command.get("camX", number);
    const camZ = command.get("camZ", number);
    const jobCount = command.get("jobs", this.#inputs.jobs);

    const startedMs = performance.now();
    const address = this.#call.jobs(time, camX, camZ, jobCount);
    const us = (performance.now() - startedMs) * 1000;

    const reply = this.#accept(address);
    return {
      type: "done",
      frame,
      ...reply.telemetry(),
      fullDetail: reply.number(),
      analytic: reply.number(),
      results: reply.array(Int32Array).slice().buffer,
      bands: reply.array(Uint8Array).slice().buffer,
      misses: Array.from(reply.array(Uint32Array)),
      us,
    };
  }

  /** @returns {Omit<Observed, "bytes">} */
  #observe() {
    const reply = this.#accept(this.#call.observe());
    return { blocks: reply.blocks(), events: reply.events(), eventsDropped: reply.number() };
  }

  /**
   * The reply at `address`, past its verdict. It throws a rejection.
   * @param {number} address
   */
  #accept(address) {
    const reply = this.#cursor.seek(address);
    if (reply.number() === 1) return reply;
    throw fromCore(reply.text(), reply.text(), reply.number(), reply.number(), reply.number());
  }
}
