// Draws the chunks that the workers called visible, with the bands that they returned.

import { finished, geometry, Program, texture } from "./gl.js";
import { BUILDING_LAYOUT, chunkMesh } from "./mesh.js";
import { PostProcess } from "./post-process.js";
import { Quality } from "./quality.js";
import { LAMP_LAYOUT, streets } from "./streets.js";

/** @import { City } from "../page/city.js" */
/** @import { Frustum } from "./camera.js" */
/** @import { Footprints } from "./footprints.js" */
/** @import { WorkerPool } from "./worker-pool.js" */
/** @import { GL } from "./gl.js" */
/** @import { Downtown } from "./tour.js" */

/** The bands are a texture with a pixel for each building, in rows of this many. */
const BANDS_A_ROW = 2048;
const STREET_MAP_LEVELS = 9;
/** It has one value for a whole chunk, and so no array. */
const MARKS_ATTRIBUTE = BUILDING_LAYOUT.length;

export class Renderer {
  #gl;
  #city;
  #centre;
  #parts;
  #quality = new Quality();
  /** @type {ReturnType<typeof geometry>[]} By chunk, each built when it is first visible. */
  #meshes = [];
  #lamps;
  #scenery;
  #bands;
  #hasBands = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {City} city
   * @param {Footprints} footprints
   * @param {Downtown} centre
   */
  static async create(canvas, city, footprints, centre) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error("this browser has no WebGL2.");
    const [postProcess, buildings, land, lamps] = await Promise.all([
      PostProcess.load(gl),
      Program.load(gl, "atmosphere", "buildings"),
      Program.load(gl, "atmosphere", "fullscreen", "land"),
      Program.load(gl, "atmosphere", "lamps"),
    ]);
    return new Renderer(gl, city, centre, { footprints, postProcess, buildings, land, lamps });
  }

  /**
   * @param {GL} gl
   * @param {City} city
   * @param {Downtown} centre
   * @param {{ footprints: Footprints, postProcess: PostProcess, buildings: Program, land: Program, lamps: Program }} parts
   */
  constructor(gl, city, centre, parts) {
    this.#gl = gl;
    this.#city = city;
    this.#centre = centre;
    this.#parts = parts;
    const { lamps, light, sidePx, place } = streets(city, parts.footprints, centre);
    this.#lamps = geometry(gl, LAMP_LAYOUT, lamps);
    const streetMap = texture(gl, gl.RG8, sidePx, sidePx, STREET_MAP_LEVELS);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, sidePx, sidePx, gl.RG, gl.UNSIGNED_BYTE, light);
    gl.generateMipmap(gl.TEXTURE_2D);
    const { buildings, floorH } = city.record.city;
    this.#bands = texture(gl, gl.RGBA8, BANDS_A_ROW, Math.floor(buildings / BANDS_A_ROW) + 1);
    this.#scenery = { streetMap, streetMapPlace: place, groundY: centre.groundY, floorH };
  }

  /**
   * @param {Frustum} camera
   * @param {WorkerPool} pool
   * @param {{ timeS: number, moving: boolean, showsMarks: boolean }} frame
   */
  async draw({ position, matrix, rays }, pool, { timeS, moving, showsMarks }) {
    const gl = this.#gl;
    const { postProcess, buildings, land, lamps } = this.#parts;
    const startedMs = performance.now();
    const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    const { width, height, samples } = this.#quality.choose(canvas, moving);
    const view = { eye: position, matrix, rays, time: timeS, screenHeight: height };
    const uniforms = { ...this.#scenery, ...view, bands: this.#bands };
    this.#takeBands(pool);

    postProcess.begin(width, height, samples);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.CULL_FACE);
    gl.frontFace(gl.CW);
    buildings.use(uniforms);
    for (const id of pool.visible) {
      const { array, length } = this.#mesh(id);
      gl.bindVertexArray(array);
      const { evictionMark, fallbackMark } = pool.states.chunks[id];
      gl.vertexAttrib2fv(MARKS_ATTRIBUTE, showsMarks ? [evictionMark, fallbackMark] : [0, 0]);
      gl.drawElements(gl.TRIANGLES, length, gl.UNSIGNED_INT, 0);
    }
    gl.disable(gl.CULL_FACE);
    land.drawFullscreen(uniforms);

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_COLOR);
    gl.depthMask(false);
    lamps.use(uniforms);
    gl.bindVertexArray(this.#lamps.array);
    gl.drawArrays(gl.POINTS, 0, this.#lamps.length);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.disable(gl.DEPTH_TEST);

    postProcess.present();
    await finished(gl);
    if (moving) this.#quality.recordFrame(performance.now() - startedMs);
  }

  /** @param {number} id */
  #mesh(id) {
    if (!this.#meshes[id]) {
      const mesh = chunkMesh(this.#city, this.#parts.footprints, id, this.#centre.groundY);
      this.#meshes[id] = geometry(this.#gl, BUILDING_LAYOUT, mesh.vertices, mesh.indices);
    }
    return this.#meshes[id];
  }

  /**
   * Uploads the rows that hold an updated chunk. At first, that is every row.
   * @param {WorkerPool} pool
   */
  #takeBands({ bands, updated }) {
    const gl = this.#gl;
    /** @type {Set<number>} */
    const rows = new Set();
    for (const id of this.#hasBands ? updated : this.#city.chunks.keys()) {
      const { bBase, bCount } = this.#city.chunks[id];
      for (let row = Math.floor(bBase / BANDS_A_ROW); row * BANDS_A_ROW < bBase + bCount; row++) {
        rows.add(row);
      }
    }
    updated.clear();
    this.#hasBands = true;
    gl.bindTexture(gl.TEXTURE_2D, this.#bands);
    for (const row of rows) {
      const pixels = bands.subarray(4 * BANDS_A_ROW * row, 4 * BANDS_A_ROW * (row + 1));
      const width = pixels.length / 4;
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, row, width, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }
  }
}
