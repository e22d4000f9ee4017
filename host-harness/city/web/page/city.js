// The city's files, checked against the record before anything reads them.

/** @import { Chunk, Init, Table } from "../worker/protocol.js" */
/** @import { DataRecord } from "./record.js" */

const RECORD_VERSION = 1;
const USUAL_CELL_M = 128;

/** @param {string | URL} address */
export async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`Cannot load ${response.url}: HTTP ${response.status}.`);
  return response;
}

/** @param {string} address */
export async function downloadJson(address) {
  const response = await download(address);
  return response.json().catch((error) => {
    throw new Error(`${address} is damaged: ${error.message}`);
  });
}

/** @param {BufferSource} data */
export async function sha256(data) {
  if (!isSecureContext) {
    throw new Error("A browser computes SHA-256 only over HTTPS or on localhost: use either.");
  }
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A record holds no grid, but neighbours' centres lie one cell apart.
 * @param {Chunk[]} chunks
 */
function cellSize(chunks) {
  const gaps = [chunks.map(({ cx }) => cx), chunks.map(({ cz }) => cz)].flatMap((values) => {
    const sorted = [...new Set(values)].sort((a, b) => a - b);
    return sorted.slice(1).map((value, index) => value - sorted[index]);
  });
  return gaps.sort((a, b) => a - b)[0] ?? USUAL_CELL_M;
}

export class City {
  static async load() {
    /** @type {[DataRecord, ArrayBuffer]} */
    const [record, binary] = await Promise.all([
      downloadJson("data/record.json"),
      download("data/city.bin").then((response) => response.arrayBuffer()),
    ]);
    if (record.format !== "cellcity-record" || record.version !== RECORD_VERSION) {
      throw new Error(`data/record.json is not a cellcity record of version ${RECORD_VERSION}.`);
    }
    const found = await sha256(binary);
    if (found !== record.city.compactSha256) {
      throw new Error(
        `The compact binary is not the one that was recorded, so it is not used. Its SHA-256 is ${found}, but the record’s is ${record.city.compactSha256}.`,
      );
    }
    return new City(record, binary);
  }

  /**
   * @param {DataRecord} record
   * @param {ArrayBuffer} binary
   */
  constructor(record, binary) {
    this.record = record;
    this.chunks = record.city.chunks;
    /** For each building: x, z, height and radius. */
    this.floats = new Float32Array(binary, 0, 4 * record.city.buildings);
    /** For each building: usage, seed and two spare bytes. */
    this.bytes = new Uint8Array(binary, this.floats.byteLength);
    /** The side of a chunk's cell. */
    this.cellM = cellSize(this.chunks);
  }

  /**
   * @param {number} id
   * @param {number} workerCount
   */
  ownedBy(id, workerCount) {
    return [...this.chunks.keys()].filter((chunkId) => chunkId % workerCount === id);
  }

  /**
   * @param {number} id
   * @param {number} workerCount
   * @param {number} capacity
   * @returns {Init}
   */
  init(id, workerCount, capacity) {
    const { floorH, chunks } = this.record.city;
    return { type: "init", id, workerCount, capacity, floorH, chunks };
  }

  /**
   * Its buffers are copies, to be transferred.
   * @param {number} chunkId
   * @returns {Table}
   */
  table(chunkId) {
    const { bBase, bCount } = this.chunks[chunkId];
    const range = [4 * bBase, 4 * (bBase + bCount)];
    const [f32, u8] = [this.floats.slice(...range).buffer, this.bytes.slice(...range).buffer];
    return { type: "table", chunkId, f32, u8 };
  }
}
