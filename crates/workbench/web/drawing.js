// Boxes and arrows in SVG.

import { address, element } from "./ui.js";

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Frame
 * @typedef {{ title: string, detail?: string, style?: string, to?: import("./ui.js").Route }} Box
 * @typedef {{ from: number, to: number, label?: string, style?: string }} Arrow Between boxes, by position.
 */

const LETTER = 7.4;
const GAP = { x: 72, y: 22 };
const MARGIN = 6;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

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

/** One that goes back, or to its own box, swings underneath. @param {Frame} a @param {Frame} b */
export function drawArrow(a, b, label = "", style = "") {
  const swing = 30 + Math.min(24, Math.abs(a.x - b.x) / 16);
  const low = Math.max(a.y + a.height, b.y + b.height) + swing;
  const [left, right, middle] = [a.x + a.width, b.x, (a.x + a.width + b.x) / 2];
  const [leaves, enters] = [a.x + a.width * (a === b ? 0.65 : 0.35), b.x + b.width * (a === b ? 0.35 : 0.65)];
  const points =
    right > left
      ? [
          [left, a.y + a.height / 2],
          [middle, a.y + a.height / 2],
          [middle, b.y + b.height / 2],
          [right, b.y + b.height / 2],
        ]
      : [
          [leaves, a.y + a.height],
          [leaves, low],
          [enters, low],
          [enters, b.y + b.height],
        ];
  const [x, y] = [0, 1].map(
    (axis) => (points[0][axis] + 3 * points[1][axis] + 3 * points[2][axis] + points[3][axis]) / 8,
  );
  const curve = shape("path", {
    d: `M${points[0]} C${points.slice(1).join(" ")}`,
    "marker-end": "url(#head)",
    class: style,
  });
  return shape("g", {}, curve, shape("text", { x, y, class: "small label" }, label));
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
    orient: "auto",
  };
  const head = shape("marker", tip, shape("path", { d: "M0,0 L8,4 L0,8 z" }));
  const view = {
    width,
    height,
    viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
    role: "group",
    "aria-label": name,
  };
  return element("div", "drawing", shape("svg", view, head, ...shapes));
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

/** Lays boxes out from left to right. @param {string} name @param {Box[]} boxes @param {Arrow[]} arrows */
export function graph(name, boxes, arrows) {
  const [layer, frames] = [layers(boxes.length, arrows), boxes.map((box) => ({ x: 0, y: 0, ...sizeOf(box) }))];
  const stacks = Array.from({ length: Math.max(0, ...layer) + 1 }, (_, at) =>
    frames.filter((_, box) => layer[box] === at),
  );
  // Every other layer is set higher, so that an arrow which skips one passes beside its box.
  const skips = arrows.some(({ from, to }) => layer[to] - layer[from] > 1);
  const heights = stacks.map((stack) => stack.reduce((sum, frame) => sum + frame.height + GAP.y, 0));
  let x = 0;
  stacks.forEach((stack, at) => {
    const width = Math.max(0, ...stack.map((frame) => frame.width));
    let y = (Math.max(...heights) - heights[at]) / 2 + (skips && at % 2 === 0 ? 48 : 0);
    for (const frame of stack) {
      Object.assign(frame, { x, y, width });
      y += frame.height + GAP.y;
    }
    x += width + GAP.x;
  });
  const top = Math.min(...frames.map((frame) => frame.y));
  for (const frame of frames) frame.y -= top;
  const lines = arrows.map(({ from, to, label, style }) => drawArrow(frames[from], frames[to], label, style));
  const loops = arrows.some(({ from, to }) => layer[to] <= layer[from]);
  return canvas(name, frames, [...lines, ...boxes.map((box, at) => drawBox(box, frames[at]))], loops ? 46 : 0);
}
