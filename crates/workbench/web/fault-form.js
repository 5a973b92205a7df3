// The form of a named fault.

import { append, appendItem, remove, replace } from "./changes.js";
import { asOptions, openForm } from "./dialog.js";
import { withUnit } from "./durations.js";
import { FILE_FIELD, editText, homeOf, nameField, systemFields } from "./editing.js";
import { spelt, writeClauses } from "./source.js";
import { store } from "./store.js";
import { signalOptions, termsOf, varies } from "./vocabulary.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./dialog.js").Field} Field
 * @typedef {import("./dialog.js").Option} Option
 * @typedef {import("./dialog.js").Values} Values
 * @typedef {import("./types.js").System | undefined} System
 * @typedef {Record<string, string[]>} Operators What each does, and what its A and B are.
 */

const OPTIONAL = "Optional. ";
const CHANCE = `${OPTIONAL}The chance for each frame.`;
/** @type {Operators} */
const ON_SIGNALS = {
  stuck: ["Stays at A.", "The value."],
  frozen: ["Keeps its last value."],
  offset: ["Adds A.", "The amount."],
  gain: ["Multiplies by A.", "The factor."],
  clamp: ["Keeps it between A and B.", "The least value.", "The greatest value."],
  noise: ["Adds normal noise.", "The standard deviation.", `${OPTIONAL}The mean.`],
  drift: ["Adds more and more.", "The amount in a second.", `${OPTIONAL}The most.`],
  spike: ["Adds A in its first tick, or at random.", "The height.", `${OPTIONAL}The chance in a tick.`],
  dropout: ["Loses values at random.", "The chance in a tick.", `${OPTIONAL}The stand-in value.`],
  delay: ["Hands values on late.", "The time, as in 30 ms."],
  quantise: ["Rounds to steps.", "The step.", `${OPTIONAL}Where steps start.`],
  invert: ["Negates it."],
  bit_flip: ["Flips one bit.", "The bit, from 0.", `${OPTIONAL}What bit 0 is worth.`],
};
/** @type {Operators} */
const ON_MESSAGES = {
  drop: ["Loses frames.", CHANCE],
  delay: ["Sends frames late.", "The time, as in 30 ms."],
  wrong_counter: ["Repeats the rolling counter.", CHANCE],
  wrong_checksum: ["Inverts the checksum.", CHANCE],
};
/** @type {Operators} */
const ON_NODES = { silent: ["The node sends nothing."] };
/** @type {Option[]} */
const STAGES = [
  ["received", "Before the model: the value received"],
  ["sent", "After the model: the value sent"],
];
export const TIMING = ["start", "duration", "seed"];

/** @param {System} system @param {"messages" | "nodes"} kind @returns {Option[]} */
function busOptions(system, kind) {
  return (system?.buses ?? []).flatMap((bus) =>
    bus[kind].map(({ name }) => {
      const text = `${spelt(system?.parts[bus.part].path ?? "")}.${spelt(name)}`;
      return /** @type {Option} */ ([text, text, kind === "nodes" ? "Nodes" : "Messages"]);
    }),
  );
}

/** @param {System} system @param {string} target */
function operatorsFor(system, target) {
  const isAmong = (/** @type {"messages" | "nodes"} */ kind) =>
    busOptions(system, kind).some(([text]) => text === target);
  const onFrames = { ...(isAmong("messages") ? ON_MESSAGES : {}), ...(isAmong("nodes") ? ON_NODES : {}) };
  return Object.keys(onFrames).length > 0 ? onFrames : ON_SIGNALS;
}

/** @param {System} system @param {Values} values @returns {Field[]} */
function effectFields(system, values) {
  const operators = operatorsFor(system, values.target);
  if (!operators[values.operator]) values.operator = Object.keys(operators)[0];
  const [does, ...meanings] = operators[values.operator];
  const targets = [...busOptions(system, "messages"), ...busOptions(system, "nodes"), ...signalOptions(system, varies)];
  const parts = system?.parts.filter(({ path, kind }) => path && kind === "model").map(({ path }) => spelt(path)) ?? [];
  /** @type {Field} */
  const reader = { key: "by", label: "Received by", options: [["", "Its owner"], ...asOptions(parts)], narrow: true };
  const isReceived = operators === ON_SIGNALS && values.stage === "received";
  return [
    { key: "target", label: "Target", missing: "Choose a target.", options: targets, steers: true },
    ...(operators === ON_SIGNALS ? [{ key: "stage", label: "Stage", options: STAGES, steers: true }] : []),
    ...(isReceived ? [reader] : []),
    {
      key: "operator",
      label: "Operator",
      options: asOptions(Object.keys(operators)),
      steers: true,
      narrow: isReceived,
      hint: () => does,
    },
    ...meanings.map((meaning, at) => ({
      key: `argument ${"ab"[at]}`,
      label: "AB"[at],
      missing: meaning.startsWith(OPTIONAL) ? undefined : `Enter ${"AB"[at]}.`,
      hint: () => meaning,
      suggest: () => termsOf(system).get(values.target)?.values ?? [],
      narrow: meanings.length > 1,
    })),
  ];
}

