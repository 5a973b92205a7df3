// The editor of one scenario.

import { SETTINGS, STEPS } from "./actions.js";
import { append, insertBefore, remove, replace, splice, swap } from "./changes.js";
import { openForm } from "./dialog.js";
import { listTools, nameField, textButton } from "./editing.js";
import { parametersOf } from "./network-actions.js";
import { quoted } from "./source.js";
import { editStep, isSetting, openStep, settingRow, wording } from "./step-forms.js";
import { store } from "./store.js";
import { action, capitalised, counted, element, go, quiet, section } from "./ui.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {{ name: string, block?: Piece, steps: Piece[] }} Phase
 */

/** @type {Record<string, string>} */
const ADVICE = {
  setup: "It runs first. Its checks earn no pass.",
  body: "No steps yet. A scenario sets inputs, runs the system and checks outputs.",
  teardown: "It runs last, also after a failure.",
};

/** Its setup, body and teardown. @param {Piece} scenario @returns {Phase[]} */
export function phasesOf({ statements }) {
  const [setup, teardown] = ["setup", "teardown"].map((name) => {
    const block = statements.find(({ keyword }) => keyword === name);
    return { name, block, steps: block?.statements ?? [] };
  });
  const steps = statements.filter((step) => !isSetting(step) && step !== setup.block && step !== teardown.block);
  return [setup, { name: "body", steps }, teardown];
}

/** Makes a step the last of a phase, which gets its block if need be. @param {Piece} scenario @param {Phase} phase @param {string} text */
function placeStep(scenario, { name, block }, text) {
  if (block) return append(block, text);
  const inner = scenario.text.includes("\n") ? `{\n  ${text}\n}` : `{ ${text} }`;
  const follows = (/** @type {Piece} */ step) => (name === "setup" ? !isSetting(step) : step.keyword === "teardown");
  const [next, statement] = [scenario.statements.find(follows), name === "body" ? text : `${name} ${inner}`];
  return next ? insertBefore(next, statement) : append(scenario, statement);
}

/** @param {Piece} scenario @param {Phase} phase */
function addButton(scenario, phase) {
  const label = phase.name === "body" ? "Add step" : `Add ${phase.name} step`;
  const place = (/** @type {string} */ text) => placeStep(scenario, phase, text);
  const add = () => openStep(label, store.systemOf(scenario), STEPS, { action: "set" }, place);
  return action(label, add, { style: phase.name === "body" || phase.block ? "" : "plain" });
}

/** @param {Piece} scenario @param {Phase} phase @param {Piece | undefined} target */
function stepList(scenario, { name, block, steps }, target) {
  const system = store.systemOf(scenario);
  // A block goes with its last step, unless it holds a comment.
  const emptied = steps.length === 1 && !block?.text.includes("//") ? block : undefined;
  const rows = steps.map((step, at) => {
    const tools = listTools((position) => `${block ? `${name} ` : ""}step ${position + 1}`, at, steps.length, {
      edit: () => editStep(system, step),
      swap: (first) => swap(steps[first], steps[first + 1]),
      remove: () => [remove(emptied ?? step)],
    });
    const row = element("li", step === target ? "target" : "", wording(system, step), ...tools);
    return step === target ? Object.assign(row, { tabIndex: -1 }) : row;
  });
  return rows.length > 0 ? element("ol", "steps", ...rows) : quiet(ADVICE[name]);
}

/** @param {Piece} scenario @param {Record<string, string>} route */
function phaseSections(scenario, { line, source }) {
  const phases = phasesOf(scenario);
  // The file may have changed since the run that links here, so the step's text counts before its line.
  const alike = phases.flatMap(({ steps }) => steps).filter((step) => source?.includes(step.text));
  const target = alike.find((step) => step.line === Number(line)) ?? alike[0];
  const absent = phases.filter(({ name, block }) => name !== "body" && !block);
  return phases
    .filter((phase) => !absent.includes(phase))
    .map((phase) => {
      const tools = [...(phase.block ? [] : absent), phase].map((each) => addButton(scenario, each));
      return section(absent.length === 2 ? "Steps" : capitalised(phase.name), tools, stepList(scenario, phase, target));
    });
}

