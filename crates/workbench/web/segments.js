// The segment table of a phase or an event, and its form.

import { append, remove } from "./changes.js";
import { asOptions, openForm } from "./dialog.js";
import { editText, listTools, rowTools } from "./editing.js";
import { List } from "./lists.js";
import { FAULT_STEPS } from "./network-actions.js";
import { writeClauses } from "./source.js";
import { editStep, openStep } from "./step-forms.js";
import { store } from "./store.js";
import { action, capitalised, code, element, quiet, table } from "./ui.js";
import { signalOptions, termsOf } from "./vocabulary.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./source.js").Stretch} Stretch
 * @typedef {import("./dialog.js").Field} Field
 * @typedef {import("./dialog.js").Values} Values
 * @typedef {{ symbols: string[], needed: number, hint: string }} Shape The first `needed` symbols have no default.
 */

const ENDINGS = ["for", "until", "blend"];
const SAMPLED = "offset scale stretch";
/** @type {[string, string, number, string][]} */
const BASIC = [
  ["set", "value", 1, "Jumps to a value."],
  ["ramp", "to", 1, "A line from the present value."],
  ["hold", "", 0, "Keeps the present value."],
  ["step", "by", 1, "Jumps by an amount."],
  ["slope", "rate", 1, "Changes by so much a second."],
  ["sine", "amplitude period", 2, "Swings about the present value."],
  ["chirp", "amplitude from to", 3, "A sine from one frequency to another, in Hz."],
  ["pulse", "value width period", 2, "A value for a time, again and again if it has a period."],
  ["noise", "sigma", 1, "Normal noise about the present value."],
  ["table", `times values ${SAMPLED}`, 2, "Samples, as in [0 s, 5 s] and [1, 2]."],
  ["recording", `file column from to ${SAMPLED}`, 1, 'A column of a file, as in "flight.csv".'],
  ["expr", "value", 1, "An expression, worked out in every tick."],
];

/** The built-in ones, and the project's own. @returns {Map<string, Shape>} */
function shapes() {
  const all = new Map(
    BASIC.map(([name, symbols, needed, hint]) => [name, { symbols: symbols.split(" ").filter(Boolean), needed, hint }]),
  );
  for (const { pieces, doc } of store.items("segment")) {
    const symbols = pieces[2]?.kind === "suffix" ? pieces[2].arguments : [];
    const needed = symbols.map((symbol) => symbol.pieces.length).lastIndexOf(1) + 1;
    all.set(pieces[1].text, { symbols: symbols.map((symbol) => symbol.pieces[0].text), needed, hint: doc });
  }
  return all;
}

/** What a phase or an event does with signals. @param {Piece} owner */
export function profilesOf(owner) {
  return owner.statements.filter(({ keyword }) => !keyword).map(readProfile);
}

/** @param {Piece} profile */
function readProfile(profile) {
  const colon = profile.pieces.findIndex(({ text }) => text === ":");
  const signal = profile.between(0, colon);
  return { profile, signal, segments: profile.stretch(colon + 1).split(",") };
}

/** The signals that a mission can drive, and its groups of them. @param {Piece} mission @returns {import("./dialog.js").Option[]} */
function drivenOptions(mission) {
  const members = mission.statements.filter(({ keyword }) => keyword === "element").flatMap((each) => each.statements);
  const inputs = signalOptions(store.systemOf(mission), ({ free }) => free);
  const groups = members.filter(({ block }) => block).map(({ pieces }) => pieces[0].text);
  return inputs.length > 0 ? [...inputs, ...asOptions(groups)] : [];
}

/** A draft has no system to pick from, so its signals are typed. @param {Piece} mission @returns {Field} */
export function drivenField(mission) {
  const options = drivenOptions(mission);
  return { key: "signal", label: "Signal", missing: "Choose a signal.", options: options.length ? options : undefined };
}

/** @param {Piece} mission @param {Values} values @returns {Field[]} */
export function segmentFields(mission, { shape = "set" }) {
  const all = shapes();
  const { symbols = [], needed = 0, hint = "" } = all.get(shape) ?? {};
  const variants = (/** @type {Values} */ { signal }) => termsOf(store.systemOf(mission)).get(signal)?.values ?? [];
  const fields = symbols.map((symbol, at) => ({
    key: `argument ${symbol}`,
    label: capitalised(symbol),
    missing: at < needed ? `Fill in ${capitalised(symbol)}.` : undefined,
    suggest: variants,
    narrow: symbols.length > 1,
  }));
  return [
    { key: "shape", label: "Segment", options: asOptions([...all.keys()]), steers: true, hint: () => hint },
    ...fields,
  ];
}

/** @type {Field[]} */
const ENDING_FIELDS = [
  { key: "for", label: "Length", narrow: true, hint: () => "As in 2 min. The last needs none." },
  { key: "blend", label: "Blend in over", narrow: true, hint: () => "Optional. It removes a jump." },
  { key: "until", label: "Ends when", hint: () => "Optional, as in altitude <= 0." },
];

