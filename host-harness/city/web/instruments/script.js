// Running a fixture, and drawing what the worker held after each step.

import { html, spanning, withVariables } from "../page/dom.js";
import { bytes, kib } from "../page/format.js";

/** @import { Fixture } from "../page/record.js" */
/** @import { SessionQueue } from "../page/session.js" */
/** @import { Accepted, ArenaEvent, Block, Command, Entry, Observed } from "../worker/protocol.js" */

/** @typedef {{ label: string, command: Command, reply: Accepted, entries: Entry[] } & Observed} Snapshot */

/**
 * @param {SessionQueue} worker
 * @param {Fixture} fixture
 */
export function runScript(worker, { steps }) {
  return worker.enqueue(async (send) => {
    /** @type {Snapshot[]} */
    const snapshots = [];
    for (const { label, command } of steps) {
      const reply = await send({ ...command, observe: true });
      const { entries } = await send({ type: "inspect" });
      snapshots.push({
        label,
        command,
        reply,
        entries,
        .../** @type {Observed} */ (reply.observed),
      });
    }
    return snapshots;
  });
}

/** @param {Accepted} reply */
export function lighting(reply) {
  if (reply.type !== "done") return "none";
  if (reply.fullDetail > 0) return "detailed";
  return reply.analytic > 0 ? "analytic" : "too far";
}

/** @typedef {(id: number) => string} Namer */

/**
 * @param {Pick<Block, "part" | "id">} block
 * @param {Namer} name
 */
export function blockName({ part, id }, name) {
  return part === "table" || part === "detail" ? `${part} ${name(id)}` : part;
}

/**
 * Blocks to scale, in a bar that stands for `scaleBytes`.
 * @param {Block[]} blocks
 * @param {number} scaleBytes
 * @param {Namer} name
 */
export function blockBar(blocks, scaleBytes, name) {
  const words = blocks.map((block) => `${blockName(block, name).trim()}, ${bytes(block.bytes)}`);
  const parts = blocks.map((block, index) => {
    const part = html("span", { class: block.part, title: words[index] });
    if (block.bytes > scaleBytes / 4) part.append(words[index]);
    return spanning(part, block.offset / scaleBytes, block.bytes / scaleBytes);
  });
  return html("div", { class: "blocks", role: "img", "aria-label": words.join("; ") }, ...parts);
}

/** @param {number} capacity */
export function ruler(capacity) {
  const marks = [0, 1, 2, 3, 4].map((quarter) => html("span", {}, kib((capacity * quarter) / 4)));
  return html("div", { class: "ruler", "aria-hidden": "true" }, ...marks);
}

/** @param {string} text */
export const conclusion = (text) => html("p", { class: "conclusion" }, ...withVariables(text));

/** @type {(sum: number, ls: number) => string} */
export const verdictOnSum = (sum, ls) =>
  `${bytes(sum)}, which ${sum === ls ? "equals" : "DISAGREES with"} ls`;

/** @param {Record<string, string>} [more] Further keys, by class. */
export function partLegend(more = {}) {
  const keys = {
    metadata: "metadata: the list of the worker’s chunks",
    table: "table: a chunk’s buildings",
    detail: "detail: their windows",
    ...more,
  };
  const items = Object.entries(keys).map(([part, text]) =>
    html("li", {}, html("i", { class: part }), text),
  );
  return html("ul", { class: "legend" }, ...items);
}

/**
 * @param {ArenaEvent} event
 * @param {Namer} name
 */
function describe(event, name) {
  switch (event.kind) {
    case "moved":
      return `${bytes(event.bytes)}, down by ${bytes(event.from - event.to)}`;
    case "refused":
      return `${blockName(event, name)}: ${event.reason === "full" ? "full now" : "can never fit"}`;
    case "evicted":
    case "replaced":
      return `entry ${name(event.id)}, ${bytes(event.bytes)}`;
    default:
      return `${blockName(event, name)}, ${bytes(event.bytes)}`;
  }
}

/**
 * What one command made the arena do, in order.
 * @param {Observed} observed
 * @param {Namer} name
 */
export function eventList({ events, eventsDropped }, name) {
  const items = events.map((event) =>
    html("li", { class: event.kind }, html("b", {}, event.kind), " ", describe(event, name)),
  );
  if (eventsDropped > 0) items.push(html("li", {}, `and ${eventsDropped} more`));
  return html("ol", { class: "events", "aria-label": "Events" }, ...items);
}
