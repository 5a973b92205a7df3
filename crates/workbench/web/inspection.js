// What the debugger shows of a moment: watches, signals, and charts with the active states lit.

import { missionChart } from "./mission-chart.js";
import { session } from "./session.js";
import { machineChart } from "./system.js";
import { action, attempt, code, element, grouped, matches, quiet, reachable, searchBox, section, table } from "./ui.js";
import { termsOf, varies } from "./vocabulary.js";

/**
 * @typedef {import("./session.js").Moment} Moment
 * @typedef {import("./types.js").System | undefined} System
 */

const MOST = { signals: 200, charts: 30 };
let filter = "";

/** @param {unknown} value */
function shown(value) {
  return String(typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(10)) : value);
}

/** @param {Moment} state */
export function watchPart({ values }) {
  const box = Object.assign(element("input"), { placeholder: "Add an expression", ariaLabel: "Watch an expression" });
  const form = element("form", "", box);
  box.dataset.key = "watch";
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (box.value.trim()) attempt(() => session.execute({ command: "watch", expression: box.value.trim() }));
  });
  const rows = values.map(({ expression, text = "", error }) => {
    const drop = () => session.execute({ command: "unwatch", expression });
    const tools = element("span", "tools", action("×", drop, { name: `Stop watching ${expression}`, style: "plain" }));
    return [code(expression), error ? quiet(error) : code(text), tools];
  });
  return section("Watches", [form], ...(rows.length > 0 ? [table(["Expression", "Value", "Change"], rows)] : []));
}

/** First what the scenario names, then channels, then whatever else varies. @param {string[]} names @param {System} system @param {string} scenario */
function byInterest(names, system, scenario) {
  const words = new Set(scenario.match(/[\w.]+/g));
  const rank = (/** @type {string} */ name) => {
    const term = termsOf(system).get(name);
    return [words.has(name), term?.group === "Channels", term && varies(term) && !name.includes("["), true].indexOf(
      true,
    );
  };
  return names.sort((a, b) => rank(a) - rank(b));
}

/** Those that the last move changed are marked. @param {Moment} state @param {System} system @param {string} scenario Its text. */
export function signalsPart({ signals }, system, scenario) {
  const ranked = byInterest(Object.keys(signals), system, scenario).map((name) => ({ name, value: signals[name] }));
  const list = element("div");
  const fill = () => {
    const found = ranked.filter(({ name }) => matches(name, filter));
    const rows = found.slice(0, MOST.signals).map(({ name, value }) => {
      const said = element(value === session.before[name] ? "span" : "mark", "", code(shown(value)));
      return [
        code(name),
        element("span", "", said, element("span", "quiet", ` ${termsOf(system).get(name)?.unit ?? ""}`)),
      ];
    });
    const rest =
      found.length > MOST.signals ? [quiet(`Search finds ${grouped(found.length - MOST.signals)} more.`)] : [];
    reachable(list, rows.length > 0 ? table(["Signal", "Value"], rows) : quiet("None matches."), ...rest);
  };
  const search = searchBox("Search the signals", filter, (typed) => {
    filter = typed;
    fill();
  });
  fill();
  return section("Signals", [search], list);
}

/** A machine's chart, and those inside its active state. @param {string} above @param {import("./types.js").Machine} machine @param {string[]} active @returns {HTMLElement[]} */
function litCharts(above, machine, active) {
  const title = [above, machine.name].filter(Boolean).join(".");
  const holds = (/** @type {string} */ path) => active.some((state) => state === path || state.startsWith(`${path}.`));
  const state = machine.states.find(({ name }) => holds(`${title}.${name}`));
  const inner = state?.machines.flatMap((each) => litCharts(`${title}.${state.name}`, each, active)) ?? [];
  const heading = element("h3", "", `${title} `, element("b", "", state?.name ?? ""));
  return [element("div", "", heading, machineChart(machine, title, state)), ...inner];
}

/** @param {Moment} state @param {System} system */
export function chartsPart({ states }, system) {
  const missions = (system?.missions ?? []).flatMap((chart) => {
    const phase = chart.phases.find(({ name }) => states.includes(`${chart.name}.${name}`));
    return phase ? [element("div", "", element("h3", "", chart.name), missionChart(chart, { phase: phase.name }))] : [];
  });
  const machines = system?.machines.slice(0, MOST.charts) ?? [];
  const charts = [
    ...missions,
    ...machines.flatMap((machine) => litCharts(system?.parts[machine.part ?? 0].path ?? "", machine, states)),
  ];
  return charts.length > 0 ? [section("States", [], ...charts)] : [];
}
