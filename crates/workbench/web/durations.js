// Lengths of time, as forms take them and steps show them.

import { counted, grouped } from "./ui.js";

/** @typedef {import("./types.js").System} System */

/** @type {Record<string, number>} */
const NANOSECONDS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 3.6e12 };

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  if (nanoseconds === 0) return "0 s";
  const isApt = (/** @type {string} */ unit) =>
    nanoseconds >= NANOSECONDS[unit] * (unit.length === 2 ? 1 : 10) && nanoseconds % (NANOSECONDS[unit] / 1000) === 0;
  const unit = ["h", "min", "s", "ms", "us"].find(isApt) ?? "ns";
  return `${Number((nanoseconds / NANOSECONDS[unit]).toFixed(3))} ${unit}`;
}

/** A bare number counts ticks. @param {string} typed */
export function withUnit(typed) {
  return /^\d+$/.test(typed) ? `${typed} tick${typed === "1" ? "" : "s"}` : typed;
}

/** Ticks as time, and time as ticks. Empty for anything but a plain length. @param {System | undefined} system @param {string} length */
export function converted(system, length) {
  const [, digits, unit] = /^([\d_.]+)\s*([a-z]+)$/.exec(length) ?? [];
  if (!system || !unit) return "";
  const number = Number(digits.replaceAll("_", ""));
  if (unit.startsWith("tick")) return duration(number * system.tick_ns);
  const ticks = Math.round(number * NANOSECONDS[unit]) / system.tick_ns;
  return Number.isInteger(ticks) ? counted(ticks, "tick") : Number.isNaN(ticks) ? "" : `${grouped(ticks)} ticks`;
}
