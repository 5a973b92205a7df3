// A zoomable plot of a trace: a lane for each signal, over one time axis.

import { button, element } from "./dom.js";
import { MARGIN, drawAxis, drawLane } from "./lane.js";
import { brief, confine, rowAt } from "./scale.js";

/**
 * @typedef {object} Annotations
 * @property {import("./lane.js").Mark[]} marks The plot opens at the first.
 * @property {import("./lane.js").Band[]} bands
 * @property {string[]} signals These are shown first.
 */

const FIRST_LANES = 5;
/** How many ticks show before and after the first mark. */
const AROUND_MARK = { before: 300, after: 100 };
const PLOT_KEYS =
  "Drag, + or − zooms, and 0 shows all. Shift-drag or Shift ← → pans. ← → move the cursor, and [ ] to a change. " +
  "A click or Enter sets a second cursor to measure from, and Escape removes it.";

export class Plot {
  /**
   * The rows of a `sampled` trace are a recording's, and no ticks.
   * @param {import("./trace.js").Trace} trace @param {Annotations} annotations
   */
  constructor(trace, { marks, bands, signals }, sampled = false) {
    const { time } = trace;
    this.trace = trace;
    this.sampled = sampled;
    const leastGap = () => time.reduce((least, at, row) => Math.min(least, at - time[row - 1] || least), 1);
    this.tick = sampled || time.length < 2 ? leastGap() : time[1] - time[0];
    // A fault happens in the tick after the last row.
    this.whole = { from: time[0], to: Math.max(time[time.length - 1], this.tick, ...marks.map((mark) => mark.time)) };
    const at = marks[0]?.time;
    const around = { from: at - AROUND_MARK.before * this.tick, to: at + AROUND_MARK.after * this.tick };
    this.home = marks.length > 0 ? confine(around, this.whole) : this.whole;
    this.scene = { time, view: this.home, marks, bands };
    this.cursor = at ?? this.whole.to;
    /** The row of the second cursor. @type {number | undefined} */
    this.pinned = undefined;
    /** @type {Map<import("./trace.js").Signal, { canvas: HTMLCanvasElement, value: HTMLElement }>} */
    this.lanes = new Map();
    this.axis = element("canvas", "axis");
    this.hairline = element("div", "hairline");
    this.pinline = element("div", "hairline pinned");
    this.selection = element("div", "selection");
    this.readout = element("span", "readout");
    this.area = element("div", "lanes", this.axis, this.hairline, this.pinline, this.selection);
    Object.assign(this.area, { tabIndex: 0, role: "group", ariaLabel: `Plot. ${PLOT_KEYS}` });
    this.root = element("figure", "plot", this.toolbar(), this.area, element("p", "quiet keys", PLOT_KEYS));
    const named = signals.flatMap((name) => trace.signals.filter((signal) => signal.name === name));
    [...new Set([...named, ...trace.signals])].slice(0, FIRST_LANES).forEach((signal) => this.add(signal));
    this.listen();
  }

  toolbar() {
    const { signals } = this.trace;
    const picker = element("select", "", new Option("Add a signal…"));
    picker.ariaLabel = "Add a signal";
    for (const signal of signals) picker.append(element("option", "", signal.name));
    picker.addEventListener("change", () => {
      this.add(signals[picker.selectedIndex - 1]);
      picker.selectedIndex = 0;
      this.draw();
    });
    const controls = [
      ...(this.scene.marks.length > 0 ? [button("Failure", () => this.show(this.home))] : []),
      button("Whole case", () => this.show(this.whole)),
      button("Zoom in", () => this.zoom(0.5)),
      button("Zoom out", () => this.zoom(2)),
    ];
    return element("figcaption", "toolbar", ...controls, picker, this.readout);
  }

  /** @param {import("./trace.js").Signal} signal */
  add(signal) {
    if (this.lanes.has(signal)) return;
    const [canvas, value] = [element("canvas"), element("b")];
    const remove = button("×", () => {
      this.lanes.delete(signal);
      lane.remove();
    });
    remove.ariaLabel = `Remove ${signal.name}`;
    const title = element("div", "title", element("code", "", signal.name), value, element("span", "quiet", signal.unit), remove);
    const lane = element("div", signal.labels.length > 0 ? "lane states" : "lane", title, canvas);
    this.axis.before(lane);
    this.lanes.set(signal, { canvas, value });
  }

