// The workers that light the city at once, and what they have said about it.

import { isNoUpdate, jobResults } from "../page/results.js";
import { Session } from "../page/session.js";
import { ChunkStates } from "./chunk-states.js";

/** @import { City } from "../page/city.js" */
/** @import { Accepted, Telemetry, View } from "../worker/protocol.js" */
/** @typedef {{ session: Session, owned: number[], telemetry?: Telemetry, jobUs: number }} Member */

/** Each is a thread with a module of its own. */
const MAX_WORKERS = 32;

export class WorkerPool {
  #city;
  #frame = 0;
  capacity = 0;
  /** @type {Set<number>} Chunks whose bands have come since a renderer last took them. */
  updated = new Set();
  /** @type {number[]} The chunks that the last batches called visible, nearest first. */
  visible = [];
  /** @type {number[]} The no-updates of the last batches. */
  noUpdates = [];
  /** From the camera to the nearest chunk, in view or not. */
  nearestM = 0;

  /**
   * @param {City} city
   * @param {() => void} onEviction
   */
  constructor(city, onEviction) {
    this.#city = city;
    /** Four bytes for each building: the last that its worker returned. */
    this.bands = new Uint8Array(city.bytes.length);
    this.states = new ChunkStates(city.chunks.length);
    const length = Math.min(city.record.workerCount, MAX_WORKERS);
    /** @type {Member[]} */
    this.members = Array.from({ length }, (_, id) => ({
      session: new Session(`worker ${id}`, onEviction),
      owned: city.ownedBy(id, length),
      jobUs: 0,
    }));
  }

  /**
   * The largest value that any worker last gave for a counter.
   * @param {"metadataBytes" | "peak" | "evict"} counter
   */
  largest(counter) {
    return Math.max(...this.members.map(({ telemetry }) => telemetry?.[counter] ?? 0));
  }

  /**
   * Tables are not sent ahead: a worker asks for each by missing it.
   * @param {number} capacity
   */
  async init(capacity) {
    await this.#each(async (member, id) => {
      const command = this.#city.init(id, this.members.length, capacity);
      member.telemetry = await member.session.send(command);
    });
    this.states = new ChunkStates(this.#city.chunks.length);
    this.capacity = capacity;
  }

  /** @param {number} capacity */
  async configure(capacity) {
    await this.#each(async (member) => {
      await this.#track(member, await member.session.send({ type: "configure", capacity }));
    });
    this.capacity = capacity;
  }

  /**
   * Gives every worker one batch, and serves its misses.
   * @param {View} view
   */
  async light(view) {
    const frame = this.#frame++ >>> 0;
    const batches = await this.#each(async (member) => {
      const jobs = member.owned;
      const command = { frame, jobs, ...view };
      const done = await member.session.send({ type: "jobs", observe: "events", ...command });
      member.jobUs = done.us;
      await this.#track(member, done);
      await this.#serve(member, done.misses);
      return this.#take(done);
    });
    const nearestFirst = batches.flat().sort((a, b) => a.distanceM - b.distanceM);
    this.visible = nearestFirst.filter(({ visible }) => visible).map(({ id }) => id);
    this.noUpdates = nearestFirst.filter(isNoUpdate).map(({ id }) => id);
    this.nearestM = nearestFirst[0]?.distanceM ?? 0;
  }

  /**
   * @param {Member} member
   * @param {number[]} misses
   */
  async #serve(member, misses) {
    if (misses.length === 0) return;
    const acks = await Promise.all(misses.map((id) => member.session.send(this.#city.table(id))));
    for (const [index, { admitted }] of acks.entries()) {
      if (admitted) this.states.admitted(misses[index]);
    }
    await this.#track(member, acks[acks.length - 1]);
  }

  /**
   * Keeps a reply's counters. If they have moved, it asks the worker which chunks it now holds.
   * @param {Member} member
   * @param {Telemetry} telemetry
   */
  async #track(member, telemetry) {
    const { ls, evict } = member.telemetry ?? {};
    member.telemetry = telemetry;
    if (telemetry.ls === ls && telemetry.evict === evict) return;
    const { entries } = await member.session.send({ type: "inspect" });
    this.states.inspected(member.owned, entries);
  }

  /**
   * Keeps a batch's bands and fallbacks, and gives its results.
   * @param {Accepted<"jobs">} done
   */
  #take(done) {
    for (const event of done.events ?? []) {
      if (event.kind === "declined" && event.part === "detail") this.states.fellBack(event.id);
    }
    const results = jobResults(done);
    for (const { id, bandsOffset } of results) {
      if (bandsOffset < 0) continue;
      const { bBase, bCount } = this.#city.chunks[id];
      this.bands.set(new Uint8Array(done.bands, bandsOffset, 4 * bCount), 4 * bBase);
      this.updated.add(id);
    }
    return results;
  }

  /**
   * @template T
   * @param {(member: Member, id: number) => Promise<T>} work
   */
  #each(work) {
    return Promise.all(this.members.map(work));
  }
}
