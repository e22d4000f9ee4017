// A card of counters for each worker.

import { figures, html, spanning } from "../page/dom.js";
import { bytes, count, roughBytes } from "../page/format.js";

/** @import { WorkerPool } from "./worker-pool.js" */

const BEFORE_INIT = { capacity: 1, ls: 0, peak: 0, evict: 0, fallbacks: 0, dmaIn: 0 };

/**
 * A browser's clock ticks this coarsely at worst, and is finer only on an isolated page.
 * @param {number} us
 */
function batchTime(us) {
  const [tickUs, unitUs, unit] = crossOriginIsolated ? [20, 1, "µs"] : [1000, 1000, "ms"];
  const shown = `${count(Math.round(Math.max(us, tickUs) / unitUs))} ${unit}`;
  return us < tickUs ? `< ${shown}` : shown;
}

/** @param {WorkerPool} pool */
export function cards({ members }) {
  return members.map(({ telemetry, jobUs }, id) => {
    const { capacity, ls, peak, evict, fallbacks, dmaIn } = telemetry ?? BEFORE_INIT;
    const fullness = html("span", {}, `${Math.floor((100 * ls) / capacity)}% full`);
    const meter = html(
      "div",
      { class: "meter", "aria-hidden": "true" },
      spanning(html("span", { class: "peak" }), 0, peak / capacity),
      spanning(html("span"), 0, ls / capacity),
    );
    const counters = figures("counters", {
      "held, ls": bytes(ls),
      peak: bytes(peak),
      sent: roughBytes(dmaIn),
      evictions: count(evict),
      fallbacks: count(fallbacks),
      batch: telemetry ? batchTime(jobUs) : "–",
    });
    const heading = html("h2", {}, `Worker ${id} `, fullness);
    return html("li", { class: `owner-${id % 6}` }, heading, meter, counters);
  });
}
