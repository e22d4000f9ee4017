// The little of WebGL2 that the renderer needs.

import { download } from "../page/city.js";

/** @typedef {WebGL2RenderingContext} GL */
/** @typedef {Record<string, number | number[] | WebGLTexture>} Uniforms */

/** @param {string} name */
const source = async (name) =>
  (await download(new URL(`shaders/${name}.glsl`, import.meta.url))).text();

export class Program {
  #gl;
  #program;
  #uniforms;

  /**
   * Each file holds both stages, and tells them apart by `VERTEX`.
   * @param {GL} gl
   * @param {string[]} names The files to join.
   */
  static async load(gl, ...names) {
    return new Program(gl, (await Promise.all(["common", ...names].map(source))).join("\n"));
  }

  /**
   * @param {GL} gl
   * @param {string} text
   */
  constructor(gl, text) {
    const program = gl.createProgram();
    const stages = { VERTEX: gl.VERTEX_SHADER, FRAGMENT: gl.FRAGMENT_SHADER };
    const shaders = Object.entries(stages).map(([stage, type]) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, `#version 300 es\n#define ${stage}\n${text}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      const logs = shaders.map((shader) => gl.getShaderInfoLog(shader));
      throw new Error(
        `a shader does not compile: ${logs.join("")}${gl.getProgramInfoLog(program)}`,
      );
    }
    this.#gl = gl;
    this.#program = program;
    const length = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
    this.#uniforms = Array.from({ length }, (_, index) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
      return { name, type, location: gl.getUniformLocation(program, name) };
    });
  }

  /** @param {Uniforms} values */
  use(values) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    let unit = 0;
    for (const { name, type, location } of this.#uniforms) {
      if (type === gl.SAMPLER_2D) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, values[name]);
        gl.uniform1i(location, unit++);
        continue;
      }
      const floats = /** @type {number[]} */ ([values[name]].flat());
      if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, true, floats);
      else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, floats);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, floats);
      else gl.uniform1fv(location, floats);
    }
  }

  /**
   * Draws one triangle that covers the target.
   * @param {Uniforms} values
   */
  drawFullscreen(values) {
    this.use(values);
    this.#gl.bindVertexArray(null);
    this.#gl.drawArrays(this.#gl.TRIANGLES, 0, 3);
  }
}

/**
 * @param {GL} gl
 * @param {number[]} layout The floats of each attribute.
 * @param {Float32Array} vertices
 * @param {Uint32Array} [indices]
 */
export function geometry(gl, layout, vertices, indices) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
  const stride = layout.reduce((a, b) => a + b);
  let offset = 0;
  for (const [attribute, floats] of layout.entries()) {
    gl.enableVertexAttribArray(attribute);
    gl.vertexAttribPointer(attribute, floats, gl.FLOAT, false, 4 * stride, 4 * offset);
    offset += floats;
  }
  if (indices) {
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  }
  return { array, length: indices?.length ?? vertices.length / stride };
}

/**
 * A smoothly filtered texture, left bound.
 * @param {GL} gl
 * @param {number} format
 * @param {number} width
 * @param {number} height
 */
export function texture(gl, format, width, height, levels = 1) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texStorage2D(gl.TEXTURE_2D, levels, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return made;
}

/**
 * Waits until all drawing is done, so that a slow processor is never given a queue of frames.
 * @param {GL} gl
 */
export async function finished(gl) {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) {
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  gl.deleteSync(fence);
}
