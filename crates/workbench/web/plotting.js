// Plots a trace as it comes from the server: packed, or as the CSV that history kept.

import { Plot } from "../../evidence/web/plot.js";
import { parseTrace } from "../../evidence/web/trace.js";
import { quiet } from "./ui.js";

/** @typedef {import("../../evidence/web/trace.js").Trace} Trace */

/** Where each block's first row and each of its columns are. @param {Float64Array} numbers @param {number} columns */
function packedBlocks(numbers, columns) {
  const blocks = [];
  for (let [at, first] = [0, 0]; at < numbers.length;) {
    const rows = numbers[at++];
    const starts = [];
    for (let column = 0; column < columns; column++) {
      starts.push(at);
      at += 1 + (2 * numbers[at] || rows);
    }
    blocks.push({ first, rows, starts });
    first += rows;
  }
  return blocks;
}

/** @param {Float64Array} numbers @param {number} start @param {Float64Array} values A block's part of a column. */
function unpackColumn(numbers, start, values) {
  const runs = numbers[start];
  if (runs === 0) values.set(numbers.subarray(start + 1, start + 1 + values.length));
  for (let [at, row] = [start + 1, 0]; at < start + 1 + 2 * runs; at += 2) {
    // Memory that is never written costs nothing.
    if (numbers[at + 1] !== 0) values.fill(numbers[at + 1], row, row + numbers[at]);
    row += numbers[at];
  }
}

/** A signal is unpacked only once it is shown. @param {ArrayBuffer} packed @returns {Trace} */
function unpack(packed) {
  const end = new Uint8Array(packed).indexOf("\n".charCodeAt(0)) + 1;
  /** @type {{ tick_ns: number, signals: { name: string, unit: string, labels: string[] }[] }} */
  const { tick_ns, signals } = JSON.parse(new TextDecoder().decode(new Uint8Array(packed, 0, end)));
  const numbers = new Float64Array(packed, end);
  const blocks = packedBlocks(numbers, signals.length);
  const time = new Float64Array(blocks.reduce((sum, { rows }) => sum + rows, 0));
  for (let row = 0; row < time.length; row++) time[row] = (row * tick_ns) / 1e9;
  const valuesOf = (/** @type {number} */ column) => {
    const values = new Float64Array(time.length);
    for (const { first, rows, starts } of blocks)
      unpackColumn(numbers, starts[column], values.subarray(first, first + rows));
    return values;
  };
  /** @type {Float64Array[]} */
  const unpacked = [];
  return {
    time,
    signals: signals.map((heading, column) => ({
      ...heading,
      get values() {
        return (unpacked[column] ??= valuesOf(column));
      },
    })),
  };
}

/** @param {Response} response @param {(trace: Trace) => import("../../evidence/web/plot.js").Annotations} annotate */
export async function plotOf(response, annotate) {
  const isText = response.headers.get("Content-Type")?.startsWith("text/csv");
  const trace = isText ? parseTrace(await response.text()) : unpack(await response.arrayBuffer());
  return trace.time.length > 0 ? new Plot(trace, annotate(trace)).root : quiet("The trace is empty.");
}
