// The view of the debugger: its controls, and the steps of the case.

import { hasFailed } from "../../evidence/web/annotations.js";
import { asOptions, openForm } from "./dialog.js";
import { duration } from "./durations.js";
import { chartsPart, signalsPart, watchPart } from "./inspection.js";
import { session } from "./session.js";
import { wording } from "./step-forms.js";
import { phasesOf } from "./steps.js";
import { store } from "./store.js";
import { action, badge, capitalised, element, empty, grouped, quiet, section, toolbar } from "./ui.js";
import { runLabel } from "./work.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./session.js").Moment} Moment
 * @typedef {import("./types.js").System | undefined} System
 */

/** Asks which case, where there is a choice. @param {string} [scenario] */
export function startDebugging(scenario) {
  const { scenarios } = store.compiled;
  const cases = (/** @type {string | undefined} */ wanted) => scenarios.find(({ name }) => name === wanted)?.cases ?? 1;
  if (scenario && cases(scenario) === 1) return session.start({ scenarios: [scenario] }, "1");
  openForm({
    title: "Start debugging",
    verb: "Start",
    values: { scenario: scenario ?? scenarios[0]?.name ?? "", case: "1" },
    fields: () => [
      {
        key: "scenario",
        label: "Scenario",
        missing: scenarios.length > 0 ? "Choose a scenario." : "There is no scenario yet.",
        options: asOptions(scenarios.map(({ name }) => name)),
      },
      {
        key: "case",
        label: "Case",
        missing: "Enter a case.",
        prose: true,
        hint: (values) => `Its number, up to ${grouped(cases(values.scenario))}, or its name.`,
      },
    ],
    apply: (values) => session.start({ scenarios: [values.scenario] }, values.case),
  });
}

function runTo() {
  openForm({
    title: "Run to",
    verb: "Run",
    fields: () => [
      {
        key: "goal",
        label: "Tick or condition",
        missing: "Enter a tick or a condition.",
        hint: () => "As in 250, which may lie behind, or speed > 8.",
      },
    ],
    // A long run leaves the dialog, so that it can be paused.
    apply: ({ goal }) =>
      session.launch(
        /^\d+$/.test(goal) ? { command: "to_tick", tick: Number(goal) } : { command: "until", condition: goal },
      ),
  });
}

/** @param {import("./session.js").Answer} now */
function controls({ running, state }) {
  const isOver = state.status === "ended";
  /** One that has nothing to do keeps the focus. @param {string} label @param {string} command @param {boolean} isIdle */
  const button = (label, command, isIdle, style = "") => {
    const made = action(label, () => isIdle || running || session.execute({ command }), { style });
    return Object.assign(made, { ariaDisabled: String(isIdle || running) });
  };
  const onward = running
    ? action("Pause", () => session.pause(), { key: "Continue" })
    : button("Continue", "continue", isOver);
  const moment = `Tick ${grouped(state.tick)} · ${duration(Math.round(state.time * 1e9))}`;
  return toolbar(
    button("Step", "step", isOver, "primary"),
    button("One tick", "tick", isOver),
    button("Step back", "back", state.reason === "start"),
    action("Run to…", runTo, { disabled: running }),
    onward,
    button("Restart", "restart", state.reason === "start"),
    action("Stop", () => session.stop()),
    Object.assign(element("b", "moment", running ? "Running…" : moment), { role: "status" }),
  );
}

/** @param {System} system @param {Piece} step @param {Moment} state @param {number} number */
function stepRow(system, step, state, number) {
  const results = state.steps.filter((result) => step.holds(result));
  const [status, isNext] = [(results.find(hasFailed) ?? results.at(-1))?.status, step.holds(state.step)];
  const here = () => session.execute({ command: "to_line", line: step.line });
  const isAhead = !status && !isNext && state.status !== "ended" && !session.now?.running;
  const row = element(
    "li",
    isNext ? "next" : status ? "past" : "",
    wording(system, step),
    ...(status && status !== "done" && !isNext ? [badge(status)] : []),
    ...(isAhead
      ? [action("Run to", here, { name: `Run to step ${number}`, key: `to ${step.start}`, style: "plain" })]
      : []),
  );
  return Object.assign(row, { ariaCurrent: isNext ? "step" : null });
}

