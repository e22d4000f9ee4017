// Checks the data and the worker against the record, then starts the instruments and the observatory.

import { admission } from "../instruments/admission.js";
import { arena } from "../instruments/arena.js";
import { budget } from "../instruments/budget.js";
import { distance } from "../instruments/distance.js";
import { height } from "../instruments/height.js";
import { ownership } from "../instruments/ownership.js";
import { Observatory } from "../observatory/observatory.js";
import { City, downloadJson } from "./city.js";
import { button, figures, find, html } from "./dom.js";
import { cause, citySource } from "./format.js";
import { restorePlace } from "./place.js";
import { Session, SessionQueue } from "./session.js";
import { ticker } from "./sound.js";

/** @import { Lab } from "../instruments/lab.js" */
/** @import { DataRecord, Fixtures, Guide } from "./record.js" */

/**
 * @param {string} title
 * @param {string} text
 */
function notify(title, text) {
  const dismiss = button("Dismiss", () => notice.remove());
  const message = html("p", {}, html("strong", {}, title), " ", text);
  const notice = html("div", { class: "notice" }, message, dismiss);
  const notices = find("#notices");
  if (![...notices.children].some((shown) => shown.isEqualNode(notice))) notices.append(notice);
}

/**
 * @param {DataRecord} record
 * @param {string} workerLabel
 */
function showProvenance({ city, date, trace, poses, sourceLabel }, workerLabel) {
  const same = workerLabel === sourceLabel;
  if (!same) {
    notify(
      "The record was made by another build of the worker.",
      `Its source label is ${sourceLabel}, but this worker’s is ${workerLabel}. Runs made here may disagree with it. Make a new one with “cellcity record”.`,
    );
  }
  for (const tag of document.querySelectorAll("[data-source=city]")) {
    tag.textContent = citySource(city);
  }
  find("#provenance").append(
    figures("provenance", {
      City: city.label,
      ...(city.credit ? { Credit: city.credit } : {}),
      Record: `${trace}, ${poses.length} poses, made ${date}`,
      "Compact binary": `SHA-256 ${city.compactSha256}, as recorded`,
      "Source label": `${workerLabel}, ${same ? "as recorded" : "not as recorded"}`,
    }),
    html("p", {}, "A source label names a build. It does not attest the running code."),
  );
}

async function start() {
  const tick = ticker(find("#sound"));
  /** @type {Lab["newWorker"]} */
  const newWorker = (name) => new SessionQueue(new Session(name, tick));
  const fixtureWorker = newWorker("fixtures");
  /** @type {[City, Fixtures, Guide, { sourceLabel: string }]} */
  const [city, fixtures, guide, ready] = await Promise.all([
    City.load(),
    downloadJson("data/fixtures.json"),
    downloadJson("data/guide.json"),
    fixtureWorker.enqueue((send) => send({ type: "init", id: 0, chunks: [] })),
  ]);
  showProvenance(city.record, ready.sourceLabel);
  find("main").hidden = find("nav").hidden = false;
  find("#loading").hidden = true;

  const instruments = { ownership, admission, distance, budget, height, arena };
  const started = Object.entries(instruments).map(async ([name, instrument]) => {
    const panel = find(`#${name} .panel`);
    try {
      await instrument(panel, { city, fixtures, fixtureWorker, newWorker });
    } catch (error) {
      panel.replaceChildren(html("p", { class: "notice" }, `It cannot run: ${cause(error)}`));
    }
  });
  new Observatory(find("#observatory"), city, guide, tick).run();
  await Promise.all(started);
  restorePlace();
}

addEventListener("unhandledrejection", ({ reason }) => notify("Something failed.", cause(reason)));

try {
  await start();
  document.body.dataset.state = "ready";
} catch (error) {
  find("#loading").hidden = true;
  notify("The lab cannot start.", cause(error));
  document.body.dataset.state = "failed";
}