  listen() {
    const { area, selection } = this;
    /** @type {number | undefined} */
    let anchor;
    area.addEventListener("pointerdown", (event) => {
      if (!(event.target instanceof HTMLCanvasElement) || event.button !== 0) return;
      anchor = this.timeAt(event);
      area.setPointerCapture(event.pointerId);
    });
    area.addEventListener("pointermove", (event) => {
      const [at, { from, to }] = [this.timeAt(event), this.scene.view];
      if (anchor !== undefined && event.shiftKey) return this.show({ from: from + anchor - at, to: to + anchor - at });
      const [left, right] = [this.xOf(Math.min(at, anchor ?? at)), this.xOf(Math.max(at, anchor ?? at))];
      Object.assign(selection.style, { left: `${left}px`, width: `${right - left}px` });
      this.point(at);
    });
    area.addEventListener("pointerup", (event) => {
      const at = this.timeAt(event);
      if (anchor !== undefined && !event.shiftKey && Math.abs(this.xOf(at) - this.xOf(anchor)) > 4) {
        this.show({ from: Math.min(at, anchor), to: Math.max(at, anchor) });
      } else if (anchor !== undefined && !event.shiftKey) this.pin(this.pinned === undefined);
      anchor = undefined;
      selection.style.width = "0";
    });
    area.addEventListener("keydown", (event) => this.press(event));
    area.addEventListener("dblclick", () => this.show(this.whole));
    area.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.timeAt(event));
    });
    new ResizeObserver(() => this.draw()).observe(area);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { from, to } = this.scene.view;
    const pan = (/** @type {number} */ by) => this.show({ from: from + by, to: to + by });
    const go = (/** @type {number} */ way) =>
      event.shiftKey ? pan((way * (to - from)) / 4) : this.nudge(way, (to - from) / 200);
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => go(-1),
      ArrowRight: () => go(1),
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      0: () => this.show(this.whole),
      Home: () => this.reveal(this.whole.from),
      End: () => this.reveal(this.whole.to),
      "[": () => this.seekChange(-1),
      "]": () => this.seekChange(1),
      Enter: () => this.pin(true),
      Escape: () => this.pin(false),
    };
    // Some keyboards need AltGr for brackets, and report it as Ctrl and Alt.
    if (event.target !== this.area || !keys[event.key] || event.metaKey || event.ctrlKey !== event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  }

  /** Moves the cursor by a time, and by at least a row. @param {number} way @param {number} by */
  nudge(way, by) {
    const { time } = this.trace;
    const start = this.inView(this.cursor) ? this.cursor : this.middle();
    const neighbour = time[rowAt(time, start) + way] ?? start;
    this.reveal(way > 0 ? Math.max(neighbour, start + by) : Math.min(neighbour, start - by));
  }

  /** Goes to the nearest row in which a signal that is shown takes another value. @param {number} way */
  seekChange(way) {
    const { time } = this.trace;
    const [start, columns] = [rowAt(time, this.cursor), [...this.lanes.keys()].map(({ values }) => values)];
    let nearest = way > 0 ? time.length - 1 : 0;
    for (const values of columns) {
      for (let row = start + way; (nearest - row) * way > 0; row += way) {
        if (!Object.is(values[row], values[row - 1])) nearest = row;
      }
    }
    this.reveal(time[nearest]);
  }

  /** Moves the cursor, and the view with it if need be. @param {number} time */
  reveal(time) {
    this.point(time);
    const half = (this.scene.view.to - this.scene.view.from) / 2;
    if (!this.inView(this.cursor)) this.show({ from: this.cursor - half, to: this.cursor + half });
  }

  /** @param {boolean} isSet */
  pin(isSet) {
    this.pinned = isSet ? rowAt(this.trace.time, this.cursor) : undefined;
    this.point(this.cursor);
  }

  middle() {
    return (this.scene.view.from + this.scene.view.to) / 2;
  }

  /** Seconds for each pixel. */
  pace() {
    return (this.scene.view.to - this.scene.view.from) / (this.area.clientWidth - MARGIN.left - MARGIN.right);
  }

  /** @param {MouseEvent} event */
  timeAt(event) {
    return this.scene.view.from + (event.clientX - this.area.getBoundingClientRect().left - MARGIN.left) * this.pace();
  }

  /** @param {number} time */
  xOf(time) {
    return MARGIN.left + (time - this.scene.view.from) / this.pace();
  }

  /** @param {number} time */
  inView(time) {
    return time >= this.scene.view.from && time <= this.scene.view.to;
  }

  /** @param {number} factor */
  zoom(factor, about = this.inView(this.cursor) ? this.cursor : this.middle()) {
    const { from, to } = this.scene.view;
    this.show({ from: about - (about - from) * factor, to: about + (to - about) * factor });
  }

  /** @param {import("./scale.js").Range} range */
  show({ from, to }) {
    this.scene.view = confine({ from, to: Math.max(to, from + 2 * this.tick) }, this.whole);
    this.draw();
  }

  /** Shows the values at the tick nearest to a time. @param {number} time */
  point(time) {
    const row = rowAt(this.trace.time, time + this.tick / 2);
    this.cursor = this.trace.time[row];
    const [{ pinned }, moment] = [this, `${this.sampled ? "" : `tick ${row} · `}${brief(this.cursor, 12)} s`];
    /** @param {Float64Array} values */
    const change = (values) => (pinned === undefined ? "" : ` (Δ ${brief(values[row] - values[pinned], 9)})`);
    this.readout.textContent = moment + change(this.trace.time);
    this.place(this.hairline, this.cursor);
    this.place(this.pinline, pinned === undefined ? NaN : this.trace.time[pinned]);
    for (const [{ values, labels }, { value }] of this.lanes)
      value.textContent = labels[values[row]] ?? values[row] + change(values);
  }

  /** @param {HTMLElement} line @param {number} time */
  place(line, time) {
    line.hidden = !this.inView(time);
    line.style.left = `${this.xOf(time)}px`;
  }

  draw() {
    if (this.area.clientWidth === 0) return;
    for (const [signal, { canvas }] of this.lanes) drawLane(canvas, signal, this.scene);
    drawAxis(this.axis, this.scene);
    Object.assign(this.root.dataset, this.scene.view);
    this.point(this.cursor);
  }
}
