// The words for a rejection. They match those of `cellcity session`.

/** An invalid command, which changed nothing. */
export class Rejection extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const ARRAY_FIELDS = ["f32", "u8", "planes", "jobs"];

/**
 * @param {string} code
 * @param {string} field
 * @param {number} index The position in an array or the chunk's id, or -1.
 * @param {number} value
 * @param {number} limit
 */
export function fromCore(code, field, index, value, limit) {
  const indexed = ARRAY_FIELDS.includes(field) ? `${field}[${index}]` : `chunks[${index}].${field}`;
  const path = index < 0 ? field : indexed;
  /** @type {Record<string, string>} */
  const sentences = {
    "not-initialised": "type must be init: the worker has not been initialised",
    "wrong-length": `${path} has ${value} values, not 4 for each of ${limit} buildings`,
    "too-many-chunks": `${path} gives this worker ${value} chunks, but it has slots for ${limit}`,
  };
  /** @type {Record<string, string>} */
  const complaints = {
    "out-of-range id": `is not below workerCount = ${limit}`,
    "out-of-range workerCount": "is not positive",
    "out-of-range floorH": "is not positive",
    "out-of-range bCount": "makes bBase + bCount more than 4294967295",
    "out-of-range f32": "is a negative height or radius",
    "out-of-range time": "is not from 0 to 1e12 seconds",
    "not-finite": "is not finite, or is too large for its type",
    "inverted-bounds": "is above its maximum",
    "not-preset": "is not a preset, and anyCapacity is not true",
    "below-metadata": `is below the worker's ${limit} bytes of metadata`,
    "above-memory": `is above this port's ${limit} bytes of memory`,
    "unknown-chunk": `is unknown: the city has ${limit} chunks`,
    "not-owned": "is another worker's chunk",
    "duplicate-job": "is listed twice",
    "too-long": `is past this port's limit of ${limit}`,
  };
  const complaint = complaints[`${code} ${field}`] ?? complaints[code] ?? `is invalid (${code})`;
  return new Rejection(code, sentences[code] ?? `${path} = ${value} ${complaint}`);
}

const SHOWN_CHARS = 40;

/**
 * A value that its field's type cannot hold.
 * @param {string} code
 * @param {string} path
 * @param {unknown} value
 * @param {string} complaint
 */
export function unreadable(code, path, value, complaint) {
  const text = show(value);
  const shown = text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}…` : text;
  return new Rejection(code, `${path} = ${shown} ${complaint}`);
}

/**
 * A message can hold cycles and BigInts, so an object is named and not printed.
 * @param {unknown} value
 */
function show(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  return Object(value) === value ? Object.prototype.toString.call(value) : String(value);
}
