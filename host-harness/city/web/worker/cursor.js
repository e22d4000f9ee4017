// Reading a reply from the module's memory, in the order that `core/ports/wasm/src/reply.rs` wrote it.

/** @import { ArenaEvent, Block, Entry, Part, Telemetry } from "./protocol.js" */

/** @type {Part[]} */
const PARTS = ["metadata", "table", "detail", "arena"];
const EVENTS = /** @type {const} */ ([
  "admitted",
  "declined",
  "refused",
  "evicted",
  "replaced",
  "released",
  "moved",
]);

export class Cursor {
  #numbers;
  #next = 0;

  /** @param {ArrayBuffer} memory */
  constructor(memory) {
    this.#numbers = new Float64Array(memory);
  }

  /** @param {number} address */
  seek(address) {
    this.#next = address / Float64Array.BYTES_PER_ELEMENT;
    return this;
  }

  number() {
    return this.#numbers[this.#next++];
  }

  /**
   * A view into the module's memory, not a copy.
   * @template T
   * @param {new (buffer: ArrayBuffer, offset: number, length: number) => T} Typed
   */
  array(Typed) {
    return new Typed(this.#numbers.buffer, this.number(), this.number());
  }

  text() {
    return new TextDecoder().decode(this.array(Uint8Array));
  }

  /** @returns {Telemetry} */
  telemetry() {
    return {
      id: this.number(),
      capacity: this.number(),
      ls: this.number(),
      cacheBytes: this.number(),
      metadataBytes: this.number(),
      peak: this.number(),
      evict: this.number(),
      dmaIn: this.number(),
      fallbacks: this.number(),
      unavailable: this.number(),
      arena: { size: this.number(), highWater: this.number(), peak: this.number() },
    };
  }

  /** @returns {Entry[]} */
  entries() {
    return rows(this.array(Float64Array), (id, bytes, detailed, serial) => {
      return { id, bytes, detailed: detailed === 1, serial };
    });
  }

  /** @returns {Block[]} */
  blocks() {
    return rows(this.array(Float64Array), (part, id, offset, bytes) => {
      return { part: PARTS[part], id, offset, bytes };
    });
  }

  /** @returns {ArenaEvent[]} */
  events() {
    return rows(this.array(Uint32Array), (index, first, second, last) => {
      const kind = EVENTS[index];
      if (kind === "moved") return { kind, from: first, to: second, bytes: last };
      const subject = { part: PARTS[first], id: second };
      if (kind === "refused") return { kind, ...subject, reason: last ? "full" : "never" };
      return { kind, ...subject, bytes: last };
    });
  }
}

/**
 * @template T
 * @param {ArrayLike<number>} values
 * @param {(a: number, b: number, c: number, d: number) => T} read
 */
function rows(values, read) {
  return Array.from({ length: values.length / 4 }, (_, row) =>
    read(values[4 * row], values[4 * row + 1], values[4 * row + 2], values[4 * row + 3]),
  );
}
