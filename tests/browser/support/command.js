// The `cellcity` command, which `cargo build` must have made, and the cities that it is run on.

import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/cellcity");
const DATA = process.env.CELLCITY_DATA;

export const cities = [
  { name: "the built-in city", tag: /^Synthetic city$/, buildings: "7,770", flags: [] },
  {
    name: "Shibuya",
    tag: /shibuya/i,
    buildings: "7,704",
    skip: !DATA && "CELLCITY_DATA names no folder of real data",
    flags: [
      `--city=${DATA}/cities/shibuya.geojson`,
      "--origin=35.65945,139.70056",
      "--half-extent=1050",
      `--trace=${ROOT}/tests/data/shibuya-tour.csv`,
    ],
  },
];

export function cellcity(args, input) {
  return execFileSync(BINARY, args, { input, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 });
}

export const jsonLines = (text) => text.trim().split("\n").map(JSON.parse);

const SCRATCH = mkdtempSync(join(tmpdir(), "cellcity-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

/** A path in a new folder, which goes when the tests end. */
export const scratch = (name) => join(mkdtempSync(`${SCRATCH}/`), name);

/** Starts `cellcity lab`, until the tests end, and gives the address that it prints. */
export async function serve(flags = []) {
  const server = spawn(BINARY, ["lab", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => server.kill());
  server.unref();
  for await (const address of createInterface(server.stdout)) {
    server.stdout.destroy();
    return address;
  }
  throw new Error(`cellcity lab ${flags.join(" ")} printed no address`);
}
