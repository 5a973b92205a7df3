// What a case's document marks on its plot.

/**
 * @typedef {{ file: string, line: number, source: string, tick?: number, time?: number }} Moment
 * @typedef {Record<string, boolean | number | string>} Values
 * @typedef {Moment & { action: string, status: string, observed?: Values }} Step
 *
 * @typedef {object} Case A case's document, as `run --json` has it.
 * @property {string} name
 * @property {string} verdict
 * @property {number} ticks
 * @property {Step[]} steps
 * @property {Moment & { message: string }} [fault]
 * @property {string} [reason]
 * @property {string[]} [explanation]
 *
 * @typedef {Partial<import("./plot.js").Annotations>} Added
 */

/** @param {Step} step */
export function hasFailed(step) {
  return step.status !== "done" && step.status !== "passed";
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
function faultMark({ fault }) {
  return { marks: fault?.time === undefined ? [] : [{ time: fault.time, label: "fault" }] };
}

/** @param {Case} result @returns {Added} */
function observedSignals({ steps }) {
  return { signals: steps.flatMap((step) => Object.keys(step.observed ?? {})) };
}

/** Each adds marks, shaded bands, or signals to show first. */
const ANNOTATORS = [failedSteps, faultMark, observedSignals];

/** @param {Case} result @returns {import("./plot.js").Annotations} */
export function annotationsOf(result) {
  const added = ANNOTATORS.map((annotator) => annotator(result));
  return {
    marks: added.flatMap((each) => each.marks ?? []).sort((a, b) => a.time - b.time),
    bands: added.flatMap((each) => each.bands ?? []),
    signals: added.flatMap((each) => each.signals ?? []),
  };
}
