// One chunk's walls and roofs, as triangles.

/** @import { City } from "../page/city.js" */
/** @import { Footprints } from "./footprints.js" */

/** The floats of each attribute of `shaders/buildings.glsl`. */
export const BUILDING_LAYOUT = [4, 3, 4];

/**
 * @param {City} city
 * @param {Footprints} footprints
 * @param {number} chunkId
 * @param {number} floorY Walls reach down to here, so that none floats on a slope.
 */
export function chunkMesh(city, footprints, chunkId, floorY) {
  const { bBase, bCount } = city.chunks[chunkId];
  /** @type {number[]} */
  const vertices = [];
  /** @type {number[]} */
  const indices = [];
  let vertexCount = 0;

  for (let building = bBase; building < bBase + bCount; building++) {
    const heightM = city.floats[4 * building + 2];
    const [usage, seed] = city.bytes.subarray(4 * building);
    const { groundY, rings, roof } = footprints.get(building);
    const [bottom, top] = [Math.min(groundY, floorY), groundY + heightM];
    /** @type {(point: number[], y: number, along: number, wall: number[]) => number} */
    const vertex = ([x, z], y, along, wall) => {
      vertices.push(x, y, z, along, ...wall, building, groundY, heightM, usage * 256 + seed);
      return vertexCount++;
    };

    for (const ring of rings) {
      for (const [index, from] of ring.entries()) {
        const to = ring[(index + 1) % ring.length];
        const lengthM = Math.hypot(to[0] - from[0], to[1] - from[1]);
        if (lengthM === 0) continue;
        const wall = [(to[1] - from[1]) / lengthM, (from[0] - to[0]) / lengthM, lengthM];
        const [a, b] = [vertex(from, bottom, 0, wall), vertex(to, bottom, 1, wall)];
        const [c, d] = [vertex(to, top, 1, wall), vertex(from, top, 0, wall)];
        indices.push(a, b, c, a, c, d);
      }
    }
    const corners = rings.flat().map((point) => vertex(point, top, 0, [0, 0, 0]));
    for (const corner of roof) indices.push(corners[corner]);
  }
  return { vertices: new Float32Array(vertices), indices: new Uint32Array(indices) };
}
