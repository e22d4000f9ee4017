// The Web Worker alone, as a page written for the contract would use it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { WasmWorker } from "../../host-harness/city/web/worker/binding.js";
import { launch, open } from "./support/browser.js";
import { cellcity, cities, jsonLines, scratch, serve } from "./support/command.js";
import { assertConforms, vectors } from "./support/conformance.js";

const [browser, address] = await Promise.all([launch({ webgl: false }), serve()]);
after(() => browser.close());

/** Sends commands to a fresh worker, and gives its replies as `cellcity session` prints them. */
async function session({ page }, commands) {
  const replies = await page.evaluate(async (text) => {
    const worker = new Worker("worker/worker.js", { type: "module" });
    const received = [];
    for (const command of JSON.parse(text)) {
      worker.postMessage({ requestId: received.length, ...command });
      const { data } = await new Promise((resolve) => {
        worker.onmessage = resolve;
      });
      if (data.type === "done") {
        data.results = [...new Int32Array(data.results)];
        data.bands = [...new Uint8Array(data.bands)];
      }
      received.push(data);
    }
    worker.terminate();
    return JSON.stringify(received);
  }, JSON.stringify(commands));
  return JSON.parse(replies);
}

/** Returns how many bytes of bands were compared. */
function assertEqualsNative(replies, commands) {
  const native = jsonLines(
    cellcity(["session"], commands.map((c) => JSON.stringify(c)).join("\n")),
  );
  const findings = ({ type, code, ls, peak, evict, arena, results, bands, misses, entries }) => {
    return { type, code, ls, peak, evict, arena, results, bands, misses, entries };
  };
  assert.equal(replies.length, native.length);
  for (const [index, reply] of replies.entries()) {
    assert.deepEqual(findings(reply), findings(native[index]), `command ${index + 1}`);
  }
  return replies.reduce((sum, { bands }) => sum + (bands?.length ?? 0), 0);
}

test("every conformance vector passes, with the native bands", async (t) => {
  const lab = await open(t, browser, address);
  let bandBytes = 0;
  for (const { name, steps } of vectors) {
    const commands = steps.map(({ send }) => send);
    const replies = await session(lab, commands);
    for (const [index, { expect }] of steps.entries()) {
      assertConforms(replies[index], expect, `${name}:${index + 1}`);
    }
    bandBytes += assertEqualsNative(replies, commands);
  }
  assert.ok(vectors.length >= 10 && bandBytes > 0);
});

for (const { name, flags, skip } of cities) {
  test(`a replay of ${name} gives the native bands`, { skip }, async (t) => {
    const transcript = scratch("commands.jsonl");
    cellcity(["replay", "--worker=4", "--capacity=64KiB", "--transcript", transcript, ...flags]);
    const commands = jsonLines(readFileSync(transcript, "utf8"));
    const replies = await session(await open(t, browser, address), commands);
    assert.ok(assertEqualsNative(replies, commands) > 50_000);
  });
}

test("without request ids, buffers are transferred and a table has no reply", async (t) => {
  const { page } = await open(t, browser, address);
  const seen = await page.evaluate(async () => {
    const worker = new Worker("worker/worker.js");
    const chunks = [{ cx: 0, cz: 0, yMin: 0, yMax: 31, bBase: 0, bCount: 1 }];
    const [f32, u8] = [Float32Array.of(0, 0, 31, 10).buffer, Uint8Array.of(1, 7, 0, 0).buffer];
    const view = { time: 0, planes: new Float32Array(24), camX: 0, camZ: 0 };
    worker.postMessage({ type: "init", id: 0, chunks });
    worker.postMessage({ type: "table", chunkId: 0, f32, u8 }, [f32, u8]);
    worker.postMessage({ type: "jobs", frame: 0, jobs: [0], ...view });
    const types = [];
    const done = await new Promise((resolve) => {
      worker.onmessage = ({ data }) => types.push(data.type) === 2 && resolve(data);
    });
    return { types, ls: done.ls, bytes: [f32, done.results, done.bands].map((b) => b.byteLength) };
  });
  assert.deepEqual(seen, { types: ["ready", "done"], ls: 45 + 20 + 12 + 220, bytes: [0, 16, 4] });
});

test("the module has no imports, and its memory cannot grow", async () => {
  const bytes = await (await fetch(`${address}worker/cellcity.wasm`)).arrayBuffer();
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(bytes)), []);
  const { memory } = await WasmWorker.load(bytes);
  assert.throws(() => memory.grow(1), RangeError);
});
