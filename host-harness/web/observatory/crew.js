// Six workers that run at once, and what they have said about the city.

import { Session } from "../page/session.js";

/** @import { City } from "../page/city.js" */
/** @import { Done, Telemetry, View } from "../worker/protocol.js" */

export const CREW_SIZE = 6;

export class Crew {
  #city;
  #frame = 0;
  /** @type {Set<number>} Chunks whose bands have come since a renderer last took them. */
  updated = new Set();
  /** @type {number[]} The chunks that the last batches called visible, nearest first. */
  visible = [];

  /**
   * @param {City} city
   * @param {() => void} onEviction
   */
  constructor(city, onEviction) {
    this.#city = city;
    /** Four bytes for each building: the last that its worker returned. */
    this.bands = new Uint8Array(city.bytes.length);
    this.members = Array.from({ length: CREW_SIZE }, (_, id) => ({
      session: new Session(`worker ${id}`, onEviction),
      jobs: city.ownedBy(id, CREW_SIZE),
      telemetry: /** @type {Telemetry | undefined} */ (undefined),
      jobUs: 0,
    }));
  }

  /**
   * Tables are not sent ahead: a worker asks for each by missing it.
   * @param {number} capacity
   */
  init(capacity) {
    return this.#each(async (member, id) => {
      member.telemetry = await member.session.send(this.#city.init(id, CREW_SIZE, capacity));
    });
  }

  /** @param {number} capacity */
  configure(capacity) {
    return this.#each(async (member) => {
      member.telemetry = await member.session.send({ type: "configure", capacity });
    });
  }

  /**
   * Gives every worker one batch, and serves its misses.
   * @param {View} view
   */
  async light(view) {
    const frame = this.#frame++ >>> 0;
    const sightings = await this.#each(async (member) => {
      const { session, jobs } = member;
      const done = await session.send({ type: "jobs", frame, jobs, ...view });
      const acks = await Promise.all(done.misses.map((id) => session.send(this.#city.table(id))));
      member.telemetry = acks.at(-1) ?? done;
      member.jobUs = done.us;
      return this.#take(done);
    });
    const nearestFirst = sightings.flat().sort((a, b) => a.distanceM - b.distanceM);
    this.visible = nearestFirst.map(({ id }) => id);
  }

  /**
   * Keeps a batch's bands, and lists its visible chunks.
   * @param {Done} done
   */
  #take(done) {
    const results = new Int32Array(done.results);
    const seen = [];
    for (let at = 0; at < results.length; at += 4) {
      const [id, visible, distanceM, offset] = results.subarray(at, at + 4);
      if (visible) seen.push({ id, distanceM });
      if (offset < 0) continue;
      const { bBase, bCount } = this.#city.chunks[id];
      this.bands.set(new Uint8Array(done.bands, offset, 4 * bCount), 4 * bBase);
      this.updated.add(id);
    }
    return seen;
  }

  /**
   * @template T
   * @param {(member: Crew["members"][number], id: number) => Promise<T>} work
   */
  #each(work) {
    return Promise.all(this.members.map(work));
  }
}
