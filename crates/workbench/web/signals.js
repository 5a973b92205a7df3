// Signals and lengths of time, as pickers offer them and steps show them.

import { spelt } from "./source.js";
import { counted, grouped } from "./ui.js";

/** @typedef {import("./types.js").System} System */

/** @type {Record<string, number>} */
const NANOSECONDS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 3.6e12 };

/** @param {System} system @param {import("./types.js").Signal} signal */
export function written(system, { name, part }) {
  const { path } = system.parts[part];
  return path && name.startsWith(`${path}.`) ? `${spelt(path)}.${spelt(name.slice(path.length + 1))}` : spelt(name);
}

/** @param {System | undefined} system @param {(signal: import("./types.js").Signal) => boolean} wanted @returns {[string, string][]} */
export function signalOptions(system, wanted) {
  if (!system) return [];
  const signals = system.signals.filter((signal) => signal.role !== "activestate" && wanted(signal));
  return signals.map((signal) => [
    written(system, signal),
    signal.unit ? `${signal.name} [${signal.unit}]` : signal.name,
  ]);
}

/** The path of every state, which is a boolean signal. @param {System | undefined} system */
export function statePaths(system) {
  /** @param {string} above @param {import("./types.js").Machine} machine @returns {string[]} */
  const paths = (above, { name, states }) =>
    states.flatMap((state) => {
      const path = [above, name && spelt(name), spelt(state.name)].filter(Boolean).join(".");
      return [path, ...state.machines.flatMap((inner) => paths(path, inner))];
    });
  return system?.machines.flatMap((machine) => paths(system.parts[machine.part ?? 0].path, machine)) ?? [];
}

/** @param {System | undefined} system @param {string} name */
export function signalNamed(system, name) {
  return system?.signals.find((signal) => written(system, signal) === name);
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  const unit =
    ["h", "min", "s", "ms", "us"].find((each) => nanoseconds >= NANOSECONDS[each] * (each.length === 2 ? 1 : 10)) ??
    "ns";
  return `${Number((nanoseconds / NANOSECONDS[unit]).toPrecision(9))} ${unit}`;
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
