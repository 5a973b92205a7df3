// The view of the system: its parts and wires, its state charts and its signals.

import { graph } from "./drawing.js";
import { editText } from "./editing.js";
import { duration } from "./durations.js";
import { store } from "./store.js";
import { action, code, columns, element, empty, link, menu, quiet, section, table } from "./ui.js";

/**
 * @typedef {import("./types.js").System} System
 * @typedef {import("./drawing.js").Arrow} Arrow
 */

const MOST_BOXES = 200;
const MOST_ROWS = 500;

/** Faults and A2L files belong to the tests. @param {import("./types.js").Part} part */
function isDrawn({ kind }) {
  return ["model", "bus"].includes(kind);
}

/** Several arrows between two boxes become one. @param {Arrow[]} arrows @param {(labels: string[]) => string} label */
function bundled(arrows, label) {
  /** @type {Map<string, Arrow[]>} */
  const bundles = new Map();
  for (const arrow of arrows)
    bundles.set(`${arrow.from} ${arrow.to}`, [...(bundles.get(`${arrow.from} ${arrow.to}`) ?? []), arrow]);
  return [...bundles.values()].map((bundle) => ({
    ...bundle[0],
    label: label(bundle.map((arrow) => arrow.label ?? "")),
  }));
}

/** Wires that go both ways between two boxes share one arrow with two heads. @param {Arrow[]} arrows */
function paired(arrows) {
  const ways = new Set(arrows.map(({ from, to }) => `${from} ${to}`));
  return arrows.map(({ from, to }) =>
    from !== to && ways.has(`${to} ${from}`)
      ? { from: Math.min(from, to), to: Math.max(from, to), isMutual: true }
      : { from, to },
  );
}

/** @param {System} system @param {number} owner */
function partsDiagram(system, owner) {
  const inner = system.parts.flatMap((part, at) => (part.parent === owner && isDrawn(part) ? [at] : []));
  if (inner.length === 0) return [];
  const signals = new Map(system.signals.filter(({ role }) => role !== "param").map((signal) => [signal.id, signal]));
  const isInside = (/** @type {import("./types.js").Signal | undefined} */ signal) =>
    signal && (signal.part === owner || inner.includes(signal.part));
  const wires = system.wires
    .map((ends) => ends.flatMap((id) => signals.get(id) ?? []))
    .filter((ends) => ends.length === 2 && ends.every(isInside))
    .filter(([from, to]) => from.part !== to.part || from.part === owner || to.role === "input");
  const own = [...new Set(wires.flat())].filter(({ part }) => part === owner);
  if (inner.length + own.length > MOST_BOXES)
    return [section("Parts", [], quiet("There are too many to draw. The list has them all."))];
  const boxes = [
    ...own.map(({ name }) => ({ title: name, style: "signal" })),
    ...inner.map((part) => ({
      title: system.parts[part].path,
      detail: system.parts[part].component,
      to: { view: "system", system: system.name, part },
    })),
  ];
  const arrows = wires.map((ends) => {
    const [from, to] = ends.map((signal) =>
      signal.part === owner ? own.indexOf(signal) : own.length + inner.indexOf(signal.part),
    );
    return { from, to };
  });
  const drawn = graph(
    "Parts and wires",
    boxes,
    bundled(paired(arrows), ({ length }) => (length > 1 ? `×${length}` : "")),
  );
  const rows = wires.slice(0, MOST_ROWS).map((ends) => ends.map(({ name }) => code(name)));
  return [section("Parts", [], drawn, ...(rows.length > 0 ? [table(["From", "To"], rows)] : []))];
}

/** @param {import("./types.js").Machine} machine */
function transitionsOf({ states }) {
  return states.flatMap((state, from) => state.transitions.map((transition) => ({ from, ...transition })));
}

