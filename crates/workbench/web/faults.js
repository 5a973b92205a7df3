// The view of named faults, with the events of those that runs have applied.

import { ask } from "./api.js";
import { remove } from "./changes.js";
import { problemsIn, rowTools } from "./editing.js";
import { TIMING, editFault, newFault, readFault } from "./fault-form.js";
import { writeClauses } from "./source.js";
import { phasesOf } from "./steps.js";
import { store } from "./store.js";
import {
  action,
  badge,
  code,
  counted,
  element,
  empty,
  grouped,
  later,
  link,
  quiet,
  redraw,
  section,
  table,
} from "./ui.js";
import { work } from "./work.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {object} FaultEvent
 * @property {string} name
 * @property {string} status
 * @property {string} target
 * @property {string} operator
 * @property {unknown} [a]
 * @property {unknown} [b]
 * @property {number} [seed]
 * @property {{ first_tick: number, last_tick: number }} [active]
 * @property {number} changed_ticks
 * @typedef {{ run: number, case: string, event: FaultEvent }} Applied
 */

const MOST = { runs: 10, events: 200, users: 3 };

/** A run never changes. @type {Map<string, Applied[]>} */
const applied = new Map();

/** The scenarios that enable each fault. */
function usersByFault() {
  /** @type {Map<string, Set<string>>} */
  const users = new Map();
  for (const scenario of store.items("scenario")) {
    const steps = [...phasesOf(scenario).flatMap((phase) => phase.steps), ...scenario.statements];
    const named = steps.filter(({ keyword }) => ["enable", "sweep"].includes(keyword)).flatMap(({ pieces }) => pieces);
    for (const { value } of named) users.set(value, (users.get(value) ?? new Set()).add(scenario.name));
  }
  return users;
}

/** @param {Piece} fault @param {string[]} users */
function faultRow(fault, users) {
  const values = readFault(fault);
  const links = users
    .slice(0, MOST.users)
    .map((scenario) => element("div", "", link({ view: "scenarios", scenario }, false, scenario)));
  const timing = TIMING.filter((keyword) => values[keyword]).map((keyword) => `${keyword} ${values[keyword]}`);
  const rest = users.length > MOST.users ? `and ${users.length - MOST.users} more` : "";
  return [
    element("div", "", element("b", "", fault.name), element("div", "quiet", fault.doc), ...problemsIn(fault)),
    element("div", "", code(values.target), element("div", "quiet", values.stage + writeClauses(["by"], values))),
    element("div", "", code(values.call), element("div", "quiet", timing.join(" · "))),
    users.length > 0 ? element("div", "", ...links, rest) : element("span", "quiet", "No scenario"),
    element(
      "span",
      "tools",
      ...rowTools(
        fault.name,
        () => editFault(fault),
        () => [remove(fault)],
      ),
    ),
  ];
}

/** @param {Applied} applied */
function eventRow({ run, case: name, event }) {
  const { status, target, operator, a, b, seed, active, changed_ticks } = event;
  const given = [a, b].filter((value) => value !== undefined).join(", ");
  const effect = code(`${target}: ${operator}${given && `(${given})`}`);
  return [
    badge(status),
    element("div", "", event.name, element("div", "quiet", effect, seed === undefined ? "" : ` seed ${seed}`)),
    element("div", "", link({ view: "results", run, name }, false, name), element("div", "quiet", `Run ${run}`)),
    element("span", "number", active ? `${grouped(active.first_tick)}–${grouped(active.last_tick)}` : ""),
    element("span", "number", counted(changed_ticks, "tick")),
  ];
}

/** @param {number[]} runs */
async function eventTable(runs) {
  /** @type {Applied[]} */
  const all = [];
  for (const run of runs) {
    if (all.length > MOST.events) break;
    const mark = work.markOf(run);
    if (!applied.has(mark)) {
      const { events } = await ask("GET", `history/${run}/fault-events?limit=${MOST.events + 1}`);
      applied.set(
        mark,
        events.map((/** @type {Applied} */ each) => ({ ...each, run })),
      );
    }
    all.push(...(applied.get(mark) ?? []));
  }
  if (all.length === 0) return quiet("None to show. Each run that enables a fault adds its events here.");
  const rest = all.length > MOST.events ? [quiet(`The first ${MOST.events} are listed. The evidence has all.`)] : [];
  const rows = all.slice(0, MOST.events).map(eventRow);
  return element("div", "", table(["Status", "Fault", "Case", "Active in ticks", "Changed"], rows), ...rest);
}

/** Clearing hides them in this browser. The evidence never changes. */
function eventsPart() {
  const key = `ironbird.cleared ${store.path}`;
  const recent = work.history.slice(0, MOST.runs);
  const marks = recent.map(({ id }) => work.markOf(id));
  const cleared = marks.indexOf(localStorage.getItem(key) ?? "");
  const runs = recent.slice(0, cleared < 0 ? undefined : cleared).map(({ id }) => id);
  const mark = (/** @type {string} */ newest) => () => {
    localStorage.setItem(key, newest);
    redraw("faults");
  };
  const tools = [
    ...(cleared >= 0 ? [action("Show cleared", mark(""), { key: "clear" })] : []),
    ...(runs.length > 0 ? [action("Clear from view", mark(marks[0]), { key: "clear" })] : []),
  ];
  return section(
    "Applied events",
    tools,
    later(() => eventTable(runs)),
  );
}

export function faultsView() {
  const [faults, users] = [store.items("fault"), usersByFault()];
  const create = action("New fault", newFault, { style: "primary" });
  const advice = "A fault spoils a signal, a message or a node. It acts once a step enables it.";
  if (faults.length === 0) return empty("No fault yet", advice, create);
  const rows = faults.map((fault) => faultRow(fault, [...(users.get(fault.name) ?? [])]));
  return element(
    "div",
    "",
    element("div", "heading", element("h1", "", counted(faults.length, "fault")), create),
    quiet(advice),
    table(["Fault", "Target", "Operator", "Enabled in", "Change"], rows),
    eventsPart(),
  );
}
