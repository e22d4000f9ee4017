// Instrument 1: who owns each chunk, and what it would cost.

import { choice, figures, html, svg, table } from "../page/dom.js";
import { bytes, count } from "../page/format.js";
import { invoiceLines, invoiceTotal } from "./invoice.js";

/** @import { Lab } from "./lab.js" */
/** @import { ChunkInvoice } from "../page/record.js" */
/** @import { City } from "../page/city.js" */

/** Beyond this many chunks their owners' numbers would be too small to read. */
const MAX_NUMBERED_CHUNKS = 1500;

/**
 * @param {HTMLElement} panel
 * @param {Lab} lab
 */
export function ownership(panel, { city }) {
  const { workers, workerCount } = city.record;
  const { invoices } = city.record.city;
  const ids = workers.map(({ id }) => id);
  const worker = choice("Worker", ids);
  const chunk = choice("Chunk", []);
  const map = new ChunkMap(city, workerCount, (id) => {
    if (!ids.includes(id % workerCount)) return;
    worker.select.value = `${id % workerCount}`;
    chooseWorker(id);
  });
  const bill = html("div", { class: "stack", "aria-live": "polite" });

  /** @param {number} [chunkId] By default, the worker's costliest. */
  function chooseWorker(chunkId) {
    const owned = city.ownedBy(Number(worker.select.value), workerCount);
    chunk.offer(owned);
    const [costliest] = owned.sort((a, b) => invoiceTotal(invoices[b]) - invoiceTotal(invoices[a]));
    chunk.select.value = `${chunkId ?? costliest}`;
    show();
  }

  function show() {
    const owner = workers[worker.select.selectedIndex];
    const invoice = chunk.select.value === "" ? undefined : invoices[Number(chunk.select.value)];
    map.highlight(owner.id, invoice?.id);
    bill.replaceChildren(
      invoice ? invoiceTable(invoice) : html("p", {}, "This worker owns no chunk."),
      figures("figures", {
        "Chunks owned": count(owner.chunks),
        "Worker’s metadata": bytes(owner.metadataBytes),
        "Fully expanded": bytes(owner.upperBound),
      }),
    );
  }

  worker.select.addEventListener("change", () => chooseWorker());
  chunk.select.addEventListener("change", show);
  const controls = html("div", { class: "row" }, worker.field, chunk.field);
  const note = html("figcaption", {}, "Chunk centres, numbered by owner. North is up.");
  const side = html("div", { class: "stack" }, controls, bill);
  panel.append(html("div", { class: "halves" }, html("figure", {}, map.element, note), side));
  chooseWorker();
}

/** @param {ChunkInvoice} invoice */
function invoiceTable(invoice) {
  const element = table(
    `Chunk ${invoice.id}: ${count(invoice.buildings)} buildings`,
    ["Part", "Bytes"],
    [
      ...invoiceLines(invoice).map((line) => [line.name, count(line.bytes)]),
      ["Total", count(invoiceTotal(invoice))],
    ],
  );
  element.classList.add("summed");
  return element;
}

class ChunkMap {
  #chunks;
  /** @type {SVGGElement[]} */
  #owners = [];
  #ring;

  /**
   * @param {City} city
   * @param {number} workerCount
   * @param {(id: number) => void} pick
   */
  constructor({ chunks, cellM }, workerCount, pick) {
    const [xs, zs] = [chunks.map(({ cx }) => cx), chunks.map(({ cz }) => cz)].map((values) =>
      [...new Set(values)].sort((a, b) => a - b),
    );
    const [width, depth] = [xs, zs].map((values) => (values.at(-1) ?? 0) - (values[0] ?? 0));
    const side = Math.max(width, depth, 6 * cellM);
    const pitch = Math.max(cellM, side / 60);

    chunks.forEach(({ cx, cz }, id) => {
      const owner = id % workerCount;
      const mark = svg("g", {}, svg("circle", { cx, cy: cz, r: 0.43 * pitch }));
      if (chunks.length <= MAX_NUMBERED_CHUNKS) {
        mark.append(svg("text", { x: cx, y: cz, "font-size": 0.46 * pitch }, `${owner}`));
      }
      mark.addEventListener("click", () => pick(id));
      this.#owners[owner] ??= svg("g", { class: `owner-${owner % 6}` });
      this.#owners[owner].append(mark);
    });
    this.#chunks = chunks;
    this.#ring = svg("circle", { class: "ring", r: 0.58 * pitch });
    const left = (xs[0] ?? 0) - (side - width) / 2 - pitch;
    const top = (zs[0] ?? 0) - (side - depth) / 2 - pitch;
    const viewBox = `${left} ${top} ${side + 2 * pitch} ${side + 2 * pitch}`;
    const about = { class: "map", viewBox, role: "img", "aria-label": "Chunk centres by owner" };
    this.element = svg("svg", about, ...this.#owners, this.#ring);
  }

  /**
   * @param {number} workerId
   * @param {number} [chunkId]
   */
  highlight(workerId, chunkId) {
    for (const [id, group] of this.#owners.entries()) {
      group.classList.toggle("chosen", id === workerId);
    }
    this.#ring.style.display = chunkId === undefined ? "none" : "";
    if (chunkId === undefined) return;
    this.#ring.setAttribute("cx", `${this.#chunks[chunkId].cx}`);
    this.#ring.setAttribute("cy", `${this.#chunks[chunkId].cz}`);
  }
}
