// One counter against capacity: circles for the record, squares for the reader's runs.

import { html, svg } from "../page/dom.js";
import { count } from "../page/format.js";

/** @import { Preset, Summary } from "../page/record.js" */
/** @import { Run } from "./budget.js" */

const [WIDTH, HEIGHT] = [340, 220];
const PLOT = { left: 44, right: 326, top: 18, bottom: 180 };
/** The gap before the reference capacity, in columns. */
const GAP = 1;
const SQUARE = 7;

/**
 * A round number that is not below `value`, and whose half is whole.
 * @param {number} value
 */
function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return decade * ([2, 4, 6, 8].find((step) => step * decade >= value) ?? 10);
}

/**
 * @param {string} title
 * @param {"evict" | "fallbacks" | "noUpdate"} field
 * @param {Preset[]} presets
 * @param {(Summary | undefined)[]} recorded One for each preset.
 * @param {Run[]} runs
 */
export function chart(title, field, presets, recorded, runs) {
  const summaries = [...recorded, ...runs.map(({ summary }) => summary)];
  const ceiling = roundUp(Math.max(...summaries.map((summary) => summary?.[field] ?? 0)));
  const pitch = (PLOT.right - PLOT.left) / (presets.length + GAP - 0.5);
  /** @param {number} index */
  const xOf = (index) => PLOT.left + pitch * (index + 0.5 + (presets[index].reference ? GAP : 0));
  /** @param {number} value */
  const yOf = (value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * value) / ceiling;

  const plot = svg("svg", {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": `${title} at each preset. The tables below have the figures.`,
  });
  for (const value of [0, ceiling / 2, ceiling]) {
    plot.append(
      svg("path", { class: "grid", d: `M${PLOT.left} ${yOf(value)}H${WIDTH - 2}` }),
      svg("text", { class: "value", x: PLOT.left - 6, y: yOf(value) }, count(value)),
    );
  }
  plot.append(svg("text", { x: WIDTH / 2, y: HEIGHT - 6 }, "capacity, KiB"));

  const line = svg("polyline", { class: "trend" });
  const points = [];
  plot.append(line);
  for (const [index, { capacity, reference }] of presets.entries()) {
    const [x, summary] = [xOf(index), recorded[index]];
    plot.append(svg("text", { class: "preset", x, y: PLOT.bottom + 17 }, `${capacity / 1024}`));
    if (reference) {
      plot.append(
        svg("path", { class: "apart", d: `M${x - pitch} ${PLOT.top}V${PLOT.bottom + 22}` }),
      );
    }
    if (!summary) continue;
    const y = yOf(summary[field]);
    if (!reference) points.push(`${x},${y}`);
    plot.append(svg("circle", { cx: x, cy: y, r: 6.5 }, svg("title", {}, count(summary[field]))));
  }
  line.setAttribute("points", points.join(" "));

  // Those that disagree come last, so that nothing is drawn over them.
  const disagrees = (/** @type {Run} */ run) => Number(run.differences.length > 0);
  for (const run of runs.toSorted((a, b) => disagrees(a) - disagrees(b))) {
    if (!run.summary) continue;
    const x = xOf(presets.findIndex(({ capacity }) => capacity === run.capacity));
    const y = yOf(run.summary[field]);
    const square = { x: x - SQUARE / 2, y: y - SQUARE / 2, width: SQUARE, height: SQUARE };
    plot.append(svg("rect", { ...square, class: disagrees(run) ? "disagrees" : "agrees" }));
    if (disagrees(run)) plot.append(svg("text", { class: "disagrees", x: x + 12, y: y - 9 }, "≠"));
  }
  return html("figure", { class: "chart" }, html("h3", {}, title), plot);
}
