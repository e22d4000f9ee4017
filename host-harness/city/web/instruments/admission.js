// Instrument 2: the two-chunk fixture, a step at a time.

import { button, figures, html, table } from "../page/dom.js";
import { bytes, count } from "../page/format.js";
import {
  blockBar,
  conclusion,
  eventList,
  partLegend,
  ruler,
  runScript,
  verdictOnSum,
} from "./script.js";

/** @import { Lab } from "./lab.js" */
/** @import { Snapshot } from "./script.js" */

/** @param {number} id */
const name = (id) => "AB"[id];

/**
 * @param {HTMLElement} panel
 * @param {Lab} lab
 */
export async function admission(panel, { fixtureWorker, fixtures }) {
  const snapshots = await runScript(fixtureWorker, fixtures.admission);
  const state = html("div", { class: "stack", "aria-live": "polite" });
  const steps = snapshots.map(({ label }, index) => button(label, () => show(index)));
  const next = button("Next step", () => show((current + 1) % steps.length));
  next.classList.add("primary");
  let current = 0;

  /** @param {number} index */
  function show(index) {
    current = index;
    for (const step of steps) step.ariaCurrent = step === steps[index] ? "step" : null;
    next.textContent = index + 1 < steps.length ? "Next step" : "Start again";
    state.replaceChildren(...describe(snapshots[index]));
  }

  panel.append(
    html("div", { class: "row" }, next, html("div", { class: "steps" }, ...steps)),
    state,
  );
  show(0);
}

/** @param {Snapshot} snapshot */
function describe(snapshot) {
  const { reply, entries, blocks } = snapshot;
  const terms = [reply.metadataBytes, ...entries.map((entry) => entry.bytes)];
  const sum = terms.reduce((a, b) => a + b);
  const rows = entries.map((entry) => [
    name(entry.id),
    entry.detailed ? "table and detail" : "table",
    count(entry.serial),
    count(entry.bytes),
  ]);
  return [
    html("div", {}, blockBar(blocks, reply.capacity, name), ruler(reply.capacity), partLegend()),
    figures("figures", {
      "Held, ls": bytes(reply.ls),
      "High-water mark": bytes(reply.arena.highWater),
      Evictions: count(reply.evict),
    }),
    conclusion(
      `Metadata and entries, added up here: ${terms.map(count).join(" + ")} = ${verdictOnSum(sum, reply.ls)}.`,
    ),
    html(
      "div",
      { class: "halves steady" },
      table("Entries", ["Chunk", "Holds", "Serial", "Bytes"], rows),
      eventList(snapshot, name),
    ),
  ];
}
