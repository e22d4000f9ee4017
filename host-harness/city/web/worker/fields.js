// Reading a message's fields. What a type cannot hold is rejected here; the rest is the core's to judge.

import { Rejection, unreadable } from "./rejection.js";

/**
 * @template T
 * @typedef {(value: unknown, path: string, index?: number) => T} Reader
 */

/**
 * @param {string} path
 * @param {number} [index]
 */
const at = (path, index) => (index === undefined ? path : `${path}[${index}]`);

/** @type {Reader<number>} */
export function number(value, path, index) {
  if (typeof value === "number") return value;
  if (value === "NaN" || value === "Infinity" || value === "-Infinity") return Number(value);
  throw unreadable("malformed", at(path, index), value, "is not a number");
}

/**
 * @param {number} max
 * @returns {Reader<number>}
 */
const whole = (max) => (value, path, index) => {
  const read = number(value, path, index);
  if (Number.isInteger(read) && read >= 0 && read <= max) return read;
  const complaint = `is not a whole number from 0 to ${max}`;
  throw unreadable("out-of-range", at(path, index), value, complaint);
};

export const u8 = whole(0xff);
export const u32 = whole(0xffff_ffff);

/** @type {Reader<boolean>} */
export function boolean(value, path) {
  if (typeof value === "boolean") return value;
  throw unreadable("malformed", path, value, "is neither true nor false");
}

/** @type {Reader<ArrayLike<unknown>>} */
export function list(value, path) {
  const typed = ArrayBuffer.isView(value) && !(value instanceof DataView);
  if (typed || Array.isArray(value)) return /** @type {ArrayLike<unknown>} */ (value);
  throw unreadable("malformed", path, value, "is not an array");
}

/**
 * Copies a list or a transferred buffer to the start of `target`, and gives its length.
 * @param {Float32Array | Uint32Array | Uint8Array} target
 * @param {Reader<number>} readItem
 * @returns {Reader<number>}
 */
export function into(target, readItem) {
  const Typed = /** @type {Float32ArrayConstructor} */ (target.constructor);
  return (value, path) => {
    if (value instanceof ArrayBuffer && value.byteLength % Typed.BYTES_PER_ELEMENT !== 0) {
      const message = `${path} has ${value.byteLength} bytes, which is no whole number of values`;
      throw new Rejection("wrong-length", message);
    }
    const items = value instanceof ArrayBuffer ? new Typed(value) : list(value, path);
    if (items.length > target.length) {
      const message = `${path} has ${items.length} values, past this port's limit of ${target.length}`;
      throw new Rejection("too-long", message);
    }
    if (items instanceof Typed) target.set(items);
    else for (let i = 0; i < items.length; i++) target[i] = readItem(items[i], path, i);
    return items.length;
  };
}

/** A command, or one chunk of an `init`. */
export class Fields {
  /**
   * @param {unknown} value
   * @param {string} [path] Where it is, if it is inside a command.
   */
  constructor(value, path) {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw unreadable("malformed", path ?? "the message", value, "is not an object");
    }
    this.values = /** @type {Record<string, unknown>} */ (value);
    this.prefix = path ? `${path}.` : "";
  }

  /**
   * @template T
   * @param {string} name
   * @param {Reader<T>} read
   * @param {T} [fallback] For a field that is omitted or null. Without it, the field is required.
   * @returns {T}
   */
  get(name, read, fallback) {
    const value = this.values[name];
    if (value !== undefined && value !== null) return read(value, this.prefix + name);
    if (fallback !== undefined) return fallback;
    throw new Rejection("malformed", `${this.prefix}${name} is missing or null`);
  }
}