/** Its transitions are numbered, unless a state is lit. @param {import("./types.js").Machine} machine @param {string} title @param {import("./types.js").State} [active] */
export function machineChart(machine, title, active) {
  const { states } = machine;
  const boxes = states.map((state, at) => ({
    title: state.name,
    detail: active
      ? ""
      : [at === 0 && "initial", state.machines.length > 0 && "has substates"].filter(Boolean).join(", "),
    style: state === active ? "lit active" : at === 0 && !active ? "initial" : "",
  }));
  const arrows = transitionsOf(machine).map(({ from, within }, at) => ({
    from,
    to: states.findIndex(({ id }) => within.includes(id)),
    label: String(at + 1),
  }));
  const inside = arrows.filter(({ to }) => to >= 0);
  return graph(
    `States of ${title}`,
    boxes,
    bundled(inside, (labels) => (active ? "" : labels.join(", "))),
  );
}

/** A chart for the machine, and then one for each inside it. @param {import("./types.js").Machine} machine @returns {HTMLElement[]} */
function stateCharts(machine, above = "") {
  const [{ name, states }, transitions] = [machine, transitionsOf(machine)];
  const title = [above, name].filter(Boolean).join(".");
  const rows = transitions.map(({ from, target, after, when }, at) => {
    return [
      String(at + 1),
      states[from].name,
      target,
      code([after && `after ${after}`, when && `when ${when}`].filter(Boolean).join(" ")),
    ];
  });
  const drawn = machineChart(machine, title);
  const chart = section(
    `States of ${title}`,
    [],
    drawn,
    ...(rows.length > 0 ? [table(["Transition", "From", "To", "Trigger"], rows)] : []),
  );
  return [
    chart,
    ...states.flatMap((state) => state.machines.flatMap((inner) => stateCharts(inner, `${title}.${state.name}`))),
  ];
}

/** @param {System} system @param {number} owner */
function signalTable({ signals }, owner) {
  const own = signals.filter(({ part, role }) => part === owner && role !== "activestate");
  const rows = own
    .slice(0, MOST_ROWS)
    .map(({ role, name, type, unit, free }) => [free ? "free input" : role, code(name), type, unit ?? ""]);
  const rest = own.length > MOST_ROWS ? [quiet(`The first ${MOST_ROWS} of ${own.length} are listed.`)] : [];
  return rows.length > 0 ? [section("Signals", [], table(["Role", "Name", "Type", "Unit"], rows), ...rest)] : [];
}

/** @param {Record<string, string>} route */
export function systemView(route) {
  // A drafted mission is compiled into a system without parts.
  const systems = store.compiled.systems.filter(({ parts }) => parts.length > 0);
  const system = systems.find(({ name }) => name === route.system) ?? systems.at(0);
  const files = store.sources.map((source) => [
    action(source.file.path, () => editText("Edit the file", source), { style: "entry" }),
  ]);
  const fileList = section("Files", [], menu(files, "None."));
  if (!system)
    return columns(
      [fileList],
      [empty("No system to draw", "The diagram appears once the project has a system and no errors.")],
    );
  const owner = system.parts[Number(route.part)] ? Number(route.part) : 0;
  const lists = systems.map((each) => {
    const entry = (/** @type {import("./types.js").Part} */ { path }, /** @type {number} */ part) => [
      link({ view: "system", system: each.name, part }, each === system && part === owner, path || "Whole system"),
    ];
    return section(
      each.name,
      [],
      menu(
        each.parts.map(entry).filter((_, at) => isDrawn(each.parts[at])),
        "",
      ),
    );
  });
  const { path, component } = system.parts[owner];
  return columns(
    [...lists, fileList],
    [
      element("h1", "", path || system.name),
      quiet(`${path ? component : "System"} · one tick is ${duration(system.tick_ns)}`),
      ...partsDiagram(system, owner),
      ...system.machines.filter(({ part }) => part === owner).flatMap((machine) => stateCharts(machine)),
      ...signalTable(system, owner),
    ],
  );
}
