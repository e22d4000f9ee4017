// Buildings' outlines and roofs. `lab/footprints.rs` writes the file, and says what is in it.

import { download, sha256 } from "../page/city.js";

/** @import { City } from "../page/city.js" */
/** @typedef {[x: number, z: number][]} Ring */
/**
 * Outer rings run clockwise on a map, and courtyards the other way. The roof is triangles, as
 * indices into all the rings' points.
 * @typedef {{ groundY: number, rings: Ring[], roof: Iterable<number> }} Footprint
 */

const ADDRESS = "data/footprints.bin";
const VERSION = 1;
const HASH_BYTES = 64;
const HEADER_BYTES = 4 + 2 * HASH_BYTES;

/** @param {string} reason */
const unusable = (reason) => new Error(`${ADDRESS} ${reason}. Export the lab again.`);

export class Footprints {
  #city;
  #words;
  #floats;
  #starts;

  /** @param {City} city */
  static async load(city) {
    const file = await (await download(ADDRESS)).arrayBuffer();
    if (file.byteLength < HEADER_BYTES || file.byteLength % 4 !== 0) throw unusable("is cut short");
    if (new Uint32Array(file)[0] !== VERSION) throw unusable(`is not of version ${VERSION}`);
    const [ownHash, cityHash] = [4, 4 + HASH_BYTES].map((offset) =>
      new TextDecoder().decode(new Uint8Array(file, offset, HASH_BYTES)),
    );
    if (ownHash !== (await sha256(new Uint8Array(file, 4 + HASH_BYTES)))) {
      throw unusable("is damaged: its SHA-256 is not the one that it was written with");
    }
    if (cityHash !== city.record.city.compactSha256) throw unusable("belongs to another city");
    return new Footprints(city, file);
  }

  /**
   * @param {City} city
   * @param {ArrayBuffer} file
   */
  constructor(city, file) {
    this.#city = city;
    const words = new Uint32Array(file, HEADER_BYTES);
    this.#words = words;
    this.#floats = new Float32Array(file, HEADER_BYTES);
    this.#starts = new Uint32Array(city.record.city.buildings);
    let at = 0;
    const nextCount = () => {
      if (at >= words.length) throw unusable("is damaged: a count reaches past its end");
      return words[at++];
    };
    /** @param {number} length */
    const skip = (length) => (at += length);
    for (let building = 0; building < this.#starts.length; building++) {
      this.#starts[building] = at++;
      for (let rings = nextCount(); rings > 0; rings--) skip(2 * nextCount());
      skip(nextCount());
    }
    if (at !== words.length) throw unusable("is damaged: it is not one footprint a building");
  }

  /**
   * A building without an outline gets the square that its radius allows.
   * @param {number} building
   * @returns {Footprint}
   */
  get(building) {
    let at = this.#starts[building];
    const groundY = this.#floats[at++];
    /** @type {Ring[]} */
    const rings = Array.from({ length: this.#words[at++] }, () =>
      Array.from({ length: this.#words[at++] }, () => [this.#floats[at++], this.#floats[at++]]),
    );
    if (rings.length > 0) {
      return { groundY, rings, roof: this.#words.subarray(at + 1, at + 1 + this.#words[at]) };
    }

    const [x, z, , radiusM] = this.#city.floats.subarray(4 * building);
    const half = radiusM * Math.SQRT1_2;
    /** @type {Ring} */
    const square = [
      [x - half, z - half],
      [x + half, z - half],
      [x + half, z + half],
      [x - half, z + half],
    ];
    return { groundY, rings: [square], roof: [0, 1, 2, 0, 2, 3] };
  }
}
