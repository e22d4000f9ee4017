// The benchmark's Node side. It answers each line of JSON with one: the nanoseconds that each pass
// or batch took and a checksum of the bands, which is taken outside the timing.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { WasmWorker } from "../../../host-harness/city/web/worker/binding.js";
import { Chunk } from "./baseline.js";

/** @typedef {{ laps: number[], checksum: number }} Timing */
/** @typedef {{ tick: number, detailed: number[], analytic: number[] }} Pass */

const MODULE = new URL("../../../host-harness/city/web/worker/cellcity.wasm", import.meta.url);

/** @type {Chunk[]} */
let chunks = [];
/** @type {WasmWorker[]} */
const workers = [];
let bands = new Uint8Array();

/**
 * FNV-1a, continued from `checksum`.
 * @param {number} checksum
 * @param {Uint8Array} bytes
 */
function fold(checksum, bytes) {
  for (const byte of bytes) checksum = Math.imul(checksum ^ byte, 0x01000193);
  return checksum >>> 0;
}

/**
 * @param {Pass} pass
 * @returns {number} how many bytes of bands it wrote
 */
function light({ tick, detailed, analytic }) {
  let at = 0;
  for (const id of detailed) {
    chunks[id].detailed(tick, bands, at);
    at += 4 * chunks[id].count;
  }
  for (const id of analytic) {
    chunks[id].analytic(bands, at);
    at += 4 * chunks[id].count;
  }
  return at;
}

/**
 * @param {Pass[]} passes
 * @returns {Timing}
 */
function baseline(passes) {
  /** @type {Timing} */
  const timing = { laps: [], checksum: 0 };
  for (const pass of passes) {
    const started = performance.now();
    const written = light(pass);
    timing.laps.push((performance.now() - started) * 1e6);
    timing.checksum = fold(timing.checksum, bands.subarray(0, written));
  }
  return timing;
}

/**
 * @param {unknown[][]} commandsByWorker
 * @returns {Promise<Timing>}
 */
async function wasm(commandsByWorker) {
  /** @type {Timing} */
  const timing = { laps: [], checksum: 0 };
  for (const [id, commands] of commandsByWorker.entries()) {
    workers[id] ??= await WasmWorker.load(readFileSync(MODULE));
    for (const command of commands) {
      const reply = workers[id].send(command);
      if (reply.type === "rejected") throw new Error(reply.message);
      if (reply.type !== "done") continue;
      timing.laps.push(reply.us * 1e3);
      timing.checksum = fold(timing.checksum, new Uint8Array(reply.bands));
    }
  }
  return timing;
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.tables) {
    /** @type {{ f32: number[], u8: number[] }[]} */
    const tables = request.tables;
    chunks = tables.map((table) => new Chunk(table.f32, table.u8, request.floorH));
    bands = new Uint8Array(2 * tables.reduce((sum, table) => sum + table.u8.length, 0));
  }
  const timing = request.wasm ? await wasm(request.wasm) : baseline(request.passes ?? []);
  console.log(JSON.stringify(timing));
}
