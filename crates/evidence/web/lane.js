// Draws one signal, or the time axis, on a canvas.

import { brief, roundNumbers, rowAt, thin } from "./scale.js";

/**
 * @typedef {{ time: number, label: string }} Mark A moment, such as a failure.
 * @typedef {{ from: number, to: number, label: string, tone?: "failed" | "undecided" }} Band A shaded span of time.
 *
 * @typedef {object} Scene
 * @property {Float64Array} time
 * @property {import("./scale.js").Range} view
 * @property {Mark[]} marks
 * @property {Band[]} bands
 */

/** The room left of a lane for its scale, and right of it for a mark at the very end. */
export const MARGIN = { left: 76, right: 16 };

/** Clears a canvas to its size on the page. @param {HTMLCanvasElement} canvas @param {Scene} scene */
function surface(canvas, { view }) {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  const span = width - MARGIN.left - MARGIN.right;
  /** @param {number} time */
  const x = (time) => MARGIN.left + ((time - view.from) / (view.to - view.from)) * span;
  /** @param {string} name */
  const ink = (name) => (pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--${name}`));
  return { pen, width, height, span, x, ink, times: roundNumbers(view, Math.max(2, span / 90)) };
}

/** @param {ReturnType<typeof surface>} on @param {Scene} scene */
function annotate({ pen, width, height, x, ink }, { bands, marks }) {
  pen.beginPath();
  pen.rect(MARGIN.left - 1, 0, width - MARGIN.left - MARGIN.right + 4, height);
  pen.clip();
  bands.forEach((band, index) => {
    ink(band.tone ?? "line");
    pen.globalAlpha = band.tone || index % 2 ? 0.13 : 0.05;
    pen.fillRect(x(band.from), 0, Math.max(1, x(band.to) - x(band.from)), height);
  });
  pen.globalAlpha = 1;
  ink("failed");
  for (const mark of marks) pen.fillRect(Math.round(x(mark.time)) - 0.5, 0, 1.5, height);
}

/**
 * A named bar for each stretch in one state. A stretch of one tick still takes a pixel.
 * @param {ReturnType<typeof surface>} on @param {import("./trace.js").Signal} signal @param {number[]} rows @param {Scene} scene
 */
function drawStates({ pen, width, height, x, ink }, { values, labels }, rows, { time }) {
  const starts = rows.filter((row, index) => index === 0 || values[row] !== values[rows[index - 1]]);
  const edges = [...starts, rows[rows.length - 1]].map((row) => Math.min(Math.max(x(time[row]), MARGIN.left), width - MARGIN.right));
  pen.textAlign = "left";
  starts.forEach((row, index) => {
    const [left, room, label] = [edges[index], edges[index + 1] - edges[index], labels[values[row]] ?? ""];
    // Never red, which is for failures.
    pen.fillStyle = `hsl(${170 + ((45 + 74 * values[row]) % 120)} 55% 55% / ${values[row] % 2 ? 0.3 : 0.16})`;
    pen.fillRect(left, 4, room, height - 8);
    ink("line");
    if (index > 0) pen.fillRect(left, 4, 1, height - 8);
    ink("text");
    if (room > 24 && pen.measureText(label).width < room - 8) pen.fillText(label, left + 5, height / 2);
  });
}

/** @param {HTMLCanvasElement} canvas @param {import("./trace.js").Signal} signal @param {Scene} scene */
export function drawLane(canvas, signal, scene) {
  const { values, labels } = signal;
  const on = surface(canvas, scene);
  const { pen, height, span, x, ink } = on;
  const { time, view } = scene;
  const last = Math.min(rowAt(time, view.to) + 1, time.length - 1);
  const rows = thin(values, rowAt(time, view.from), last, Math.max(1, span)).filter((row) => isFinite(values[row]));
  if (labels.length > 0) {
    annotate(on, scene);
    return drawStates(on, signal, rows, scene);
  }
  const seen = rows.map((row) => values[row]);
  const [low, high] = [Math.min(...seen), Math.max(...seen)];
  /** @param {number} value */
  const y = (value) => (low === high ? height / 2 : height - 10 - ((value - low) / (high - low)) * (height - 20));
  ink("rule");
  for (const at of on.times) pen.fillRect(Math.round(x(at)), 0, 1, height);
  pen.textAlign = "right";
  for (const level of new Set(seen.length > 0 ? [low, high] : [])) {
    ink("rule");
    pen.fillRect(MARGIN.left, Math.round(y(level)), span, 1);
    ink("quiet");
    pen.fillText(brief(level, 5), MARGIN.left - 8, y(level), MARGIN.left - 10);
  }
  annotate(on, scene);
  ink("line");
  pen.lineWidth = 1.5;
  pen.beginPath();
  // A value holds until the next tick.
  rows.forEach((row, index) => {
    pen.lineTo(x(time[row]), y(values[rows[Math.max(0, index - 1)]]));
    pen.lineTo(x(time[row]), y(values[row]));
  });
  pen.stroke();
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene */
export function drawAxis(canvas, scene) {
  const { pen, width, x, ink, times } = surface(canvas, scene);
  ink("quiet");
  for (const at of times) {
    pen.textAlign = x(at) > width - 40 ? "right" : "center";
    pen.fillText(`${brief(at, 10)} s`, x(at), 10);
  }
  let free = 0;
  const moments = scene.marks.map(({ time, label }) => ({ from: time, to: time, label, tone: "failed" }));
  const labelled = [...moments, ...scene.bands].filter(({ from, to }) => to >= scene.view.from && from <= scene.view.to);
  pen.textAlign = "left";
  for (const { from, label, tone } of labelled.sort((a, b) => a.from - b.from)) {
    const length = pen.measureText(label).width;
    const left = Math.min(Math.max(x(from), MARGIN.left), width - length - MARGIN.right);
    if (left < free) continue;
    ink(tone ?? "quiet");
    pen.fillText(label, left, 27);
    free = left + length + 10;
  }
}
