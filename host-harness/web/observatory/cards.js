// A card of counters for each of the six workers.

import { figures, html, spanning } from "../page/dom.js";
import { bytes, count, roughBytes } from "../page/format.js";

/** @import { Crew } from "./crew.js" */

/** @param {Crew} crew */
export function cards({ members }) {
  return members.map(({ telemetry, jobUs }, id) => {
    const card = html("li", { class: `owner-${id}` });
    if (!telemetry) return card;
    const { capacity, ls, peak, evict, fallbacks, dmaIn } = telemetry;
    const meter = html(
      "div",
      { class: "meter", role: "img", "aria-label": `ls is ${count(ls)} of ${bytes(capacity)}` },
      spanning(html("span", { class: "peak" }), 0, peak / capacity),
      spanning(html("span"), 0, ls / capacity),
    );
    const counters = figures("counters", {
      ls: bytes(ls),
      peak: bytes(peak),
      evictions: count(evict),
      fallbacks: count(fallbacks),
      DMA: roughBytes(dmaIn),
      "job time": `${count(Math.round(jobUs))} µs`,
    });
    card.append(html("h2", {}, `Worker ${id}`), meter, counters);
    return card;
  });
}