/** A list for each phase. @param {System} system @param {Piece} scenario @param {Moment} state */
function stepLists(system, scenario, state) {
  const phases = phasesOf(scenario).filter(({ steps }) => steps.length > 0);
  const all = phases.flatMap(({ steps }) => steps);
  const called = store.items("scenario").find((other) => other !== scenario && other.holds(state.step));
  const latest = state.steps.filter((result) => scenario.holds(result)).at(-1);
  return phases.flatMap(({ name, steps }) => {
    const rows = steps.map((step) => {
      const row = stepRow(system, step, state, all.indexOf(step) + 1);
      if (called && step.holds(latest)) row.append(callPart(system, called, state));
      return row;
    });
    const list = element("ol", "steps", ...rows);
    list.style.counterReset = `step ${all.indexOf(steps[0])}`;
    return phases.length > 1 ? [element("h3", "", capitalised(name)), list] : [list];
  });
}

/** The scenario that is being called, without what earlier calls did in it. @param {System} system @param {Piece} called @param {Moment} state */
function callPart(system, called, state) {
  const calls = state.steps.map(({ action, source }) => action === "call" && source.includes(called.pieces[1].text));
  const lists = stepLists(system, called, { ...state, steps: state.steps.slice(calls.lastIndexOf(true) + 1) });
  return element("div", "called", element("h3", "", `In ${called.name}`), ...lists);
}

/** A case is named after its scenario, with what sets it apart in brackets. @param {Moment} state */
function scenarioOf(state) {
  const named = store.compiled.scenarios.filter(({ name }) => `${state.case} [`.startsWith(`${name} [`));
  return named.sort((a, b) => b.name.length - a.name.length).at(0);
}

/** @param {Moment} state */
function remarks({ result, faults, diverged }) {
  const again = action(runLabel("Start again"), () => session.startAgain());
  const ending = [result?.reason ? capitalised(result.reason) : "The case has ended", ". History does not keep it."];
  return [
    ...(session.isOutdated
      ? [element("div", "notice warning", "The project has changed since this began.", again)]
      : []),
    ...(diverged
      ? [element("div", "notice warning", "Foreign code did not do the same again on the way back here.")]
      : []),
    ...(result ? [element("div", `notice ${result.verdict}`, ending.join(""))] : []),
    ...(faults.length > 0
      ? [element("p", "", "Active faults: ", ...faults.map((name) => element("span", "badge warning", name)))]
      : []),
  ];
}

export function debuggerView() {
  const { now } = session;
  if (now === undefined) session.resume();
  if (!now) {
    const start = action("Start debugging", () => startDebugging(), { style: "primary", key: "Stop" });
    const advice =
      "Go through a case step by step or tick by tick, forwards and back, and watch its signals and states.";
    return now === null ? empty("Nothing is being debugged", advice, start) : quiet("Loading…");
  }
  const { state } = now;
  const scenario = scenarioOf(state);
  const system = store.compiled.systems[scenario?.system ?? 0];
  const title = element("h1", "", `${state.case} `, badge(state.result?.verdict ?? "paused"));
  const own = store.items("scenario").find(({ name }) => name === scenario?.name);
  const steps = own && !session.isOutdated ? [section("Steps", [], ...stepLists(system, own, state))] : [];
  const values = element("div", "values", watchPart(state), signalsPart(state, system, own?.text ?? ""));
  return element(
    "div",
    "debugger",
    element("div", "heading", title, element("span", "quiet", state.profile.toUpperCase())),
    controls(now),
    ...remarks(state),
    element("div", "panes", ...steps, ...chartsPart(state, system), values),
  );
}