/** @param {Piece} scenario */
function settingList(scenario) {
  const [first, system] = [scenario.statements.find((step) => !isSetting(step)), store.systemOf(scenario)];
  const place = (/** @type {string} */ text) => (first ? insertBefore(first, text) : append(scenario, text));
  const add = (/** @type {string} */ label, /** @type {string} */ key) =>
    action(label, () => openStep(label, system, SETTINGS, { action: key }, place));
  const rows = scenario.statements.filter(isSetting).map((step) => settingRow(system, step));
  const tools = [add("Add sweep", "sweep"), add("Repeat", "repeat"), add("Link requirements", "verifies")];
  const advice = quiet("A sweep makes one case for each value. Several sweeps multiply.");
  return section("Sweeps and requirements", tools, rows.length > 0 ? element("ul", "steps", ...rows) : advice);
}

/** The statements of campaigns that name it. @param {Piece} scenario */
function memberships(scenario) {
  const members = store.items("campaign").flatMap(({ statements }) => statements);
  return members.filter(({ pieces }) => pieces[0]?.value === scenario.name);
}

/** @param {Piece} scenario */
function rename(scenario) {
  const all = store.items("scenario");
  const steps = all.flatMap(phasesOf).flatMap((phase) => phase.steps);
  const calls = steps.filter(({ keyword, name }) => keyword === "call" && name === scenario.name);
  const uses = [
    ...[scenario, ...calls].map(({ pieces }) => pieces[1]),
    ...memberships(scenario).map(({ pieces }) => pieces[0]),
  ];
  const taken = all.filter((other) => other !== scenario).map(({ name }) => name);
  openForm({
    title: "Rename scenario",
    verb: "Rename",
    values: { name: scenario.name },
    fields: () => [nameField("Scenario name", taken)],
    apply: async ({ name }) => {
      await store.apply(
        uses.map((use) => replace(use, quoted(name))),
        true,
      );
      go({ view: "scenarios", scenario: name });
    },
  });
}

/** @param {Piece} scenario */
function editParameters(scenario) {
  const [, name, next] = scenario.pieces;
  const held = next.kind === "group" ? next : undefined;
  const hint = () => "What a call gives it, as in to: real, hold: duration = 1 s";
  openForm({
    title: `Parameters of ${scenario.name}`,
    verb: "Apply",
    values: { parameters: held?.text.slice(1, -1) ?? "" },
    fields: () => [{ key: "parameters", label: "Parameters", hint, long: held?.text.includes("\n") }],
    apply: ({ parameters }) =>
      store.apply([splice(scenario.source, name.end, held?.end ?? name.end, parameters && ` (${parameters})`)], true),
  });
}

/** @param {Piece} scenario @param {Record<string, string>} route */
export function scenarioEditor(scenario, route) {
  const cases = store.compiled.scenarios.find(({ name }) => name === scenario.name)?.cases;
  const parameters = parametersOf(scenario).map(({ text }) => text);
  const facts = [
    `${scenario.source.file.path}:${scenario.line}`,
    store.systemOf(scenario)?.name,
    cases === undefined ? store.valid && "runs only when it is called" : counted(cases, "case"),
    parameters.length > 0 && `takes ${parameters.join(", ")}`,
  ];
  const tools = [
    action("Rename", () => rename(scenario)),
    action("Parameters", () => editParameters(scenario)),
    textButton(scenario),
    action("Delete", () => store.apply([scenario, ...memberships(scenario)].map(remove))),
  ];
  return [
    element("div", "heading", element("h1", "", scenario.name), ...tools),
    quiet(facts.filter(Boolean).join(" · ")),
    element("p", "", scenario.doc),
    ...phaseSections(scenario, route),
    settingList(scenario),
  ];
}
