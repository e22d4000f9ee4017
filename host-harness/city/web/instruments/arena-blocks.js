// The arena's blocks in words: each with its size, and their sum beside `ls`.

import { html } from "../page/dom.js";
import { bytes, count, plural } from "../page/format.js";
import { blockName, conclusion, verdictOnSum } from "./script.js";

/** @import { Block, Part } from "../worker/protocol.js" */

/** @param {Block[]} blocks */
const total = (blocks) => blocks.reduce((sum, block) => sum + block.bytes, 0);

/** @param {Block} block */
export const blockLabel = (block) => `${blockName(block, (id) => `#${id}`)}, ${bytes(block.bytes)}`;

/**
 * @param {Block[]} blocks
 * @param {number} ls
 */
export function blockSum(blocks, ls) {
  /** @param {Part} part */
  const only = (part) => blocks.filter((block) => block.part === part);
  const [metadata, tables, details] = [only("metadata"), only("table"), only("detail")];
  const terms = [
    `${count(total(metadata))} of metadata`,
    `${count(total(tables))} in ${plural(tables.length, "table")}`,
    `${count(total(details))} in ${plural(details.length, "detail block")}`,
  ];
  return conclusion(`${terms.join(" + ")} = ${verdictOnSum(total(blocks), ls)}.`);
}

/** @param {Block[]} blocks */
export function blockList(blocks) {
  const items = blocks
    .toSorted((a, b) => a.offset - b.offset)
    .map((block) => html("li", {}, html("i", { class: block.part }), blockLabel(block)));
  const list = html("ol", { class: "legend block-list" }, ...items);
  return html("div", {}, html("h3", {}, "Every block, from the lowest address"), list);
}
