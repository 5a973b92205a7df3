// The route table of a path, and its form.

import { append, remove } from "./changes.js";
import { asOptions, chosen, openForm } from "./dialog.js";
import { listTools } from "./editing.js";
import { List } from "./lists.js";
import { quoted, writeClauses } from "./source.js";
import { store } from "./store.js";
import { action, code, element, quiet, table } from "./ui.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./source.js").Stretch} Stretch
 * @typedef {import("./dialog.js").Field} Field
 * @typedef {import("./dialog.js").Values} Values
 */

/** By keyword. A phase has none. @type {Record<string, string>} */
const KINDS = {
  phase: "Fly a phase",
  on: "On an event",
  then: "Then another event",
  join: "Join a path",
  loop: "Loop back",
  follow: "Follow a path",
  combine: "Combine events",
};

/** As they are written. @param {Piece} mission @param {string[]} keywords */
export function spellingsOf(mission, ...keywords) {
  return mission.statements.filter(({ keyword }) => keywords.includes(keyword)).map(({ pieces }) => pieces[1].text);
}

/** @param {Piece} path */
function routeStatements(path) {
  return path.statements.filter(({ keyword }) => !keyword || keyword in KINDS);
}

/** @param {Piece} path */
export function routeText(path) {
  const statements = routeStatements(path).map(({ text }) => text.replace(/\s*(\/\/.*)?\n\s*/g, " "));
  return statements.join("; ").replaceAll("->", "→");
}

/** @param {Piece} path */
function routeSteps(path) {
  const begins = (/** @type {Piece} */ { kind, text }) => kind === "keyword" && ["on", "then"].includes(text);
  return routeStatements(path).flatMap((statement) => statement.split("->", begins));
}

/** @type {import("./lists.js").Joint} */
function joint(text, before) {
  if (/^(follow|combine) /.test(text)) return ";";
  return /^(on|then) /.test(text) ? (before.startsWith("follow ") ? ";" : "") : "->";
}

/** @param {Piece} mission @param {Piece} path @param {Values} values @returns {Field[]} */
function stepFields(mission, path, { kind }) {
  const [phases, events] = ["phase", "event"].map((keyword) => asOptions(spellingsOf(mission, keyword)));
  const earlier = mission.statements.filter(({ keyword, start }) => keyword === "path" && start < path.start);
  /** @type {[string, string][]} */
  const paths = earlier.map(({ name }) => [quoted(name), name]);
  const phase = { key: "phase", label: "Phase", missing: "Choose a phase.", options: phases };
  const event = { key: "event", label: "Event", missing: "Choose an event.", options: events };
  /** @type {Record<string, Field[]>} */
  const fields = {
    phase: [phase],
    on: [{ ...event, hint: () => "It gives a case for each of its test points." }],
    then: [event, { key: "after", label: "After", hint: () => "As in 30 s, from the event before." }],
    join: [phase, { key: "in", label: "Path", options: [["", "The main path"], ...paths] }],
    loop: [phase],
    follow: [{ key: "path", label: "Path", missing: "Choose a path.", options: paths }],
    combine: [
      { key: "way", label: "Combinations", options: asOptions(["pairwise", "exhaustive"]) },
      { key: "events", label: "Events", missing: "Tick events.", options: events, many: true },
    ],
  };
  return [{ key: "kind", label: "Step", options: Object.entries(KINDS), steers: true }, ...fields[kind]];
}

/** @param {Values} values */
function writeStep(values) {
  const { kind, phase, event, path, way, events } = values;
  /** @type {Record<string, string>} */
  const rests = {
    on: event,
    then: `${event}${writeClauses(["after"], values)}`,
    join: `${phase}${writeClauses(["in"], values)}`,
    loop: phase,
    follow: path,
    combine: `${way} ${chosen(events).join(", ")}`,
  };
  return kind === "phase" ? phase : `${kind} ${rests[kind]}`;
}

/** @param {Stretch} step @returns {Values} */
function readStep(step) {
  if (!step.keyword) return { kind: "phase", phase: step.text };
  const { "": target, ...clauses } = step.clauses("after", "in");
  const [kind, events] = [step.keyword, step.stretch(2).split(",")];
  if (kind === "combine") return { kind, way: step.name, events: events.map(({ text }) => text).join("\n") };
  return { kind, ...clauses, [{ on: "event", then: "event", follow: "path" }[kind] ?? "phase"]: target };
}

/** @param {Piece} mission @param {Piece} path */
function addStep(mission, path) {
  const steps = routeSteps(path);
  /** @type {[string, string][]} */
  const places = steps.map(({ text }, at) => [String(at + 1), `After ${at + 1}: ${text}`]);
  /** @type {Field} */
  const position = { key: "at", label: "Position", options: [["0", "At the start"], ...places] };
  const change = (/** @type {Values} */ values) =>
    steps.length > 0
      ? new List(steps, joint).insert(Number(values.at), writeStep(values))
      : append(path, writeStep(values));
  openForm({
    title: `Add a step to ${path.name}`,
    verb: "Apply",
    values: { kind: "phase", at: String(steps.length) },
    fields: (values) => [...stepFields(mission, path, values), ...(steps.length > 0 ? [position] : [])],
    apply: (values) => store.apply([change(values)], true),
  });
}

/** @param {Piece} mission @param {Piece} path */
export function routeTable(mission, path) {
  const steps = routeSteps(path);
  const rows = steps.map((step, at) => {
    const list = new List(steps, joint);
    const edit = () =>
      openForm({
        title: `Edit step ${at + 1} of ${path.name}`,
        verb: "Apply",
        values: readStep(step),
        fields: (values) => stepFields(mission, path, values),
        apply: (values) => store.apply([list.replace(at, writeStep(values))], true),
      });
    const tools = listTools((position) => `step ${position + 1}`, at, steps.length, {
      edit,
      swap: (first) => [list.swap(first)],
      remove: () => (steps.length > 1 ? [list.remove(at)] : routeStatements(path).map(remove)),
    });
    const what = code(step.keyword ? step.between(1) : step.text);
    return [`${at + 1}. ${KINDS[step.keyword || "phase"]}`, what, element("span", "tools", ...tools)];
  });
  return {
    tools: [action("Add step", () => addStep(mission, path))],
    shown: rows.length > 0 ? table(["Step", "Of", "Change"], rows) : quiet("It has no route yet, and so no case."),
  };
}
