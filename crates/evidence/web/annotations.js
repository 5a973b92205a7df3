// What a case's document marks on its plot.

/**
 * @typedef {{ file: string, line: number, source: string, tick?: number, time?: number }} Moment
 * @typedef {Record<string, boolean | number | string>} Values
 * @typedef {{ phase?: string, calls?: { scenario: string, phase: string }[] }} Position
 * @typedef {Moment & { action: string, status: string, observed?: Values, note?: string } & Position} Step
 *
 * @typedef {{ verdict: string, tick?: number, time?: number, arose_time?: number, values?: Values }} Judgement
 *
 * @typedef {object} Case A case's document, as `run --json` has it.
 * @property {string} name
 * @property {string} verdict
 * @property {number} ticks
 * @property {Step[]} steps
 * @property {Record<string, Judgement>} requirements
 * @property {Moment & { message: string }} [fault]
 * @property {{ phases: { name: string, first_tick: number, last_tick: number }[] }} [flight]
 * @property {import("./fault-events.js").FaultEvent[]} [fault_events]
 * @property {string} [reason]
 * @property {string[]} [explanation]
 *
 * @typedef {Partial<import("./plot.js").Annotations>} Added
 */

/** @param {Step} step */
export function hasFailed(step) {
  return !["done", "passed", "skipped"].includes(step.status);
}

/** @param {Case} result @returns {Added} */
function failedSteps({ steps }) {
  const failed = steps.filter(hasFailed);
  return {
    marks: failed.map((step) => ({ time: step.time ?? 0, label: `${step.action} failed, line ${step.line}` })),
    signals: failed.flatMap((step) => Object.keys(step.observed ?? {})),
  };
}

/** @param {Case} result @returns {Added} */
function failedRequirements({ requirements }) {
  const failed = Object.entries(requirements).filter(([, judgement]) => judgement.verdict === "failed");
  const windows = failed.map(([id, { time = 0, arose_time = time }]) => ({ id, from: arose_time, to: time }));
  return {
    marks: windows.map(({ id, to }) => ({ time: to, label: `${id} failed` })),
    bands: windows
      .filter(({ from, to }) => from < to)
      .map(({ id, from, to }) => ({ from, to, label: `${id} arose`, tone: /** @type {const} */ ("failed") })),
    signals: failed.flatMap(([, judgement]) => Object.keys(judgement.values ?? {})),
  };
}

/** @param {Case} result @returns {Added} */
function faultMark({ fault }) {
  return { marks: fault?.time === undefined ? [] : [{ time: fault.time, label: "fault" }] };
}

/** @param {Case} result @returns {Added} */
function observedSignals({ steps }) {
  return { signals: steps.flatMap((step) => Object.keys(step.observed ?? {})) };
}

/** @param {Case} result @param {number} tick @returns {Added} */
function flownPhases({ flight }, tick) {
  const phases = flight?.phases ?? [];
  return { bands: phases.map((it) => ({ from: (it.first_tick - 1) * tick, to: it.last_tick * tick, label: it.name })) };
}

/** @param {Case} result @param {number} tick @returns {Added} */
function injectedFaults({ fault_events = [] }, tick) {
  const tone = /** @type {const} */ ("undecided");
  return {
    bands: fault_events.flatMap(({ name, active }) =>
      active ? [{ from: (active.first_tick - 1) * tick, to: active.last_tick * tick, label: name, tone }] : [],
    ),
    signals: fault_events.flatMap(({ name }) => [`${name}.original`, `${name}.value`]),
  };
}

/** Each adds marks, shaded bands, or signals to show first. */
const ANNOTATORS = [flownPhases, failedSteps, failedRequirements, faultMark, injectedFaults, observedSignals];

/** @param {Case} result @param {number} tick In seconds. @returns {import("./plot.js").Annotations} */
export function annotationsOf(result, tick) {
  const added = ANNOTATORS.map((annotator) => annotator(result, tick));
  return {
    marks: added.flatMap((each) => each.marks ?? []).sort((a, b) => a.time - b.time),
    bands: added.flatMap((each) => each.bands ?? []),
    signals: added.flatMap((each) => each.signals ?? []),
  };
}
