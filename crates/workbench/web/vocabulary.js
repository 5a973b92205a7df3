// The names that steps can use, as pickers offer them: signals, channels, bus signals, calibration values and states.

import { spelt } from "./source.js";

/**
 * @typedef {import("./types.js").System} System
 * @typedef {import("./dialog.js").Option} Option
 *
 * @typedef {object} Term
 * @property {string} text As a step writes it.
 * @property {string} group
 * @property {string} role That of a signal, or `state`.
 * @property {boolean} free
 * @property {string} type
 * @property {string | null} unit
 * @property {string[]} values
 */

export const CALIBRATION = "A2L values";
const FLAG = { free: false, type: "bool", unit: null, values: ["true", "false"] };
/** Those that every message has, and that a test is likely to look at. */
const MESSAGE_FLAGS = ["arrived", "counter_ok", "checksum_ok"];
/** @type {Record<string, string>} */
const GROUPS = { model: "Signals", fault: "Faults" };

/** @type {WeakMap<System, Map<string, Term>>} */
const known = new WeakMap();

/** @param {System} system @param {import("./types.js").Signal} signal */
function written(system, { name, part }) {
  const { path } = system.parts[part];
  return path && name.startsWith(`${path}.`) ? `${spelt(path)}.${spelt(name.slice(path.length + 1))}` : spelt(name);
}

/** @param {System} system @returns {Term[]} */
function signalTerms(system) {
  const signals = system.signals.filter(
    ({ role, part }) => role !== "activestate" && system.parts[part].kind in GROUPS,
  );
  return signals.map((signal) => ({
    ...signal,
    text: written(system, signal),
    group: GROUPS[system.parts[signal.part].kind],
  }));
}

/** @param {System} system @param {import("./types.js").Bus} bus @returns {Term[]} */
function busTerms(system, { part, messages }) {
  const { path } = system.parts[part];
  return messages.flatMap((message) => {
    const [prefix, group] = [`${spelt(path)}.${spelt(message.name)}`, `${path}.${message.name}`];
    const signals = message.signals.map(({ name, unit, free, labels, is_flag }) => {
      const text = `${prefix}.${spelt(name)}`;
      const values = [...labels.map((label) => `${text}.${spelt(label)}`), ...(is_flag ? FLAG.values : [])];
      return { text, group, role: "output", free, type: is_flag ? "bool" : "number", unit, values };
    });
    return [
      ...signals,
      ...MESSAGE_FLAGS.map((name) => ({ ...FLAG, text: `${prefix}.${name}`, group, role: "output" })),
    ];
  });
}

/** @param {System} system @param {import("./types.js").Calibration} calibration @returns {Term[]} */
function calibrationTerms(system, { part, objects }) {
  return objects.map(({ name, tunable, shape, unit, limits, labels }) => {
    const text = `${spelt(system.parts[part].path)}.${name.includes("[") ? `\`${name}\`` : spelt(name)}`;
    const type = `${shape.length > 0 ? `${shape.join(" × ")} values ` : ""}from ${limits.join(" to ")}`;
    const values = labels.map((label) => `${text}.${spelt(label)}`);
    return { text, group: CALIBRATION, role: tunable ? "param" : "measurement", free: false, type, unit, values };
  });
}

/** The path of every state, which is a boolean signal. @param {string} above @param {import("./types.js").Machine} machine @returns {Term[]} */
function stateTerms(above, { name, states }) {
  return states.flatMap((state) => {
    const text = [above, name && spelt(name), spelt(state.name)].filter(Boolean).join(".");
    return [
      { ...FLAG, text, group: "States", role: "state" },
      ...state.machines.flatMap((inner) => stateTerms(text, inner)),
    ];
  });
}

/** By their text. @param {System | undefined} system */
export function termsOf(system) {
  if (system && !known.has(system)) {
    const terms = [
      ...signalTerms(system),
      ...system.buses.flatMap((bus) => busTerms(system, bus)),
      ...system.calibrations.flatMap((calibration) => calibrationTerms(system, calibration)),
    ];
    const channels = system.channels.map((signal) => {
      const behind = terms.find(({ text }) => text === signal.behind);
      return { ...signal, ...behind, text: spelt(signal.name), group: "Channels" };
    });
    const states = system.machines.flatMap((machine) => stateTerms(system.parts[machine.part ?? 0].path, machine));
    known.set(system, new Map([...channels, ...terms, ...states].map((term) => [term.text, term])));
  }
  return (system && known.get(system)) ?? /** @type {Map<string, Term>} */ (new Map());
}

/** @param {System | undefined} system @param {(term: Term) => boolean} wanted @returns {Option[]} */
export function signalOptions(system, wanted) {
  const terms = [...termsOf(system).values()].filter(wanted);
  return terms.map(({ text, unit, group }) => [text, unit ? `${text} [${unit}]` : text, group]);
}

/** What has a value of its own in each tick. @param {Term} term */
export function varies({ role, group }) {
  return !["param", "state", "measurement"].includes(role) && group !== GROUPS.fault;
}

/** A field for a value of the term that the field `signal` names. @param {System | undefined} system @param {string} key @param {string} label @param {string} [missing] @returns {import("./dialog.js").Field} */
export function valueField(system, key, label, missing) {
  const meant = (/** @type {import("./dialog.js").Values} */ { signal }) => termsOf(system).get(signal);
  return {
    key,
    label,
    missing,
    hint: (values) => [meant(values)?.type, meant(values)?.unit].filter(Boolean).join(" in "),
    suggest: (values) => meant(values)?.values ?? [],
  };
}
