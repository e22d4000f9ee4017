// What the scene is drawn on, and how it is developed: bloom, then tone mapping.

import { Program, texture } from "./gl.js";

/** @import { GL } from "./gl.js" */
/** @typedef {{ image: WebGLTexture, buffer: WebGLFramebuffer, width: number, height: number }} Layer */

const BLOOM_LEVELS = 6;

export class Film {
  #gl;
  #programs;
  #size = "";
  #scene;
  #storage;
  /** @type {Layer[]} The scene, then ever smaller copies of its bright parts. */
  #shrinking = [];
  /** @type {Layer[]} Those copies added up, each with all that are smaller. */
  #growing = [];

  /** @param {GL} gl */
  static async load(gl) {
    const names = ["shrink", "grow", "develop"];
    return new Film(gl, await Promise.all(names.map((name) => Program.load(gl, "screen", name))));
  }

  /**
   * @param {GL} gl
   * @param {Program[]} programs
   */
  constructor(gl, programs) {
    this.#gl = gl;
    this.#programs = programs;
    this.#scene = gl.createFramebuffer();
    this.#storage = [
      { buffer: gl.createRenderbuffer(), format: gl.RGB10_A2, slot: gl.COLOR_ATTACHMENT0 },
      { buffer: gl.createRenderbuffer(), format: gl.DEPTH_COMPONENT24, slot: gl.DEPTH_ATTACHMENT },
    ];
  }

  /**
   * Makes the scene the target.
   * @param {number} width
   * @param {number} height
   * @param {number} samples
   */
  expose(width, height, samples) {
    const gl = this.#gl;
    const size = [width, height, samples].join();
    if (size !== this.#size) this.#resize(width, height, samples);
    this.#size = size;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#scene);
    gl.viewport(0, 0, width, height);
  }

  /** Puts the picture on the canvas. */
  develop() {
    const gl = this.#gl;
    const [shrink, grow, develop] = this.#programs;
    const [scene] = this.#shrinking;
    const whole = /** @type {const} */ ([0, 0, scene.width, scene.height]);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, scene.buffer);
    gl.blitFramebuffer(...whole, ...whole, gl.COLOR_BUFFER_BIT, gl.NEAREST);

    /** @param {Layer} layer */
    const aim = ({ buffer, width, height }) => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, buffer);
      gl.viewport(0, 0, width, height);
    };
    for (let level = 1; level <= BLOOM_LEVELS; level++) {
      aim(this.#shrinking[level]);
      shrink.cover({ larger: this.#shrinking[level - 1].image, isFirst: Number(level === 1) });
    }
    let bloom = this.#shrinking[BLOOM_LEVELS].image;
    for (let level = BLOOM_LEVELS - 1; level >= 1; level--) {
      aim(this.#growing[level - 1]);
      grow.cover({ smaller: bloom, same: this.#shrinking[level].image });
      bloom = this.#growing[level - 1].image;
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(...whole);
    develop.cover({ scene: scene.image, bloom });
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {number} samples
   */
  #resize(width, height, samples) {
    const gl = this.#gl;
    gl.canvas.width = width;
    gl.canvas.height = height;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#scene);
    for (const { buffer, format, slot } of this.#storage) {
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, slot, gl.RENDERBUFFER, buffer);
    }
    for (const { image, buffer } of [...this.#shrinking, ...this.#growing]) {
      gl.deleteTexture(image);
      gl.deleteFramebuffer(buffer);
    }
    /** @param {number} level */
    const layer = (level) => {
      const size = { width: width >> level || 1, height: height >> level || 1 };
      const image = texture(gl, gl.RGB10_A2, size.width, size.height);
      const buffer = gl.createFramebuffer();
      gl.bindFramebuffer(gl.FRAMEBUFFER, buffer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, image, 0);
      return { image, buffer, ...size };
    };
    this.#shrinking = Array.from({ length: BLOOM_LEVELS + 1 }, (_, level) => layer(level));
    this.#growing = Array.from({ length: BLOOM_LEVELS - 1 }, (_, level) => layer(level + 1));
  }
}
