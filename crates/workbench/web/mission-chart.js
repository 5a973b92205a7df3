// A mission's chart: phases from left to right, the nominal path on top, and each event over where it can occur.

import { canvas, drawArrow, drawBox, layers, sizeOf } from "./drawing.js";
import { shape } from "./ui.js";

const [GAP, ROW, EVENT_ROW] = [26, 66, 30];

/** A leg that is left at an event goes no further than the event can occur. @param {import("./types.js").Path} path @param {import("./types.js").Chart} chart */
function flownLegs({ legs, triggers }, { events }) {
  return legs.map((leg, at) => {
    const branch = triggers.find((trigger) => trigger.branches && trigger.leg === at);
    return branch
      ? leg.slice(0, leg.map((phase) => events[branch.event].phases.includes(phase)).lastIndexOf(true) + 1)
      : leg;
  });
}

/** The steps from phase to phase that a path can take. @param {import("./types.js").Path} path @param {import("./types.js").Chart} chart */
function movesOf(path, chart) {
  const [legs, { triggers }, { events }] = [flownLegs(path, chart), path, chart];
  const along = legs.flatMap((leg) => leg.slice(1).map((to, at) => ({ from: leg[at], to, branches: false })));
  const branches = triggers.filter(({ branches, leg }) => branches && legs[leg + 1]?.length > 0);
  const leaving = branches.flatMap(({ event, leg }) => {
    const places = legs[leg].filter((phase) => events[event].phases.includes(phase));
    return places.map((from) => ({ from, to: legs[leg + 1][0], branches: true }));
  });
  return [...along, ...leaving];
}

/**
 * A phase off the nominal path takes the first row that is free as far as its arrows reach.
 * @param {import("./types.js").Chart} chart @param {number[]} layer @param {import("./drawing.js").Arrow[]} moves
 */
function phaseRows({ paths }, layer, moves) {
  const nominal = paths.find((path) => path.class === "Nominal")?.legs[0] ?? [];
  /** @type {{ row: number, first: number, last: number }[]} */
  const taken = [];
  return layer.map((first, phase) => {
    if (nominal.includes(phase)) return 0;
    const last = Math.max(first, ...moves.filter(({ from }) => from === phase).map(({ to }) => layer[to] - 1));
    let row = Math.min(1, nominal.length);
    while (taken.some((other) => other.row === row && other.first <= last && first <= other.last)) row++;
    taken.push({ row, first, last });
    return row;
  });
}

/** @param {import("./types.js").Chart} chart @param {import("./drawing.js").Box[]} boxes @param {import("./drawing.js").Arrow[]} moves */
function phaseFrames(chart, boxes, moves) {
  // Phases that no path reaches yet stand side by side.
  const isFlown = (/** @type {number} */ phase) => moves.some(({ from, to }) => from === phase || to === phase);
  const flown = layers(boxes.length, moves);
  let free = moves.length > 0 ? Math.max(...flown) + 1 : 0;
  const layer = flown.map((at, phase) => (isFlown(phase) ? at : free++));
  const [{ events }, rows] = [chart, phaseRows(chart, layer, moves)];
  // Wide enough for the name of each event that occurs in it alone.
  const sizes = boxes.map(sizeOf).map(({ width, height }, at) => {
    const own = events.filter(({ phases }) => phases.length === 1 && phases[0] === at);
    return { height, width: Math.max(width, ...own.map(({ name }) => sizeOf({ title: name }).width)) };
  });
  const widths = Array.from({ length: boxes.length }, (_, at) =>
    Math.max(0, ...sizes.filter((_, box) => layer[box] === at).map(({ width }) => width)),
  );
  return sizes.map(({ height }, box) => {
    const x = widths.slice(0, layer[box]).reduce((sum, width) => sum + width + GAP, 0);
    return { x, y: events.length * EVENT_ROW + 14 + rows[box] * ROW, width: widths[layer[box]], height };
  });
}

/** @param {import("./types.js").Chart} chart @param {Record<string, string>} route What is selected. */
export function missionChart(chart, route) {
  const to = (/** @type {string} */ kind, /** @type {string} */ name) => ({
    view: "missions",
    mission: chart.name,
    [kind]: name,
  });
  const path = chart.paths.find(({ name }) => name === route.path);
  const moves = [
    ...new Map(
      chart.paths.flatMap((each) => movesOf(each, chart)).map((move) => [`${move.from} ${move.to}`, move]),
    ).values(),
  ];
  const grouped = chart.groups.find(({ name }) => name === route.group)?.phases ?? [];
  const taken = path ? movesOf(path, chart) : [];
  const boxes = chart.phases.map(({ name, ending }, at) => {
    const isLit = name === route.phase || (path ? flownLegs(path, chart) : [grouped]).some((leg) => leg.includes(at));
    return {
      title: name,
      detail: ending.length > 16 ? `${ending.slice(0, 15)}…` : ending || " ",
      style: isLit ? "lit" : "",
      to: to("phase", name),
    };
  });
  const frames = phaseFrames(chart, boxes, moves);
  const arrows = moves.map(({ from, to, branches }) => {
    // It keeps to its row until it is beside its end.
    const lane = { ...frames[from], x: frames[to].x - GAP, width: 0 };
    const isLong = lane.x > frames[from].x + frames[from].width && frames[from].y > frames[to].y;
    const arrow = drawArrow(
      [frames[from], ...(isLong ? [lane] : []), frames[to]],
      "",
      taken.some((move) => move.from === from && move.to === to) ? "lit" : "",
    );
    if (branches) arrow.setAttribute("stroke-dasharray", "4 3");
    return arrow;
  });
  const bars = chart.events.map(({ name, phases }, at) => {
    const isLit = name === route.event || path?.triggers.some(({ event }) => event === at);
    const box = { title: name, style: isLit ? "event lit" : "event", to: to("event", name) };
    const x = Math.min(...phases.map((phase) => frames[phase].x), frames[phases[0]]?.x ?? 0);
    const width = Math.max(sizeOf(box).width, ...phases.map((phase) => frames[phase].x + frames[phase].width - x));
    return { box, frame: { x, y: at * EVENT_ROW, width, height: 24 } };
  });
  const points = chart.phases.flatMap(({ points }, at) => {
    const { x, y, width } = frames[at];
    const count = Math.min(points, Math.floor(width / 7));
    return Array.from({ length: count }, (_, point) =>
      shape("circle", { cx: x + 6 + (point * (width - 6)) / count, cy: y, r: 3 }),
    );
  });
  const shapes = [
    ...arrows,
    ...boxes.map((box, at) => drawBox(box, frames[at])),
    ...bars.map(({ box, frame }) => drawBox(box, frame)),
    ...points,
  ];
  const loops = moves.some(({ from, to }) => frames[to].x <= frames[from].x);
  return canvas(`Chart of ${chart.name}`, [...frames, ...bars.map(({ frame }) => frame)], shapes, loops ? 44 : 0);
}
