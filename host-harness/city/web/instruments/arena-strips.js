// The arena's bytes before and after one command, with a ribbon from each block to where it went.

import { html, spanning, svg } from "../page/dom.js";
import { count } from "../page/format.js";
import { blockLabel } from "./arena-blocks.js";
import { partLegend, ruler } from "./script.js";

/** @import { Block, Observed, Part } from "../worker/protocol.js" */

/** Every preset is a whole number of columns, and addresses run down each, then across. */
const COLUMNS = 1024;
/** @type {Record<Part, number[]>} `arena` is free space, which keeps whatever was last there. */
const TINTS = {
  metadata: [185, 162, 255],
  table: [111, 211, 224],
  detail: [255, 196, 107],
  arena: [52, 58, 82],
};

/** @param {Observed} observed */
function picture({ bytes, blocks }) {
  const values = new Uint8Array(bytes);
  const rows = values.length / COLUMNS;
  const image = new ImageData(COLUMNS, rows);
  /** @param {Omit<Block, "id">} block */
  const paint = ({ part, offset, bytes: length }) => {
    for (let address = offset; address < offset + length; address++) {
      const pixel = 4 * ((address % rows) * COLUMNS + Math.floor(address / rows));
      image.data.set(TINTS[part], pixel);
      image.data[pixel + 3] = 40 + values[address] * (215 / 255);
    }
  };
  paint({ part: "arena", offset: 0, bytes: values.length });
  blocks.forEach(paint);
  const label = `${blocks.length} blocks in ${values.length} bytes`;
  const canvas = html("canvas", { width: COLUMNS, height: rows, role: "img", "aria-label": label });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {Observed} observed
 * @param {Block[]} changed
 * @param {"freed" | "new"} change
 */
function strip(observed, changed, change) {
  const capacity = observed.bytes.byteLength;
  const outlines = observed.blocks.map((block) => {
    const isChanged = changed.includes(block);
    const mark = isChanged ? { freed: "× ", new: "+ " }[change] : "";
    const name = block.part === "metadata" ? "" : `${mark}#${block.id} `;
    const label = html("b", {}, html("span", {}, name), count(block.bytes));
    const outline = html(
      "div",
      { class: isChanged ? change : "", title: blockLabel(block) },
      label,
    );
    return spanning(outline, block.offset / capacity, block.bytes / capacity);
  });
  return html("div", { class: "strip" }, picture(observed), ...outlines);
}

/**
 * @param {Block} from
 * @param {Block} to
 */
function ribbon(from, to) {
  const [a, b, width] = [from.offset, to.offset, to.bytes];
  const d = `M${a} 0C${a} 50 ${b} 50 ${b} 100h${width}C${b + width} 50 ${a + width} 50 ${a + width} 0Z`;
  return svg("path", { class: `${to.part} ${a === b ? "still" : ""}`, d });
}

/**
 * @param {Observed | undefined} before Nothing comes before `init`.
 * @param {Observed} after
 */
export function strips(before, after) {
  const capacity = after.bytes.byteLength;
  const earlier = before ?? { ...after, blocks: [], bytes: new ArrayBuffer(capacity) };
  /** @param {{ part: Part, id: number }} block */
  const key = ({ part, id }) => `${part} ${id}`;
  const admitted = new Set(after.events.flatMap((e) => (e.kind === "admitted" ? [key(e)] : [])));
  const added = after.blocks.filter((block) => admitted.has(key(block)));
  const kept = new Map(after.blocks.map((block) => [key(block), block]));
  for (const name of admitted) kept.delete(name);
  const freed = earlier.blocks.filter((block) => !kept.has(key(block)));

  const viewBox = `0 0 ${capacity} 100`;
  const ribbons = svg("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" });
  for (const from of earlier.blocks) {
    const to = kept.get(key(from));
    if (to) ribbons.append(ribbon(from, to));
  }
  return html(
    "div",
    { class: "strips" },
    html("h3", {}, "Above, the arena before the command. Below, after it."),
    strip(earlier, freed, "freed"),
    ribbons,
    strip(after, added, "new"),
    ruler(capacity),
    partLegend({
      free: "free",
      freed: "× freed by this command",
      new: "+ admitted by it",
      ribbon: "ribbon: where a block slid",
    }),
  );
}
