// How many pixels to draw. A moving picture gives up pixels for speed; a still one never does.

const SCALES = [1, 0.75, 0.55, 0.4, 0.3];
const MAX_PIXELS = 3.7e6;
const [FAST_MS, SLOW_MS] = [14, 40];
/** How many fast frames in a row earn more pixels. */
const FAST_FRAMES_TO_RISE = 120;

export class Quality {
  #level = 0;
  #fastFrames = 0;
  #slowFrames = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {boolean} moving
   */
  choose({ clientWidth, clientHeight }, moving) {
    const level = moving ? this.#level : 0;
    const finest = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (clientWidth * clientHeight)));
    /** @param {number} side */
    const pixels = (side) => Math.max(1, Math.round(side * finest * SCALES[level]));
    return { width: pixels(clientWidth), height: pixels(clientHeight), samples: level < 2 ? 4 : 0 };
  }

  /** @param {number} frameMs How long a frame of a moving picture took. */
  recordFrame(frameMs) {
    this.#fastFrames = frameMs < FAST_MS ? this.#fastFrames + 1 : 0;
    this.#slowFrames = frameMs > SLOW_MS ? this.#slowFrames + 1 : 0;
    const change = Number(this.#slowFrames > 2) - Number(this.#fastFrames > FAST_FRAMES_TO_RISE);
    if (change === 0) return;
    this.#level = Math.min(Math.max(this.#level + change, 0), SCALES.length - 1);
    this.#fastFrames = this.#slowFrames = 0;
  }
}
