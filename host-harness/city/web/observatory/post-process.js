// The scene's render target, and its way to the canvas: bloom, then tone mapping.

import { Program, texture } from "./gl.js";

/** @import { GL } from "./gl.js" */
/** @typedef {{ image: WebGLTexture, buffer: WebGLFramebuffer, width: number, height: number }} Layer */

const BLOOM_LEVELS = 6;

export class PostProcess {
  #gl;
  #programs;
  #size = "";
  #scene;
  #storage;
  /** @type {Layer[]} The scene, then ever smaller copies of its bright parts. */
  #downsampled = [];
  /** @type {Layer[]} Those copies added up, each with all that are smaller. */
  #upsampled = [];

  /** @param {GL} gl */
  static async load(gl) {
    const names = ["downsample", "upsample", "tone-map"];
    return new PostProcess(
      gl,
      await Promise.all(names.map((name) => Program.load(gl, "fullscreen", name))),
    );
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
  begin(width, height, samples) {
    const gl = this.#gl;
    const size = [width, height, samples].join();
    if (size !== this.#size) this.#resize(width, height, samples);
    this.#size = size;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#scene);
    gl.viewport(0, 0, width, height);
  }

  /** Puts the picture on the canvas. */
  present() {
    const gl = this.#gl;
    const [downsample, upsample, toneMap] = this.#programs;
    const [scene] = this.#downsampled;
    const whole = /** @type {const} */ ([0, 0, scene.width, scene.height]);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, scene.buffer);
    gl.blitFramebuffer(...whole, ...whole, gl.COLOR_BUFFER_BIT, gl.NEAREST);

    /** @param {Layer} layer */
    const bindTarget = ({ buffer, width, height }) => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, buffer);
      gl.viewport(0, 0, width, height);
    };
    for (let level = 1; level <= BLOOM_LEVELS; level++) {
      bindTarget(this.#downsampled[level]);
      downsample.drawFullscreen({
        larger: this.#downsampled[level - 1].image,
        isFirst: Number(level === 1),
      });
    }
    let bloom = this.#downsampled[BLOOM_LEVELS].image;
    for (let level = BLOOM_LEVELS - 1; level >= 1; level--) {
      bindTarget(this.#upsampled[level - 1]);
      upsample.drawFullscreen({ smaller: bloom, same: this.#downsampled[level].image });
      bloom = this.#upsampled[level - 1].image;
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(...whole);
    toneMap.drawFullscreen({ scene: scene.image, bloom });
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
    for (const { image, buffer } of [...this.#downsampled, ...this.#upsampled]) {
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
    this.#downsampled = Array.from({ length: BLOOM_LEVELS + 1 }, (_, level) => layer(level));
    this.#upsampled = Array.from({ length: BLOOM_LEVELS - 1 }, (_, level) => layer(level + 1));
  }
}
