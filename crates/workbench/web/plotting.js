// Plots a trace as it comes from the server.

import { Plot } from "../../evidence/web/plot.js";
import { parseTrace } from "../../evidence/web/trace.js";
import { quiet } from "./ui.js";

/** @typedef {import("../../evidence/web/trace.js").Trace} Trace */

/** A stretch at a time, since a long trace is more text than one string holds. @param {Response} response */
async function readStretches(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  /** @type {Trace[]} */
  const stretches = [];
  let [header, rest] = ["", ""];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    rest += chunk.value;
    if (!header) {
      header = rest.slice(0, rest.indexOf("\n") + 1);
      rest = rest.slice(header.length);
    }
    const end = rest.lastIndexOf("\n") + 1;
    if (end > 0) stretches.push(parseTrace(header + rest.slice(0, end)));
    rest = rest.slice(end);
  }
  return stretches;
}

/** @param {Float64Array[]} stretches */
function joined(stretches) {
  const whole = new Float64Array(stretches.reduce((length, stretch) => length + stretch.length, 0));
  let at = 0;
  for (const stretch of stretches) {
    whole.set(stretch, at);
    at += stretch.length;
  }
  return whole;
}

/** Each stretch has numbered the variants in its own order. @param {Trace["signals"]} stretches */
function joinedSignal(stretches) {
  const labels = [...new Set(stretches.flatMap((stretch) => stretch.labels))];
  const renumbered = stretches.map(({ values, labels: own }) => {
    const numbers = own.map((label) => labels.indexOf(label));
    return own.length > 0 ? values.map((value) => numbers[value]) : values;
  });
  return { ...stretches[0], labels, values: joined(renumbered) };
}

/** @param {Response} response @param {(tick: number) => import("../../evidence/web/plot.js").Annotations} annotate */
export async function plotOf(response, annotate) {
  const stretches = await readStretches(response);
  if (stretches.length === 0) return quiet("The trace is empty.");
  const signals = stretches[0].signals.map((_, column) =>
    joinedSignal(stretches.map((stretch) => stretch.signals[column])),
  );
  const time = joined(stretches.map((stretch) => stretch.time));
  return new Plot({ time, signals }, annotate(time[1] ?? 0)).root;
}
