// Instrument 3: in to one chunk and out again, past the three thresholds.

import { figures, html, table } from "../page/dom.js";
import { bytes, count } from "../page/format.js";
import { blockBar, conclusion, lighting, partLegend, runScript } from "./script.js";

/** @import { Lab } from "./lab.js" */
/** @import { Snapshot } from "./script.js" */

const TWICE_VISITED_M = 600;
const MODE_MARKS = { detailed: "●", analytic: "◐", "too far": "○", none: "" };

/**
 * @param {HTMLElement} panel
 * @param {Lab} lab
 */
export async function distance(panel, { fixtureWorker, fixtures }) {
  if (!fixtures.distance) throw new Error("the city has no chunk to visit.");
  const visits = (await runScript(fixtureWorker, fixtures.distance)).filter(
    ({ command }) => command.type === "jobs",
  );
  const scaleBytes = Math.max(...visits.map(({ reply }) => reply.ls));
  const rows = visits.map(({ label, reply, blocks }) => {
    const mode = lighting(reply);
    const bar = blockBar(blocks, scaleBytes, () => "");
    const names = blocks.flatMap(({ part }) => (part === "metadata" ? [] : [part]));
    const retained = html("div", { class: "retained" }, names.join(" + ") || "nothing", bar);
    return [label, `${MODE_MARKS[mode]} ${mode}`, retained, count(reply.ls)];
  });

  const [inward, outward] = visits.filter(
    ({ command }) => command.type === "jobs" && command.camX === TWICE_VISITED_M,
  );
  const [first, second] = [inward, outward].map(bandsOf);
  const same = first.join() === second.join();
  const verdict = `The ${count(first.length)} bytes of bands ${same ? "are identical" : "DIFFER"}, and ls differs by ${bytes(outward.reply.ls - inward.reply.ls)}.`;

  panel.append(
    html(
      "div",
      {},
      table(
        `Chunk ${fixtures.distanceChunk}`,
        ["Camera", "Lighting", "Retained", "Held, ls"],
        rows,
      ),
      partLegend(),
    ),
    html("div", { class: "pair" }, visit(inward, "going in"), visit(outward, "coming out")),
    conclusion(verdict),
  );
}

/** @param {Snapshot} snapshot */
const bandsOf = ({ reply }) => new Uint8Array(reply.type === "done" ? reply.bands : []);

/**
 * @param {Snapshot} snapshot
 * @param {string} direction
 */
function visit(snapshot, direction) {
  const bands = bandsOf(snapshot);
  const canvas = html("canvas", {
    class: "bands",
    width: bands.length / 4,
    height: 4,
    role: "img",
    "aria-label": "Bands: a column for each building",
  });
  const paint = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  bands.forEach((band, index) => {
    paint.fillStyle = `rgb(255 196 107 / ${band / 255})`;
    paint.fillRect(index >> 2, 3 - (index & 3), 1, 1);
  });
  return html(
    "div",
    { class: "stack visit" },
    html("h3", {}, `Bands at ${snapshot.label}, ${direction}`),
    canvas,
    figures("figures", {
      "Held, ls": bytes(snapshot.reply.ls),
      Lighting: lighting(snapshot.reply),
    }),
  );
}
