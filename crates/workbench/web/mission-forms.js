// The forms for a mission and for its members.

import { append, appendItem, insertAfter, remove, replace, splice } from "./changes.js";
import { asOptions, chosen, openForm } from "./dialog.js";
import { FILE_FIELD, homeOf, nameField, systemFields } from "./editing.js";
import { entriesOf, setEntries } from "./lists.js";
import { spellingsOf } from "./routes.js";
import { drivenField, segmentFields, writeSegment } from "./segments.js";
import { quoted, spelt, writeClauses } from "./source.js";
import { store } from "./store.js";
import { go } from "./ui.js";
import { signalOptions } from "./vocabulary.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./changes.js").Change} Change
 * @typedef {import("./dialog.js").Field} Field
 * @typedef {import("./dialog.js").Values} Values
 *
 * @typedef {object} Kind A kind of member. Each has a name, which its form asks for first.
 * @property {(mission: Piece, values: Values, member?: Piece) => Field[]} fields
 * @property {(mission: Piece) => Values} [start] What the form for a new one opens with.
 * @property {(values: Values, name: string) => string[]} write Statements, given the name as it is spelt.
 * @property {(member: Piece) => Values} read
 * @property {(member: Piece, values: Values) => Change[]} change All but its name.
 */

const ENDINGS = ["for", "points", "until", "within"];
const CLASSES = ["nominal", "positive", "exception", "negative", "misuse"];
const REGISTRATION = ["category", "frequency", "verifies"];

/** @param {Piece} mission @param {string[]} keywords */
export function membersOf(mission, ...keywords) {
  return mission.statements.filter(({ keyword }) => keywords.includes(keyword));
}

/** Replaces what stands between a member's name and its block. @param {Piece} member @param {string} text */
function replaceClauses(member, text) {
  const { source, pieces, block, end } = member;
  return splice(source, pieces[1].end, block?.start ?? end, block ? `${text} ` : text);
}

/** @type {Kind} */
const PHASE = {
  fields: () => [
    { key: "for", label: "Length", narrow: true, hint: () => "As in 10 min." },
    { key: "points", label: "Test points", narrow: true, hint: () => "An event is tried at each." },
    { key: "until", label: "Ends when", hint: () => "Optional, as in altitude <= 0." },
    { key: "within", label: "Must end within" },
  ],
  write: (values, name) => [`phase ${name}${writeClauses(ENDINGS, values)}`],
  read: (phase) => phase.clauses(":", ...ENDINGS),
  change: (phase, values) => [
    replaceClauses(phase, (values[":"] ? `: ${values[":"]}` : "") + writeClauses(ENDINGS, values)),
  ],
};

/** @param {Values} values */
function eventClauses({ in: places, when }) {
  return writeClauses(["in", "when"], { in: chosen(places).join(", "), when });
}

