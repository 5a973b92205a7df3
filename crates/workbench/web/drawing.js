// Boxes and arrows in SVG.

import { address, element, shape } from "./ui.js";

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Frame
 * @typedef {{ title: string, detail?: string, style?: string, to?: import("./ui.js").Route }} Box
 * @typedef {{ from: number, to: number, label?: string, isMutual?: boolean }} Arrow Between boxes, by position.
 */

const LETTER = 7.4;
const GAP = { x: 60, y: 20 };
const MARGIN = 6;

/** @param {Box} box */
export function sizeOf({ title, detail }) {
  return {
    width: Math.max(title.length * LETTER, (detail ?? "").length * LETTER * 0.86, 48) + 24,
    height: detail ? 46 : 28,
  };
}

/** @param {Box} box @param {Frame} frame */
export function drawBox({ title, detail, style = "", to }, { x, y, width, height }) {
  const [middle, centre] = [x + width / 2, y + height / 2];
  const parts = [
    shape("rect", { x, y, width, height, rx: detail ? 6 : 14 }),
    shape("text", { x: middle, y: detail ? centre - 8 : centre }, title),
    ...(detail ? [shape("text", { x: middle, y: centre + 9, class: "small" }, detail)] : []),
  ];
  return to
    ? shape("a", { href: address(to), "data-key": `box ${address(to)}`, class: style }, ...parts)
    : shape("g", { class: style }, ...parts);
}

/** The four points of a curve. One that goes back, or to its own box, swings underneath. @param {Frame} a @param {Frame} b */
function curve(a, b) {
  if (b.x > a.x + a.width) {
    const [left, middle, from, to] = [a.x + a.width, (a.x + a.width + b.x) / 2, a.y + a.height / 2, b.y + b.height / 2];
    return [
      [left, from],
      [middle, from],
      [middle, to],
      [b.x, to],
    ];
  }
  const low = Math.max(a.y + a.height, b.y + b.height) + 22 + Math.min(32, Math.abs(a.x - b.x) / 10);
  const [leaves, enters] = [a.x + a.width * (a === b ? 0.65 : 0.35), b.x + b.width * (a === b ? 0.35 : 0.65)];
  return [
    [leaves, a.y + a.height],
    [leaves, low],
    [enters, low],
    [enters, b.y + b.height],
  ];
}

/** @param {Frame[]} stops From its box, by way of any lanes, to another. */
export function drawArrow(stops, label = "", style = "", isMutual = false) {
  const curves = stops.slice(1).map((stop, at) => curve(stops[at], stop));
  const d = curves.map(([start, ...rest], at) => `${at === 0 ? "M" : "L"}${start} C${rest.join(" ")}`).join(" ");
  const [x, y] = [0, 1].map(
    (axis) => curves[0].reduce((sum, point, at) => sum + point[axis] * [1, 3, 3, 1][at], 0) / 8,
  );
  const line = shape("path", {
    d,
    "marker-start": isMutual ? "url(#head)" : "none",
    "marker-end": "url(#head)",
    class: style,
  });
  return shape("g", {}, line, shape("text", { x, y, class: "small label" }, label));
}

/** @param {string} name @param {Frame[]} frames All that must fit. @param {Node[]} shapes */
export function canvas(name, frames, shapes, below = 0) {
  const width = Math.max(0, ...frames.map((frame) => frame.x + frame.width)) + 2 * MARGIN;
  const height = Math.max(0, ...frames.map((frame) => frame.y + frame.height)) + 2 * MARGIN + below;
  const tip = {
    id: "head",
    viewBox: "0 0 8 8",
    refX: 8,
    refY: 4,
    markerWidth: 8,
    markerHeight: 8,
    markerUnits: "userSpaceOnUse",
    orient: "auto-start-reverse",
  };
  const head = shape("marker", tip, shape("path", { d: "M0,0 L8,4 L0,8 z" }));
  const view = {
    width,
    height,
    viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
    role: "group",
    "aria-label": name,
  };
  const drawn = shape("svg", view, head, ...shapes);
  // It shrinks to fit while it stays legible, and scrolls beyond that.
  drawn.style.minWidth = `${0.66 * width}px`;
  return element("div", "drawing", drawn);
}

/** Each box stands right of those that lead to it, but for the arrows that close a loop. @param {number} count @param {Arrow[]} arrows */
export function layers(count, arrows) {
  /** @type {number[][]} */
  const next = Array.from({ length: count }, () => []);
  for (const { from, to } of arrows) next[from].push(to);
  /** @type {number[]} */
  const order = [];
  const seen = new Set();
  const visit = (/** @type {number} */ box) => {
    if (seen.has(box)) return;
    seen.add(box);
    next[box].forEach(visit);
    order.unshift(box);
  };
  next.forEach((_, box) => visit(box));
  const [layer, placed] = [next.map(() => 0), new Set()];
  for (const box of order) {
    placed.add(box);
    for (const to of next[box]) if (!placed.has(to)) layer[to] = Math.max(layer[to], layer[box] + 1);
  }
  return layer;
}

/**
 * Stacks the frames of each layer, each near the middle of those that lead to it.
 * @param {Frame[]} frames @param {number[]} layer @param {number[][]} sources
 */
function stack(frames, layer, sources) {
  const middle = (/** @type {number} */ at) => frames[at].y + frames[at].height / 2;
  const pull = (/** @type {number} */ at) =>
    sources[at].reduce((sum, from) => sum + middle(from), 0) / (sources[at].length || 1);
  let x = 0;
  for (let level = 0; layer.includes(level); level++) {
    const members = layer.flatMap((each, at) => (each === level ? [at] : [])).sort((a, b) => pull(a) - pull(b));
    const width = Math.max(...members.map((at) => frames[at].width));
    let y = -members.reduce((sum, at) => sum + frames[at].height + GAP.y, 0) / 2;
    for (const at of members) {
      Object.assign(frames[at], { x, y, width });
      y += frames[at].height + GAP.y;
    }
    x += width + GAP.x;
  }
  const top = frames.reduce((least, frame) => Math.min(least, frame.y), 0);
  for (const frame of frames) frame.y -= top;
}

/** Lays boxes out from left to right. @param {string} name @param {Box[]} boxes @param {Arrow[]} arrows */
export function graph(name, boxes, arrows) {
  const [layer, frames] = [layers(boxes.length, arrows), boxes.map((box) => ({ x: 0, y: 0, ...sizeOf(box) }))];
  /** @type {number[][]} */
  const sources = boxes.map(() => []);
  // An arrow gets a lane in each layer that it crosses, so that it passes through no box.
  const routes = arrows.map(({ from, to }) => {
    const stops = [from];
    for (let level = layer[from] + 1; level < layer[to]; level++) {
      sources.push(stops.slice(-1));
      layer.push(level);
      stops.push(frames.push({ x: 0, y: 0, width: 0, height: 0 }) - 1);
    }
    if (layer[to] > layer[from]) sources[to].push(...stops.slice(-1));
    return stops.slice(1);
  });
  stack(frames, layer, sources);
  const lines = arrows.map(({ from, to, label, isMutual }, at) =>
    drawArrow(
      [from, ...routes[at], to].map((stop) => frames[stop]),
      label,
      "",
      isMutual,
    ),
  );
  const loops = arrows.some(({ from, to }) => layer[to] <= layer[from]);
  return canvas(name, frames, [...lines, ...boxes.map((box, at) => drawBox(box, frames[at]))], loops ? 46 : 0);
}
