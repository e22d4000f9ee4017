// Headless Chromium with software WebGL. Tests wait for conditions, and never for a time.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const PATIENCE_MS = 180_000;
const FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"];

export function launch({ webgl }) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const args = webgl ? FLAGS : [...FLAGS, "--disable-3d-apis"];
  return chromium.launch({ executablePath, args, timeout: PATIENCE_MS });
}

/** Runs in the page: keeps what each worker was sent and answered, and lets `tamper` edit replies. */
function watchWorkers() {
  globalThis.workers = [];
  globalThis.Worker = class extends Worker {
    constructor(script, options) {
      super(script, options);
      this.log = { name: options?.name, sent: [], replies: [] };
      globalThis.workers.push(this.log);
      this.addEventListener("message", ({ data }) => {
        globalThis.tamper?.(data, this.log.name);
        this.log.replies.push(data);
      });
    }

    postMessage(command, transfer) {
      this.log.sent.push(command);
      super.postMessage(command, transfer);
    }
  };
}

/** Opens the lab, by default with reduced motion. An uncaught error in it fails the test. */
export async function open(t, browser, address, { prepare, ...options } = {}) {
  const defaults = { viewport: { width: 640, height: 720 }, reducedMotion: "reduce" };
  const page = await browser.newPage({ ...defaults, ...options });
  const errors = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => {
    if (!request.url().startsWith(address)) errors.push(`it asked for ${request.url()}`);
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(watchWorkers);
  await prepare?.(page);
  await page.goto(address);
  await page.locator("body[data-state]").waitFor();
  return page;
}

/** Waits until a paused observatory has answered all that was done to it. */
export async function settled(page) {
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
  await page.locator("#observatory[aria-busy=false]").waitFor();
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

/** The names and values of a part of the page. */
export function figures(scope) {
  return scope
    .locator("dl > div")
    .evaluateAll((pairs) =>
      Object.fromEntries(pairs.map((pair) => [...pair.children].map((part) => part.textContent))),
    );
}

export function rows(scope) {
  return scope
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

export const count = new Intl.NumberFormat("en").format;
