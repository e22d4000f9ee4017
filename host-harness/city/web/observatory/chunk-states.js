// What the workers have said about each chunk, and how strongly the page marks it.

/** @import { Entry } from "../worker/protocol.js" */
/** @typedef {"absent" | "table" | "detail" | "evicted"} Residency */
/** @typedef {{ residency: Residency, evictionMark: number, fallbackMark: number }} ChunkState */

/** A mark outlasts its cause, since a chunk in view is sent again within a frame. */
const FADE_S = 6;
/** What is left of an eviction's mark until the chunk is sent again. */
const LASTING_MARK = 0.7;

export class ChunkStates {
  /** @param {number} chunkCount */
  constructor(chunkCount) {
    /** @type {ChunkState[]} */
    this.chunks = Array.from({ length: chunkCount }, () => ({
      residency: "absent",
      evictionMark: 0,
      fallbackMark: 0,
    }));
  }

  /** @param {number} id */
  admitted(id) {
    this.chunks[id].residency = "table";
  }

  /** @param {number} id */
  fellBack(id) {
    this.chunks[id].fallbackMark = 1;
  }

  /**
   * A chunk that its worker held, and no longer lists, was evicted.
   * @param {number[]} owned
   * @param {Entry[]} entries
   */
  inspected(owned, entries) {
    const listed = new Map(entries.map((entry) => [entry.id, entry]));
    for (const id of owned) {
      const [chunk, entry] = [this.chunks[id], listed.get(id)];
      if (entry) {
        chunk.residency = entry.detailed ? "detail" : "table";
      } else if (chunk.residency === "table" || chunk.residency === "detail") {
        chunk.residency = "evicted";
        chunk.evictionMark = 1;
      }
    }
  }

  /** @param {number} seconds By default, long enough for every mark that can fade. */
  fade(seconds = FADE_S) {
    for (const chunk of this.chunks) {
      const floor = chunk.residency === "evicted" ? LASTING_MARK : 0;
      chunk.evictionMark = Math.max(chunk.evictionMark - seconds / FADE_S, floor);
      chunk.fallbackMark = Math.max(chunk.fallbackMark - seconds / FADE_S, 0);
    }
  }
}
