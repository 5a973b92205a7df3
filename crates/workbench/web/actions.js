// The kinds of step: the fields of each, and how it is read from and written as text.

import { asOptions } from "./dialog.js";
import { converted, duration, withUnit } from "./durations.js";
import { FAULT_STEPS, NETWORK_STEPS } from "./network-actions.js";
import { quoted } from "./source.js";
import { store } from "./store.js";
import { CALIBRATION, signalOptions, termsOf, valueField, varies } from "./vocabulary.js";

/**
 * @typedef {import("./dialog.js").Field} Field
 * @typedef {import("./dialog.js").Values} Values
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./types.js").System | undefined} System
 * @typedef {(term: import("./vocabulary.js").Term) => boolean} Wanted
 *
 * @typedef {object} Action
 * @property {string} label
 * @property {string} [group] Its heading in the list of actions.
 * @property {string} [keyword] If that is not its key.
 * @property {(system: System, values: Values) => Field[]} fields
 * @property {(step: Piece, system: System) => Values | undefined} read Nothing if the step says more than the fields can.
 * @property {(values: Values) => string} write
 */

const COMPARISONS = ["==", "!=", ">", ">=", "<", "<="];

/** @param {import("./dialog.js").Option[]} options @returns {Field} */
function signalField(options) {
  return { key: "signal", label: "Signal", missing: "Choose a signal.", options };
}

/** @param {System} system @param {string} label @param {string} [missing] @returns {Field} */
function lengthField(system, label, missing) {
  const tick = system ? `One tick is ${duration(system.tick_ns)}.` : "";
  const hint = (/** @type {Values} */ { length }) => {
    const other = converted(system, withUnit(length));
    return other ? `That is ${other}. ${tick}` : `Ticks, or a time such as 2 s. ${tick}`;
  };
  return { key: "length", label, missing, hint };
}

/** @param {System} system @returns {Field[]} */
function conditionFields(system) {
  const fault = (/** @type {Values} */ { tolerance, comparison }) => {
    if (tolerance.startsWith("-")) return "Enter a tolerance of 0 or more.";
    return Number(tolerance) !== 0 && !["==", "!="].includes(comparison) && "Only == and != take a tolerance.";
  };
  return [
    signalField(signalOptions(system, () => true)),
    { key: "comparison", label: "Comparison", options: asOptions(COMPARISONS) },
    valueField(system, "expected", "Expected value", "Enter an expected value."),
    { key: "tolerance", label: "Tolerance", fault, hint: () => "Optional, for == and !=." },
  ];
}

/** @param {Piece} condition @param {string} length @returns {Values | undefined} */
function readCondition(condition, length = "") {
  if (condition.kind === "path") return { signal: condition.text, comparison: "==", expected: "true", length };
  const at = condition.pieces.findIndex((piece) => COMPARISONS.includes(piece.text));
  if (at < 1) return undefined;
  const comparison = condition.pieces[at].text;
  const { [comparison]: expected, "+-": tolerance = "" } = condition.clauses(comparison, "+-");
  return { signal: condition.between(0, at), comparison, expected, tolerance, length };
}

/** @param {Values} values */
function writeCondition({ signal, comparison, expected, tolerance }) {
  // Bare, these would bind looser than the comparison, and the check would say something else.
  const isLoose = /\b(or|and|if)\b|=>/.test(expected) && !/^\([^()]*\)$|^"[^"]*"$/.test(expected);
  return `${signal} ${comparison} ${isLoose ? `(${expected})` : expected}${Number(tolerance) === 0 ? "" : ` +- ${tolerance}`}`;
}

/** @param {string} keyword @param {string} label @param {Wanted} wanted @returns {Action} */
function assignment(keyword, label, wanted) {
  return {
    label,
    fields: (system) => [
      signalField(signalOptions(system, wanted)),
      valueField(system, "value", "Value", "Enter a value."),
    ],
    read: (step) => {
      const { "": signal, "=": value } = step.clauses("=");
      return value ? { signal, value: value.replace(/\s*,$/, "") } : undefined;
    },
    write: ({ signal, value }) => `${keyword} ${signal} = ${value}`,
  };
}

/** For any statement at all. @type {Action} */
export const AS_TEXT = {
  label: "Other, as text",
  fields: () => [{ key: "statement", label: "Statement", missing: "Enter a statement.", long: true }],
  read: (step) => ({ statement: step.text }),
  write: ({ statement }) => statement.trim(),
};

