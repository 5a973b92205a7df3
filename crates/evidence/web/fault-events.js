// What each named fault that a case enabled came to.

import { element, grouped, table } from "./dom.js";

/**
 * @typedef {{ first_tick: number, last_tick: number }} FaultTicks
 *
 * @typedef {object} FaultEvent
 * @property {string} name
 * @property {"applied" | "no_effect" | "never_active"} status
 * @property {string} stage
 * @property {string} target
 * @property {string} [reader]
 * @property {string} operator
 * @property {boolean | number | string} [a]
 * @property {boolean | number | string} [b]
 * @property {number} [seed]
 * @property {FaultTicks} [active]
 * @property {number} changed_ticks
 */

/** @param {FaultEvent} event */
function faultEffect({ stage, target, reader, operator, a, b, seed }) {
  const values = [a, b].filter((value) => value !== undefined);
  const call = values.length > 0 ? `${operator}(${values.join(", ")})` : operator;
  return `${stage} ${target}${reader ? ` by ${reader}` : ""}: ${call}${seed === undefined ? "" : `, seed ${seed}`}`;
}

/** @param {import("./annotations.js").Case} result */
export function faultEventsPart({ fault_events = [] }) {
  const rows = fault_events.map((event) => [
    element("span", event.status === "applied" ? "badge" : "badge untested", event.status.replace("_", " ")),
    event.name,
    element("code", "", faultEffect(event)),
    element("span", "number", event.active ? `${grouped(event.active.first_tick)} to ${grouped(event.active.last_tick)}` : ""),
    element("span", "number", grouped(event.changed_ticks)),
  ]);
  return rows.length > 0 ? table(["Status", "Injected fault", "Effect", "Active in ticks", "Ticks changed"], rows) : undefined;
}