/** @type {Field[]} */
const TIMING_FIELDS = [
  { key: "start", label: "Start", narrow: true, hint: () => "After it is enabled. Else at once." },
  { key: "duration", label: "Duration", narrow: true, hint: () => "Else until it is disabled." },
  { key: "seed", label: "Seed", narrow: true, hint: () => "Else it follows from the case's." },
  {
    key: "optional",
    label: "If it changes nothing",
    options: [
      ["", "Inconclusive"],
      ["optional", "May still pass"],
    ],
    narrow: true,
  },
];

/** Its statements, by keyword. Those that it lacks are empty. @param {System} system @param {Values} values @returns {Values} */
function lines(system, values) {
  const operators = operatorsFor(system, values.target);
  const given = operators[values.operator].slice(1).flatMap((_, at) => values[`argument ${"ab"[at]}`] || []);
  const stage = operators === ON_SIGNALS ? values.stage : "sent";
  const target = `${stage} ${values.target}${stage === "received" ? writeClauses(["by"], values) : ""}`;
  const setting = (/** @type {string} */ keyword) => {
    const value = keyword === "seed" ? values.seed : withUnit(values[keyword]);
    return [keyword, value && `${keyword} ${value}`];
  };
  return {
    effect: `${target}: ${values.operator}${given.length > 0 ? `(${given.join(", ")})` : ""}`,
    ...Object.fromEntries(TIMING.map(setting)),
    optional: values.optional,
  };
}

/** @param {Piece} fault @param {string} keyword */
function lineOf(fault, keyword) {
  return fault.statements.find(
    (line) => (["sent", "received"].includes(line.keyword) ? "effect" : line.keyword) === keyword,
  );
}

/** @param {Piece} fault @returns {Values} */
export function readFault(fault) {
  const effect = lineOf(fault, "effect");
  const { "": target = "", by = "", ":": call = "" } = effect?.clauses("by", ":") ?? {};
  const last = effect?.pieces.at(-1);
  return {
    ...Object.fromEntries(TIMING.map((keyword) => [keyword, lineOf(fault, keyword)?.between(1) ?? ""])),
    ...(last?.kind === "suffix" ? last.bound(["a", "b"]) : {}),
    on: fault.clauses("on").on,
    stage: effect?.keyword ?? "sent",
    target,
    by,
    call,
    operator: call.split("(")[0].trim(),
    optional: lineOf(fault, "optional")?.text ?? "",
  };
}

/** Only the lines that differ. @param {Piece} fault @param {Values} wanted */
function changeLines(fault, wanted) {
  const changed = Object.entries(wanted).flatMap(([keyword, text]) => {
    const line = lineOf(fault, keyword);
    return !line || line.text === text ? [] : [text ? replace(line, text) : remove(line)];
  });
  const added = Object.entries(wanted).flatMap(([keyword, text]) => (text && !lineOf(fault, keyword) ? [text] : []));
  return [...changed, ...(added.length > 0 ? [append(fault, ...added)] : [])];
}

/** @param {Values} values */
function systemIn({ on }) {
  return store.systemNamed(on);
}

export function newFault() {
  const taken = store.items("fault").map(({ name }) => name);
  openForm({
    title: "New fault",
    verb: "Create",
    values: { file: homeOf("fault"), stage: "sent" },
    fields: (values) => [
      { ...nameField("Name", taken), narrow: true },
      { ...FILE_FIELD, narrow: true },
      ...systemFields().map((field) => ({ ...field, steers: true })),
      ...effectFields(systemIn(values), values),
      ...TIMING_FIELDS,
    ],
    apply: (values) => {
      const body = Object.values(lines(systemIn(values), values)).flatMap((line) => (line ? [`  ${line}\n`] : []));
      const text = `fault ${spelt(values.name)}${writeClauses(["on"], values)} {\n${body.join("")}}`;
      return store.apply([appendItem(store.source(values.file), text)], true);
    },
  });
}

/** @param {Piece} fault */
export function editFault(fault) {
  const title = `Edit ${fault.name}`;
  if (lineOf(fault, "effect")?.hasComment) return editText(title, fault.source, fault.start, fault.end);
  openForm({
    title,
    verb: "Apply",
    values: readFault(fault),
    fields: (values) => [...effectFields(systemIn(values), values), ...TIMING_FIELDS],
    apply: (values) => store.apply(changeLines(fault, lines(systemIn(values), values)), true),
  });
}