/** @type {Record<string, Action>} */
const BASIC_STEPS = {
  set: assignment("set", "Set input", ({ free }) => free),
  run: {
    label: "Run system",
    fields: (system) => [lengthField(system, "Ticks", "Enter a number of ticks.")],
    read: (step) => ({ length: step.between(1) }),
    write: ({ length }) => `run ${withUnit(length)}`,
  },
  check: {
    label: "Check output",
    fields: (system) => [...conditionFields(system), lengthField(system, "Keep checking for (optional)")],
    read: (step) =>
      step.clauses("for")[""] === step.pieces[1]?.text
        ? readCondition(step.pieces[1], step.clauses("for").for)
        : undefined,
    write: (values) => `check ${writeCondition(values)}${values.length && ` for ${withUnit(values.length)}`}`,
  },
  wait: {
    label: "Wait for condition",
    fields: (system) => [...conditionFields(system), lengthField(system, "Timeout", "Enter a timeout.")],
    read: (step) => (step.pieces[3]?.text === "within" ? readCondition(step.pieces[2], step.between(4)) : undefined),
    write: (values) => `wait until ${writeCondition(values)} within ${withUnit(values.length)}`,
  },
  tune: assignment("tune", "Change parameter", ({ role, group }) => role === "param" && group !== CALIBRATION),
  note: {
    label: "Note",
    fields: () => [{ key: "note", label: "Text", missing: "Enter a text.", prose: true }],
    read: (step) => (step.name.includes("\n") ? undefined : { note: step.name }),
    write: ({ note }) => `note ${quoted(note)}`,
  },
};

/** @type {Action} */
const CALIBRATE = {
  ...assignment("tune", "Calibrate an A2L value", ({ role, group }) => role === "param" && group === CALIBRATION),
  keyword: "tune",
  read: (step, system) =>
    termsOf(system).get(step.clauses("=")[""])?.group === CALIBRATION ? BASIC_STEPS.tune.read(step, system) : undefined,
};

/** @type {Record<string, Action>} */
const OVERRIDES = {
  inject: assignment("inject", "Inject a value", varies),
  clear: {
    label: "Clear an injection",
    fields: (system) => [signalField(signalOptions(system, varies))],
    read: (step) => ({ signal: step.between(1) }),
    write: ({ signal }) => `clear ${signal}`,
  },
};

/** @param {string} group @param {Record<string, Action>} actions */
function under(group, actions) {
  return Object.fromEntries(Object.entries(actions).map(([key, action]) => [key, { ...action, group }]));
}

/** By keyword. */
export const STEPS = {
  ...under("Stimuli and checks", BASIC_STEPS),
  ...under("Faults", { ...FAULT_STEPS, ...OVERRIDES }),
  ...under("Network", { ...NETWORK_STEPS, calibrate: CALIBRATE }),
};

/** @type {Wanted} */
const isSweepable = ({ free, role }) => free || role === "param";

/** What applies to a scenario as a whole, by keyword. @type {Record<string, Action>} */
export const SETTINGS = {
  sweep: {
    ...assignment("sweep", "Sweep", isSweepable),
    fields: (system) => [
      {
        key: "signal",
        label: "Signal",
        missing: "Choose a signal.",
        hint: () => "An input, a parameter, or a new name that a step reads.",
        suggest: () => signalOptions(system, isSweepable).map(([text]) => text),
      },
      valueField(system, "value", "Values", "Enter values, as in 5, 10, 20 or 0..1 step 0.25."),
    ],
  },
  repeat: {
    label: "Repeat",
    fields: () => [{ key: "count", label: "Repetitions", missing: "Enter a number of repetitions." }],
    read: (step) => ({ count: step.between(1).replace(/\s*,$/, "") }),
    write: ({ count }) => `repeat ${count}`,
  },
  verifies: {
    label: "Requirement IDs",
    fields: () => [
      {
        key: "ids",
        label: "Requirement IDs",
        missing: "Enter a requirement ID.",
        prose: true,
        hint: () => "Separate several with commas.",
        suggest: () => store.compiled.requirements.map(({ id }) => id),
      },
    ],
    read: (step) => {
      const ids = step.pieces.filter(({ kind }) => kind === "text").map(({ value }) => value);
      return ids.some((id) => id.includes(",")) ? undefined : { ids: ids.join(", ") };
    },
    write: ({ ids }) =>
      `verifies ${ids
        .split(",")
        .map((id) => id.trim())
        .filter(Boolean)
        .map(quoted)
        .join(", ")}`,
  },
  waives: {
    label: "Waive a requirement",
    fields: () => [
      {
        key: "id",
        label: "Requirement",
        missing: "Choose a requirement.",
        options: asOptions(store.compiled.requirements.map(({ id }) => id)),
      },
      { key: "reason", label: "Reason", missing: "Enter a reason.", prose: true },
    ],
    read: (step) => (step.pieces.length === 4 ? { id: step.name, reason: step.pieces[3].value } : undefined),
    write: ({ id, reason }) => `waives ${quoted(id)} because ${quoted(reason)}`,
  },
};