/** @param {Values} values */
export function writeSegment(values) {
  const { symbols = [], needed = 0 } = shapes().get(values.shape) ?? {};
  const given = symbols.flatMap((symbol, at) => {
    const value = values[`argument ${symbol}`];
    return value ? [at < needed ? value : `${symbol} = ${value}`] : [];
  });
  return `${values.shape}${given.length > 0 ? `(${given.join(", ")})` : ""}${writeClauses(ENDINGS, values)}`;
}

/** @param {Stretch} segment @returns {Values} */
function readSegment(segment) {
  const [{ text: shape }, suffix] = segment.pieces;
  const symbols = shapes().get(shape)?.symbols ?? [];
  return { ...segment.clauses(...ENDINGS), ...(suffix?.kind === "suffix" ? suffix.bound(symbols) : {}), shape };
}

/** @param {Stretch[]} segments */
function listOf(segments) {
  return new List(segments, () => ",");
}

/** It goes after the signal's last. One that had no end gets the length that the form asks for. @param {Piece} mission @param {Piece} owner */
function addSegment(mission, owner) {
  const held = (/** @type {Values} */ { signal }) =>
    profilesOf(owner).find((profile) => profile.signal === signal)?.segments ?? [];
  const isEndless = (/** @type {Values} */ values) => {
    const last = held(values).at(-1);
    const { for: length, until, shape } = last ? readSegment(last) : { shape: "", for: "", until: "" };
    return !length && !until && BASIC.some(([name, symbols]) => name === shape && !symbols.endsWith(SAMPLED));
  };
  const earlier = (/** @type {Values} */ values) => ({
    key: "earlier",
    label: "Starts after",
    missing: "Enter when it starts.",
    hint: () => `How long ${held(values).at(-1)?.text} lasts before it.`,
  });
  const change = (/** @type {Values} */ values) => {
    const [segments, text] = [held(values), writeSegment(values)];
    if (segments.length === 0) return append(owner, `${values.signal}: ${text}`);
    const [list, last] = [listOf(segments), segments.length - 1];
    if (isEndless(values)) list.texts[last] += ` for ${values.earlier}`;
    return list.insert(last + 1, text);
  };
  openForm({
    title: `Add a segment to ${owner.name}`,
    verb: "Apply",
    values: { shape: "set" },
    fields: (values) => [
      { ...drivenField(mission), steers: true },
      ...(isEndless(values) ? [earlier(values)] : []),
      ...segmentFields(mission, values),
      ...ENDING_FIELDS,
    ],
    apply: (values) => store.apply([change(values)], true),
  });
}

/** @param {Piece} mission @param {ReturnType<typeof readProfile>} profile */
function segmentRows(mission, { profile, signal, segments }) {
  return segments.map((segment, at) => {
    const list = listOf(segments);
    const title = `Edit a segment of ${signal}`;
    const edit = () =>
      openForm({
        title,
        verb: "Apply",
        values: { ...readSegment(segment), signal },
        fields: (values) => [...segmentFields(mission, values), ...ENDING_FIELDS],
        apply: (values) => store.apply([list.replace(at, writeSegment(values))], true),
      });
    const tools = listTools((position) => `segment ${position + 1} of ${signal}`, at, segments.length, {
      edit: segment.hasComment ? () => editText(title, segment.source, segment.start, segment.end) : edit,
      swap: (first) => [list.swap(first)],
      remove: () => [segments.length > 1 ? list.remove(at) : remove(profile)],
    });
    const clauses = segment.clauses(...ENDINGS);
    const call = code(segment.pieces[0].text + clauses[""]);
    const ending = writeClauses(ENDINGS, clauses).trim();
    return [
      at === 0 ? code(signal) : element("span", "quiet", "then"),
      call,
      ending ? code(ending) : element("span", "quiet", at === segments.length - 1 ? "to the end" : ""),
      element("span", "tools", ...tools),
    ];
  });
}

/** @param {Piece} mission @param {Piece} step It enables or disables a fault. */
function switchRow(mission, step) {
  const tools = rowTools(
    step.text,
    () => editStep(store.systemOf(mission), step, FAULT_STEPS),
    () => [remove(step)],
  );
  return [code(step.between(1)), code(step.keyword), "", element("span", "tools", ...tools)];
}

/** @param {Piece} mission @param {Piece} owner A phase or an event. */
export function segmentTable(mission, owner) {
  const rows = owner.statements.flatMap((line) =>
    line.keyword ? [switchRow(mission, line)] : segmentRows(mission, readProfile(line)),
  );
  const addSwitch = () =>
    openStep("Switch a fault", store.systemOf(mission), FAULT_STEPS, { action: "enable" }, (text) =>
      append(owner, text),
    );
  return {
    tools: [
      action("Add segment", () => addSegment(mission, owner)),
      ...(store.items("fault").length > 0 ? [action("Switch a fault", addSwitch)] : []),
    ],
    shown:
      rows.length > 0
        ? table(["Signal", "Segment", "Lasts", "Change"], rows)
        : quiet("It has no segment of its own. A signal that nothing drives holds its value."),
  };
}
