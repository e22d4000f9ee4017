// Keeps a renderer on the canvas for as long as the browser allows, and says why when there is none.

import { cause } from "../page/format.js";
import { Footprints } from "./footprints.js";
import { Renderer } from "./renderer.js";

/** @import { City } from "../page/city.js" */
/** @import { Downtown } from "./tour.js" */

export class Picture {
  /** @type {Footprints | undefined} */
  footprints;
  /** @type {Renderer | undefined} */
  renderer;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} message
   * @param {City} city
   * @param {Downtown} centre
   */
  constructor(canvas, message, city, centre) {
    const start = async () => {
      try {
        this.footprints ??= await Footprints.load(city);
        this.renderer = await Renderer.create(canvas, city, this.footprints, centre);
        message.textContent = "";
      } catch (error) {
        message.textContent = `No picture: ${cause(error)} The map and the instruments still run.`;
      }
    };
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.renderer = undefined;
      message.textContent = "The browser has taken the picture away for now.";
    });
    canvas.addEventListener("webglcontextrestored", start);
    this.started = start();
  }
}
