// The kinds of step that call scenarios, switch faults and models, and record and replay.

import { asOptions, chosen } from "./dialog.js";
import { withUnit } from "./durations.js";
import { entriesOf } from "./lists.js";
import { quoted, spelt, writeClauses } from "./source.js";
import { store } from "./store.js";
import { signalOptions, varies } from "./vocabulary.js";

/**
 * @typedef {import("./actions.js").Action} Action
 * @typedef {import("./source.js").Piece} Piece
 */

/** What stands in brackets after a scenario's name. @param {Piece | undefined} scenario */
export function parametersOf(scenario) {
  return scenario?.pieces[2]?.kind === "group" ? scenario.pieces[2].arguments : [];
}

/** @param {string} name */
function parametersNamed(name) {
  return parametersOf(store.items("scenario").find((scenario) => scenario.name === name));
}

/** @type {Action} */
const CALL = {
  label: "Call a scenario",
  fields: (_, { callee }) => [
    {
      key: "callee",
      label: "Scenario",
      missing: "Choose a scenario.",
      options: asOptions(store.items("scenario").map(({ name }) => name)),
      steers: true,
    },
    ...parametersNamed(callee).map((parameter) => {
      const [name, hasDefault] = [parameter.pieces[0].text, parameter.pieces.some(({ text }) => text === "=")];
      const missing = hasDefault ? undefined : `Enter a value for ${name}.`;
      return { key: `argument ${name}`, label: name, missing, hint: () => parameter.between(2) };
    }),
  ],
  read: (step) => {
    const parameters = parametersNamed(step.name).map(({ pieces }) => pieces[0].text);
    return { ...step.pieces[2]?.bound(parameters), callee: step.name };
  },
  write: (values) => {
    const names = parametersNamed(values.callee).map(({ pieces }) => pieces[0].text);
    const given = names
      .filter((name) => values[`argument ${name}`])
      .map((name) => `${name} = ${values[`argument ${name}`]}`);
    return `call ${quoted(values.callee)}${given.length > 0 ? `(${given.join(", ")})` : ""}`;
  },
};

/** @param {string} keyword @param {string} label @returns {Action} */
function faultSwitch(keyword, label) {
  return {
    label,
    fields: () => {
      const options = asOptions(store.items("fault").map(({ pieces }) => pieces[1].text));
      const missing = options.length > 0 ? "Choose a fault." : "There is no fault yet. Make one under Faults.";
      return [{ key: "fault", label: "Fault", missing, options }];
    },
    read: (step) => ({ fault: step.between(1) }),
    write: ({ fault }) => `${keyword} ${fault}`,
  };
}

/** @param {string} keyword @param {string} label @param {string} hint @returns {Action} */
function modelSwitch(keyword, label, hint) {
  return {
    label,
    fields: (system) => {
      const parts = system?.parts.filter(({ path, kind }) => path && kind === "model") ?? [];
      const options = asOptions(parts.map(({ path }) => spelt(path)));
      return [{ key: "part", label: "Part", missing: "Choose a part.", options, hint: () => hint }];
    },
    read: (step) => ({ part: step.between(1) }),
    write: ({ part }) => `${keyword} ${part}`,
  };
}

/** @type {Action} */
const RECORD = {
  label: "Record a window",
  fields: (system) => [
    {
      key: "signals",
      label: "Signals",
      missing: "Tick a signal.",
      options: signalOptions(system, (term) => varies(term) || term.role === "measurement"),
      many: true,
    },
    {
      key: "window",
      label: "Name",
      missing: "Enter a name.",
      prose: true,
      hint: () => "That of its file in the evidence pack.",
    },
    { key: "length", label: "Length", hint: () => "Optional. It records beside the steps that follow." },
  ],
  read: (step) => {
    const at = step.pieces.findIndex(({ kind, text }) => kind === "keyword" && text === "as");
    const signals = step.stretch(1, at).split(",");
    const length = step.clauses("for").for ?? "";
    return at > 0
      ? { signals: signals.map(({ text }) => text).join("\n"), window: step.pieces[at + 1].value, length }
      : undefined;
  },
  write: ({ signals, window, length }) =>
    `record ${chosen(signals).join(", ")} as ${quoted(window)}${length && ` for ${withUnit(length)}`}`,
};

/** @type {Action} */
const REPLAY = {
  label: "Replay a recording",
  fields: (system) => [
    {
      key: "file",
      label: "Recording",
      missing: "Enter a file.",
      prose: true,
      hint: () => "Its path from the scenario's file.",
    },
    { key: "from", label: "From", narrow: true, hint: () => "Optional, as in 1 s." },
    { key: "to", label: "To", narrow: true },
    {
      key: "inputs",
      label: "Inputs",
      options: signalOptions(system, ({ free }) => free),
      many: true,
      hint: () => "With none ticked, all that it has.",
    },
  ],
  read: (step) => ({
    from: "",
    to: "",
    ...step.clauses("from", "to"),
    file: step.name,
    inputs: entriesOf(step).join("\n"),
  }),
  write: (values) =>
    `replay ${quoted(values.file)}${writeClauses(["from", "to"], values)}${values.inputs && ` { ${chosen(values.inputs).join(", ")} }`}`,
};

/** By keyword. @type {Record<string, Action>} */
export const FAULT_STEPS = {
  enable: faultSwitch("enable", "Enable a fault"),
  disable: faultSwitch("disable", "Disable a fault"),
};

/** By keyword. @type {Record<string, Action>} */
export const NETWORK_STEPS = {
  call: CALL,
  start: modelSwitch("start", "Run a model", "A part that was stopped goes on."),
  stop: modelSwitch("stop", "Stop a model", "It holds its outputs until it runs again."),
  reset: modelSwitch("reset", "Reset a model", "It goes back to its initial state."),
  record: RECORD,
  replay: REPLAY,
};