/** An event makes cases only through a path, so a new one gets one. @type {Kind} */
const EVENT = {
  fields: (mission, values, event) => [
    {
      key: "in",
      label: "Occurs in",
      options: asOptions(spellingsOf(mission, "phase", "group")),
      many: true,
      hint: () => "With none ticked, in any phase.",
    },
    ...(event
      ? [{ key: "when", label: "Occurs when", hint: () => "Optional. A condition, in place of the test points." }]
      : [
          drivenField(mission),
          ...segmentFields(mission, values),
          {
            key: "class",
            label: "Class of its path",
            options: asOptions(CLASSES.slice(1)),
            hint: () => "The path gives a case for each test point.",
          },
        ]),
  ],
  start: () => ({ class: "exception", shape: "set" }),
  write: (values, name) => [
    `event ${name}${eventClauses(values)} { ${values.signal}: ${writeSegment(values)} }`,
    `path ${quoted(values.name)} ${values.class} { on ${name} }`,
  ],
  read: (event) => {
    const { in: places = "", when = "" } = event.clauses("in", "when");
    return { in: (places.match(/`[^`]*`|[^\s,]+/g) ?? []).join("\n"), when };
  },
  change: (event, values) => [replaceClauses(event, eventClauses(values))],
};

/** @param {Values} values @returns {Values} */
function registration({ category, frequency, verifies = "" }) {
  const ids = verifies.split(",").flatMap((id) => id.trim() || []);
  return { category, frequency, verifies: ids.map(quoted).join(", ") };
}

/** @param {Piece} path @param {Values} values */
function changePath(path, values) {
  const [wanted, held] = [registration(values), registration(PATH.read(path))];
  const differing = REGISTRATION.filter((keyword) => (wanted[keyword] || "") !== (held[keyword] || ""));
  const lines = (/** @type {string[]} */ keywords) =>
    keywords.filter((keyword) => wanted[keyword]).map((keyword) => `${keyword} ${wanted[keyword]}`);
  const changed = differing.flatMap((keyword) =>
    membersOf(path, keyword).map((line, at) =>
      at === 0 && wanted[keyword] ? replace(line, lines([keyword])[0]) : remove(line),
    ),
  );
  const added = lines(differing.filter((keyword) => membersOf(path, keyword).length === 0));
  return [replace(path.pieces[2], values.class), ...changed, ...(added.length > 0 ? [append(path, ...added)] : [])];
}

/** @type {Kind} */
const PATH = {
  fields: (mission, _, path) => [
    { key: "class", label: "Class", options: asOptions(CLASSES), narrow: true },
    {
      key: "category",
      label: "Category",
      options: [["", "By its route"], ...asOptions(["mission", "operation"])],
      narrow: true,
    },
    { key: "frequency", label: "Frequency", hint: () => "Optional. How often in a flight, as in 1e-5." },
    {
      key: "verifies",
      label: "Requirement IDs",
      prose: true,
      hint: () => "Optional. Separate several with commas.",
      suggest: () => store.compiled.requirements.map(({ id }) => id),
    },
    ...(path || membersOf(mission, "path").length > 0
      ? []
      : [{ key: "phases", label: "Phases flown", options: asOptions(spellingsOf(mission, "phase")), many: true }]),
  ],
  start: (mission) =>
    membersOf(mission, "path").length > 0
      ? { class: "exception", phases: "" }
      : { class: "nominal", phases: spellingsOf(mission, "phase").join("\n") },
  write: (values, name) => {
    const lines = Object.entries(registration(values)).flatMap(([word, text]) => (text ? [`${word} ${text}`] : []));
    const body = [...lines, chosen(values.phases).join(" -> ")].filter(Boolean).join("; ");
    return [`path ${name} ${values.class}${body && ` { ${body} }`}`];
  },
  read: (path) => {
    const [category, frequency] = REGISTRATION.map((keyword) => membersOf(path, keyword)[0]?.between(1) ?? "");
    const ids = membersOf(path, "verifies").flatMap(({ pieces }) => pieces.filter(({ kind }) => kind === "text"));
    return { class: path.pieces[2].text, category, frequency, verifies: ids.map(({ value }) => value).join(", ") };
  },
  change: changePath,
};

/** @param {string} keyword @param {(mission: Piece, member?: Piece) => Field} field @returns {Kind} */
function collection(keyword, field) {
  return {
    fields: (mission, _, member) => [field(mission, member)],
    write: ({ entries }, name) => [`${keyword} ${name} { ${chosen(entries).join(", ")} }`],
    read: (member) => ({ entries: entriesOf(member).map(oneLine).join("\n") }),
    change: (member, { entries }) => {
      const written = (/** @type {string} */ entry) => entriesOf(member).find((held) => oneLine(held) === entry);
      return setEntries(
        member,
        chosen(entries).map((entry) => written(entry) ?? entry),
      );
    },
  };
}

/** @param {string} text */
function oneLine(text) {
  return text.replace(/\s*\n\s*/g, " ");
}

const GROUP = collection("group", (mission, group) => {
  const options = asOptions(spellingsOf(mission, "phase", "group").filter((name) => name !== group?.pieces[1].text));
  return { key: "entries", label: "Phases and groups", missing: "Tick a phase.", options, many: true };
});

/** A signal belongs to one element at most. */
const ELEMENT = collection("element", (mission, element) => {
  const others = membersOf(mission, "element").filter((other) => other !== element);
  const groups = membersOf(mission, "element").flatMap(({ statements }) => statements);
  const taken = [...others, ...groups].flatMap(entriesOf);
  const signals = signalOptions(store.systemOf(mission), ({ role }) => role === "input" || role === "output");
  const field = { key: "entries", label: "Signals", missing: "Name a signal." };
  if (signals.length === 0) return { ...field, long: true, hint: () => "One on each line." };
  return { ...field, options: signals.filter(([name]) => !taken.includes(name)), many: true };
});

/** @type {Record<string, Kind>} */
const KINDS = { phase: PHASE, event: EVENT, path: PATH, group: GROUP, element: ELEMENT };

/** A new member goes after the last of its kind. @param {Piece} mission @param {string[]} texts */
function addMembers(mission, texts) {
  const last = (/** @type {string} */ text) => membersOf(mission, text.split(" ")[0]).at(-1);
  const firsts = texts.filter((text) => !last(text));
  return [
    ...texts.flatMap((text) => [last(text)].flatMap((member) => (member ? [insertAfter(member, text)] : []))),
    ...(firsts.length > 0 ? [append(mission, ...firsts)] : []),
  ];
}

/** Where the mission's other members name one. @param {Piece} mission @param {Piece} member */
function mentions(mission, member) {
  const [{ kind, value }, isPath] = [member.pieces[1], member.keyword === "path"];
  const paths = membersOf(mission, "path").flatMap(({ statements }) => statements);
  const lists = [...membersOf(mission, "group").flatMap(({ statements }) => statements), ...paths];
  const routes = lists.filter(({ keyword }) => ![...REGISTRATION, "waives", "sweep", "open"].includes(keyword));
  const places = membersOf(mission, "event").flatMap(({ pieces }) => pieces.slice(2));
  const all = [...routes.flatMap(({ pieces }) => pieces), ...(isPath ? [] : places)];
  return member.keyword === "element" ? [] : all.filter((piece) => piece.kind === kind && piece.value === value);
}

/** Adds a member, or edits the one that is given. @param {Piece} mission @param {string} keyword @param {Piece} [member] */
export function openMember(mission, keyword, member) {
  const { fields, start, write, read, change } = KINDS[keyword];
  const rivals = membersOf(mission, ...(["phase", "group"].includes(keyword) ? ["phase", "group"] : [keyword]));
  const taken = rivals.filter((rival) => rival !== member).map(({ name }) => name);
  const changes = (/** @type {Values} */ values) => {
    const name = keyword === "path" ? quoted(values.name) : spelt(values.name);
    if (!member) return addMembers(mission, write(values, name));
    const uses = values.name === member.name ? [] : [member.pieces[1], ...mentions(mission, member)];
    return [...uses.map((use) => replace(use, name)), ...change(member, values)];
  };
  openForm({
    title: member ? `Edit ${member.name}` : `Add ${keyword}`,
    verb: "Apply",
    values: member ? { ...read(member), name: member.name } : start?.(mission),
    fields: (values) => [nameField("Name", taken), ...fields(mission, values, member)],
    apply: async (values) => {
      await store.apply(changes(values), true);
      go({ view: "missions", mission: mission.name, [keyword]: values.name });
    },
  });
}

export function newMission() {
  const taken = store.items("mission").map(({ name }) => name);
  openForm({
    title: "New mission",
    verb: "Create",
    values: { file: homeOf("mission") },
    fields: () => [nameField("Mission name", taken), ...systemFields(), FILE_FIELD],
    apply: async (values) => {
      const text = `mission ${spelt(values.name)}${writeClauses(["on"], values)} {\n}`;
      await store.apply([appendItem(store.source(values.file), text)], true);
      go({ view: "missions", mission: values.name });
    },
  });
}
