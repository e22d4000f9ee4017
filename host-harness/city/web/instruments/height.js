// Instrument 5: one request that grows until it cannot fit.

import { figures, html, table } from "../page/dom.js";
import { bytes, count, kib, plural } from "../page/format.js";
import { invoiceLines, invoiceTotal } from "./invoice.js";
import { blockBar, conclusion, lighting, partLegend, runScript } from "./script.js";

/** @import { Lab } from "./lab.js" */
/** @import { ChunkInvoice, Fixture } from "../page/record.js" */
/** @import { Block } from "../worker/protocol.js" */
/** @import { Snapshot } from "./script.js" */

const FLOOR_M = 3.1;
/** The bars reach a little past the capacity, to show a request that is too large. */
const SCALE = 1.08;

/**
 * @param {HTMLElement} panel
 * @param {Lab} lab
 */
export async function height(panel, { fixtureWorker, fixtures }) {
  const slider = html("input", {
    type: "range",
    min: 1,
    max: fixtures.heightInvoices.length,
    value: 78,
    "aria-label": "Floors",
  });
  const chosen = html("span", { class: "reading" });
  const state = html("div", { class: "stack readings" });

  async function run() {
    const floors = slider.valueAsNumber;
    panel.ariaBusy = "true";
    const snapshots = await runScript(fixtureWorker, withHeight(fixtures.height, floors * FLOOR_M));
    if (floors !== slider.valueAsNumber) return;
    chosen.textContent = `${floors} × ${FLOOR_M} m = ${(floors * FLOOR_M).toFixed(1)} m`;
    state.replaceChildren(...describe(snapshots, fixtures.heightInvoices[floors - 1], floors));
    panel.ariaBusy = null;
  }

  slider.addEventListener("input", run);
  state.ariaLive = "polite";
  panel.append(html("label", { class: "field slider" }, "Floors", slider, chosen), state);
  await run();
}

/**
 * @param {Fixture} fixture
 * @param {number} heightM
 * @returns {Fixture}
 */
function withHeight(fixture, heightM) {
  const copy = structuredClone(fixture);
  for (const { command } of copy.steps) {
    if (command.type === "init") command.chunks[0].yMax = heightM;
    if (command.type !== "table") continue;
    const floats = /** @type {number[]} */ (command.f32);
    command.f32 = floats.map((value, index) => (index % 4 === 2 ? heightM : value));
  }
  return copy;
}

/**
 * @param {ChunkInvoice} invoice
 * @param {number} floors
 * @param {Block[]} retained
 */
function invoiceTable(invoice, floors, retained) {
  const { buildings, windowBytes } = invoice;
  const columns = windowBytes / (buildings * floors);
  const lines = invoiceLines(invoice).map((line) => ({
    ...line,
    kept: retained.some(({ part }) => part === line.part) ? line.bytes : 0,
  }));
  const rows = lines.map(({ name, part, bytes: requested, kept }) => {
    let price = part === "metadata" ? "1 chunk" : `${buildings} × ${requested / buildings}\u00a0B`;
    if (name === "Windows")
      price = `${buildings} × ${plural(floors, "floor")} × ${columns} columns`;
    return [name, price, count(requested), count(kept)];
  });
  const kept = lines.reduce((sum, line) => sum + line.kept, 0);
  const element = table(
    `The invoice: each floor adds ${bytes(buildings * columns)} of windows`,
    ["Line", "For", "Requested", "Retained"],
    [...rows, ["Total", "", count(invoiceTotal(invoice)), count(kept)]],
  );
  element.classList.add("summed");
  return element;
}

/**
 * @param {Snapshot[]} snapshots
 * @param {ChunkInvoice} invoice
 * @param {number} floors
 */
function describe(snapshots, invoice, floors) {
  const { reply, blocks } = snapshots[snapshots.length - 1];
  /** @type {Block[]} What the worker asked of its arena, whether it was granted or not. */
  const requests = [];
  let requested = 0;
  for (const event of snapshots.flatMap(({ events }) => events)) {
    if (event.kind !== "admitted" && event.kind !== "declined") continue;
    requests.push({ ...event, offset: requested });
    requested += event.bytes;
  }

  /**
   * @param {string} title
   * @param {Block[]} parts
   */
  const bar = (title, parts) =>
    html(
      "div",
      {},
      html("h3", {}, title),
      blockBar(parts, SCALE * reply.capacity, () => ""),
    );
  const limit = html("span", { class: "capacity" }, kib(reply.capacity));
  limit.style.right = `${100 - 100 / SCALE}%`;
  const margin = reply.capacity - requested;
  const verdict =
    reply.fallbacks > 0
      ? `The request is ${bytes(-margin)} more than ${bytes(reply.capacity)}. Dimensions, bands and windows come together or not at all, so the worker keeps only the table, and falls back.`
      : `The request fits, with ${bytes(margin)} to spare.`;

  return [
    html(
      "div",
      { class: "stack gauge" },
      bar("Requested", requests),
      bar("Retained", blocks),
      limit,
    ),
    partLegend(),
    invoiceTable(invoice, floors, blocks),
    figures("figures", {
      Requested: bytes(requested),
      Retained: bytes(reply.ls),
      Lighting: lighting(reply),
    }),
    conclusion(verdict),
  ];
}
