// The conformance vectors, and the comparison that they call for.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("../../conformance/", import.meta.url);

export const vectors = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".jsonl"))
  .map((name) => {
    const lines = readFileSync(new URL(name, FOLDER), "utf8").trim().split("\n");
    return { name, steps: lines.map((line) => JSON.parse(line)) };
  });

export function assertConforms(reply, expected, place) {
  const seen = { ...reply, bandsLength: reply.bands?.length };
  for (const [field, value] of Object.entries(expected)) {
    assert.deepEqual(seen[field], value, `${place}: ${field} of ${JSON.stringify(reply)}`);
  }
  if (reply.type === "rejected") assert.ok(reply.code && reply.message, place);
  if (reply.type === "done") assert.ok(reply.us >= 0, place);
}
