// Numbers and names, as the page words them.

/** @import { DataRecord } from "./record.js" */

export const count = new Intl.NumberFormat("en").format;

/** @param {number} capacity */
export const kib = (capacity) => `${count(capacity / 1024)} KiB`;

/** @param {number} value */
export const bytes = (value) => `${count(value)} B`;

/** @param {number} value */
export function roughBytes(value) {
  const [unit, name] = value < 2 ** 20 ? [2 ** 10, "KiB"] : [2 ** 20, "MiB"];
  return `${(value / unit).toFixed(1)} ${name}`;
}

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.floor(seconds + 1e-6);
  return `${count(Math.floor(whole / 60))}:${`${whole % 60}`.padStart(2, "0")}`;
}

/** @type {(amount: number, noun: string) => string} */
export const plural = (amount, noun) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** @param {DataRecord["city"]} city */
export const citySource = (city) => (city.synthetic ? "Synthetic city" : city.label);

/** @param {unknown} error */
export const cause = (error) => (error instanceof Error ? error.message : String(error));
