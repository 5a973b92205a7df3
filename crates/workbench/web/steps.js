// The editor of one scenario.

import { AS_TEXT, SETTINGS, STEPS } from "./actions.js";
import { append, insertBefore, remove, replace, swap } from "./changes.js";
import { openForm } from "./dialog.js";
import { listTools, nameField, rowTools, textButton } from "./editing.js";
import { converted } from "./signals.js";
import { quoted } from "./source.js";
import { store } from "./store.js";
import { action, capitalised, code, counted, element, go, problems, quiet, section } from "./ui.js";

/** @typedef {import("./source.js").Piece} Piece */

/** @param {Piece} step */
function isSetting({ keyword }) {
  return keyword in SETTINGS || ["open", "waives"].includes(keyword);
}

/** The system of a scenario or a mission. @param {Piece} item */
export function systemOf(item) {
  const { systems } = store.compiled;
  return systems.find(({ name }) => name === item.clauses("on").on?.replaceAll("`", "")) ?? systems.at(0);
}

/**
 * @param {string} title @param {Piece} scenario @param {Record<string, import("./actions.js").Action>} kinds
 * @param {import("./dialog.js").Values} values @param {(text: string) => import("./changes.js").Change} place
 */
function openStep(title, scenario, kinds, values, place) {
  /** @type {typeof kinds} */
  const all = { ...kinds, text: AS_TEXT };
  /** @type {[string, string][]} */
  const options = Object.entries(all).map(([key, { label }]) => [key, label]);
  openForm({
    title,
    verb: "Apply step",
    values,
    fields: ({ action }) => [
      { key: "action", label: "Action", options, steers: true },
      ...all[action].fields(systemOf(scenario)),
    ],
    apply: (filled) => store.apply([place(all[filled.action].write(filled))], true),
  });
}

/** @param {Piece} scenario @param {Piece} step */
function editStep(scenario, step) {
  const kinds = isSetting(step) ? SETTINGS : STEPS;
  const read = step.text.includes("\n") ? undefined : kinds[step.keyword]?.read(step);
  const values = { ...AS_TEXT.read(step), ...read, action: read ? step.keyword : "text" };
  openStep("Edit step", scenario, kinds, values, (text) => replace(step, text));
}

/** @param {Piece} scenario @param {Piece} step */
function wording(scenario, step) {
  const length = step.keyword === "run" ? step.between(1) : (step.clauses("for").for ?? step.clauses("within").within);
  const other = converted(systemOf(scenario), length ?? "");
  const rest = element(
    "span",
    "",
    code(step.keyword ? step.between(1) : step.text),
    element("span", "quiet", other && ` (${other})`),
  );
  const own = store.diagnostics.filter(({ place }) => step.holds(place));
  const word = element("b", "", capitalised(step.keyword));
  return element(
    "div",
    "wording",
    word,
    " ",
    rest,
    ...(own.length > 0 ? [problems(own.map((found) => ({ ...found, place: undefined })))] : []),
  );
}

/** @param {Piece} scenario @param {Record<string, string>} route */
function stepList(scenario, { line, source }) {
  const steps = scenario.statements.filter((step) => !isSetting(step));
  // The file may have changed since the run that links here, so the step's text counts before its line.
  const alike = steps.filter((step) => source?.includes(step.text));
  const target = alike.find((step) => step.line === Number(line)) ?? alike[0];
  const rows = steps.map((step, at) => {
    const tools = listTools((position) => `step ${position + 1}`, at, steps.length, {
      edit: () => editStep(scenario, step),
      swap: (first) => swap(steps[first], steps[first + 1]),
      remove: () => [remove(step)],
    });
    const row = element("li", step === target ? "target" : "", wording(scenario, step), ...tools);
    return step === target ? Object.assign(row, { tabIndex: -1 }) : row;
  });
  const add = () => openStep("Add step", scenario, STEPS, { action: "set" }, (text) => append(scenario, text));
  const advice = quiet("No steps yet. A scenario sets inputs, runs the system and checks outputs.");
  return section("Steps", [action("Add step", add)], rows.length > 0 ? element("ol", "steps", ...rows) : advice);
}

/** @param {Piece} scenario */
function settingList(scenario) {
  const first = scenario.statements.find((step) => !isSetting(step));
  const place = (/** @type {string} */ text) => (first ? insertBefore(first, text) : append(scenario, text));
  const add = (/** @type {string} */ label, /** @type {string} */ key) =>
    action(label, () => openStep(label, scenario, SETTINGS, { action: key }, place));
  const rows = scenario.statements.filter(isSetting).map((step) =>
    element(
      "li",
      "",
      wording(scenario, step),
      ...rowTools(
        step.text,
        () => editStep(scenario, step),
        () => [remove(step)],
      ),
    ),
  );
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
  const uses = [scenario.pieces[1], ...memberships(scenario).map(({ pieces }) => pieces[0])];
  openForm({
    title: "Rename scenario",
    verb: "Rename",
    values: { name: scenario.name },
    fields: () => [
      nameField(
        "Scenario name",
        store
          .items("scenario")
          .map(({ name }) => name)
          .filter((name) => name !== scenario.name),
      ),
    ],
    apply: async ({ name }) => {
      await store.apply(
        uses.map((use) => replace(use, quoted(name))),
        true,
      );
      go({ view: "scenarios", scenario: name });
    },
  });
}

/** @param {Piece} scenario @param {Record<string, string>} route */
export function scenarioEditor(scenario, route) {
  const cases = store.compiled.scenarios.find(({ name }) => name === scenario.name)?.cases;
  const facts = [
    `${scenario.source.file.path}:${scenario.line}`,
    systemOf(scenario)?.name,
    cases !== undefined && counted(cases, "case"),
  ];
  const tools = [
    action("Rename", () => rename(scenario)),
    textButton(scenario),
    action("Delete", () => store.apply([scenario, ...memberships(scenario)].map(remove))),
  ];
  return [
    element("div", "heading", element("h1", "", scenario.name), ...tools),
    quiet(facts.filter(Boolean).join(" · ")),
    element("p", "", scenario.doc),
    stepList(scenario, route),
    settingList(scenario),
  ];
}
