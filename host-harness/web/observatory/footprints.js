// Buildings' outlines. `lab/footprints.rs` writes the file, and says what is in it.

/** @import { City } from "../page/city.js" */
/** @typedef {[x: number, z: number][]} Ring */

export class Footprints {
  #city;
  #words;
  #floats;
  #starts;

  /**
   * @param {City} city
   * @param {ArrayBuffer} file
   */
  constructor(city, file) {
    this.#city = city;
    this.#words = new Uint32Array(file);
    this.#floats = new Float32Array(file);
    this.#starts = new Uint32Array(city.record.city.buildings);
    let at = 0;
    for (let building = 0; building < this.#starts.length; building++) {
      this.#starts[building] = at;
      const rings = this.#words[at + 1];
      at += 2;
      for (let ring = 0; ring < rings; ring++) at += 1 + 2 * this.#words[at];
    }
    if (at !== this.#words.length) throw new Error("data/footprints.bin is not this city’s.");
  }

  /** @param {number} building */
  groundY(building) {
    return this.#floats[this.#starts[building]];
  }

  /**
   * Clockwise on a map. A building without an outline gets the square that its radius allows.
   * @param {number} building
   * @returns {Ring[]}
   */
  rings(building) {
    let at = this.#starts[building] + 1;
    const rings = Array.from({ length: this.#words[at++] }, () => {
      /** @type {Ring} */
      const ring = Array.from({ length: this.#words[at++] }, () => [
        this.#floats[at++],
        this.#floats[at++],
      ]);
      const area = ring.reduce(
        (sum, b, i) => sum + turn(ring[0], b, ring[(i + 1) % ring.length]),
        0,
      );
      return area < 0 ? ring.reverse() : ring;
    }).filter((ring) => ring.length >= 3);
    if (rings.length > 0) return rings;

    const [x, z, , radiusM] = this.#city.floats.subarray(4 * building);
    const half = radiusM * Math.SQRT1_2;
    const [west, east, north, south] = [x - half, x + half, z - half, z + half];
    return [
      [
        [west, north],
        [east, north],
        [east, south],
        [west, south],
      ],
    ];
  }
}

/** @type {(a: number[], b: number[], c: number[]) => number} Positive if it turns clockwise. */
const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/**
 * Triangles that cover a clockwise ring, as indices into it, by clipping its ears.
 * @param {Ring} ring
 */
export function triangulate(ring) {
  const left = [...ring.keys()];
  const triangles = [];
  let at = 0;
  let misses = 0;
  while (left.length >= 3) {
    const corners = [0, 1, 2].map((step) => left[(at + step) % left.length]);
    const [a, b, c] = corners.map((index) => ring[index]);
    /** @param {number[]} point */
    const blocks = (point) =>
      [a, b, c].every(([x, z]) => x !== point[0] || z !== point[1]) &&
      Math.min(turn(a, b, point), turn(b, c, point), turn(c, a, point)) >= 0;
    const isEar = turn(a, b, c) >= 0 && !left.some((index) => blocks(ring[index]));
    // A ring that crosses itself may have no ear. It is clipped all the same.
    if (isEar || misses > left.length) {
      triangles.push(...corners);
      left.splice((at + 1) % left.length, 1);
      misses = 0;
    } else {
      at++;
      misses++;
    }
    at %= left.length;
  }
  return triangles;
}
