// The forms that add to a mission and edit it.

import { append, appendItem, insertAfter, replace, replaceHead } from "./changes.js";
import { asOptions, openForm } from "./dialog.js";
import { FILE_FIELD, homeOf, nameField, systemFields } from "./editing.js";
import { signalOptions } from "./signals.js";
import { quoted, spelt } from "./source.js";
import { systemOf } from "./steps.js";
import { store } from "./store.js";
import { go } from "./ui.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./dialog.js").Field} Field
 * @typedef {import("./dialog.js").Values} Values
 */

const ENDINGS = ["for", "points", "until", "within"];
const CLASSES = ["nominal", "positive", "exception", "negative", "misuse"];

/** @param {Piece} mission @param {string[]} keywords */
export function membersOf(mission, ...keywords) {
  return mission.statements.filter(({ keyword }) => keywords.includes(keyword));
}

/** @param {Piece} mission @param {string[]} keywords */
function namesOf(mission, ...keywords) {
  return membersOf(mission, ...keywords).map(({ name }) => name);
}

/** A new member goes after the last of its kind. @param {Piece} mission @param {string} text */
function addMember(mission, text) {
  const last = membersOf(mission, text.split(" ")[0]).at(-1);
  return last ? insertAfter(last, text) : append(mission, text);
}

/** @param {string[]} words @param {Values} values */
function writeClauses(words, values) {
  return words.map((word) => (values[word] ? ` ${word} ${values[word]}` : "")).join("");
}

/** @param {Piece} mission @returns {Field[]} */
function profileFields(mission) {
  const inputs = signalOptions(systemOf(mission), ({ free }) => free);
  return [
    {
      key: "signal",
      label: "Signal",
      missing: "Choose a signal.",
      // A draft has no system to pick from, so its signals are typed.
      options: inputs.length > 0 ? inputs : undefined,
    },
    {
      key: "segments",
      label: "Segments",
      missing: "Enter a segment.",
      hint: () => "As in set(true), or ramp(100) for 2 min, hold",
    },
  ];
}

/** @type {Field[]} */
const ENDING_FIELDS = [
  { key: "for", label: "Length", hint: () => "As in 10 min." },
  { key: "points", label: "Test points", hint: () => "An event is tried at each. One if left empty." },
  { key: "until", label: "Ends when", hint: () => "Optional, as in altitude <= 0." },
  { key: "within", label: "Must end within" },
];

/** @param {string} title @param {Field[]} fields @param {Values} values @param {(values: Values) => import("./changes.js").Change[]} change */
function open(title, fields, values, change) {
  openForm({
    title,
    verb: "Apply",
    fields: () => fields,
    values,
    apply: (filled) => store.apply(change(filled), true),
  });
}

export function newMission() {
  openForm({
    title: "New mission",
    verb: "Create",
    values: { file: homeOf("mission") },
    fields: () => [
      nameField(
        "Mission name",
        store.items("mission").map(({ name }) => name),
      ),
      ...systemFields(),
      FILE_FIELD,
    ],
    apply: async (values) => {
      await store.apply(
        [appendItem(store.source(values.file), `mission ${spelt(values.name)}${writeClauses(["on"], values)} {\n}`)],
        true,
      );
      go({ view: "missions", mission: values.name });
    },
  });
}

/** @param {Piece} mission */
export function addPhase(mission) {
  open("Add phase", [nameField("Phase name", namesOf(mission, "phase", "group")), ...ENDING_FIELDS], {}, (values) => [
    addMember(mission, `phase ${spelt(values.name)}${writeClauses(ENDINGS, values)}`),
  ]);
}

/** @param {Piece} phase */
export function editPhase(phase) {
  open(`Edit ${phase.name}`, ENDING_FIELDS, phase.clauses(...ENDINGS), (values) => [
    replaceHead(phase, `phase ${values[""]}${writeClauses(ENDINGS, values)}`),
  ]);
}

/** An event makes cases only through a path, so it gets one. @param {Piece} mission */
export function addEvent(mission) {
  const fields = [
    nameField("Event name", namesOf(mission, "event")),
    {
      key: "in",
      label: "Occurs in",
      missing: "Choose a phase or a group.",
      options: asOptions(namesOf(mission, "phase", "group").map(spelt)),
    },
    ...profileFields(mission),
    {
      key: "class",
      label: "Class of its path",
      options: asOptions(CLASSES.slice(1)),
      hint: () => "The path gives a case for each test point.",
    },
  ];
  open("Add event", fields, { class: "exception" }, (values) => [
    addMember(mission, `event ${spelt(values.name)} in ${values.in} { ${values.signal}: ${values.segments} }`),
    addMember(mission, `path ${quoted(values.name)} ${values.class} { on ${spelt(values.name)} }`),
  ]);
}

/** @param {Piece} event */
export function editEvent(event) {
  const fields = [
    { key: "in", label: "Occurs in", hint: () => "Phases and groups, with commas. Any phase if left empty." },
    { key: "when", label: "Occurs when", hint: () => "Optional. A condition, in place of the test points." },
  ];
  open(`Edit ${event.name}`, fields, event.clauses("in", "when"), (values) => [
    replaceHead(event, `event ${values[""]}${writeClauses(["in", "when"], values)}`),
  ]);
}

/** @param {Piece} mission */
export function addPath(mission) {
  const isFirst = membersOf(mission, "path").length === 0;
  const fields = [
    nameField("Path name", namesOf(mission, "path")),
    { key: "class", label: "Class", options: asOptions(CLASSES) },
    {
      key: "route",
      label: "Route",
      missing: "Enter a route.",
      hint: () => "As in Climb -> Cruise, or on Leak -> Divert -> join Descent",
    },
  ];
  const values = {
    class: isFirst ? "nominal" : "exception",
    route: isFirst ? namesOf(mission, "phase").map(spelt).join(" -> ") : "",
  };
  open("Add path", fields, values, ({ name, class: kind, route }) => [
    addMember(mission, `path ${quoted(name)} ${kind} { ${route} }`),
  ]);
}

/** @param {Piece} mission @param {Piece} owner A phase or an event. */
export function addProfile(mission, owner) {
  open(`Drive a signal in ${owner.name}`, profileFields(mission), {}, ({ signal, segments }) => [
    append(owner, `${signal}: ${segments}`),
  ]);
}

/** The signal, and the text of its segments. @param {Piece} profile @returns {Values} */
export function readProfile(profile) {
  const colon = profile.pieces.findIndex(({ text }) => text === ":");
  return { signal: profile.between(0, colon), segments: profile.between(colon + 1) };
}

/** @param {Piece} mission @param {Piece} profile */
export function editProfile(mission, profile) {
  const fields = profileFields(mission).map((field) => ({ ...field, long: profile.text.includes("\n") }));
  open("Edit segments", fields, readProfile(profile), ({ signal, segments }) => [
    replace(profile, `${signal}: ${segments}`),
  ]);
}
