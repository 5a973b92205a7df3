// A timed conformance test as a sequence chart, with how far the run got along it.

import { element, shape } from "./dom.js";

const MESSAGE = /^(.+?) -> (.+?): (.+?)(?: \{(.*)\})?$/;
const [COLUMN, ROW, TOP, SIDE] = [220, 44, 56, 110];

/**
 * What became of each message that the test began, and last of the wait that ends it. A note begins each.
 * @param {import("./annotations.js").Case["steps"]} steps
 */
function progress(steps) {
  /** @type {{ status: string, time: number }[]} */
  const begun = [];
  for (const { action, status, time } of steps) {
    if (action === "note") begun.push({ status: "passed", time: 0 });
    const latest = begun.at(-1);
    if (!latest || latest.status === "failed") continue;
    latest.time = time ?? 0;
    if (status === "failed") latest.status = "failed";
    if (status === "unmet") latest.status = "inconclusive";
  }
  return begun;
}

/** The test's first step lists its messages in a note that begins with `msc`. @param {import("./annotations.js").Case} result */
export function sequencePart({ steps, verdict }) {
  const [title, ...lines] = steps[0]?.note?.split("\n") ?? [];
  const messages = lines.map((line) => MESSAGE.exec(line)).filter((match) => match !== null);
  if (!title?.startsWith("msc ") || messages.length === 0) return undefined;
  const instances = [...new Set(messages.flatMap(([, from, to]) => [from ?? "", to ?? ""]))];
  const across = (/** @type {string | undefined} */ name) => SIDE + COLUMN * instances.indexOf(name ?? "");
  const [width, height] = [2 * SIDE + COLUMN * (instances.length - 1), TOP + ROW * (messages.length + 1)];
  const chart = shape("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": title });
  for (const name of instances) {
    chart.append(shape("text", { x: across(name), y: 16, class: "instance" }, name));
    chart.append(shape("line", { x1: across(name), x2: across(name), y1: 24, y2: height, class: "lifeline" }));
  }
  const reached = progress(steps.slice(1));
  const latest = reached.at(-1);
  if (latest && verdict === "error") latest.status = "failed";
  [...messages, undefined].forEach((message, index) => {
    const [outcome, y] = [reached[index], TOP + ROW * index];
    const row = shape("g", { class: `message ${outcome?.status ?? "not_run"}` });
    if (outcome) row.append(shape("text", { x: 4, y: y + 4, class: "moment" }, `${outcome.time} s`));
    if (message) {
      const [from, to] = [across(message[1]), across(message[2])];
      const back = to - 9 * Math.sign(to - from);
      row.append(shape("path", { d: `M${from} ${y}H${to}L${back} ${y - 4}V${y + 4}L${to} ${y}` }));
      row.append(shape("text", { x: (from + to) / 2, y: y - 6 }, message[3]));
      row.append(shape("text", { x: (from + to) / 2, y: y + 14, class: "constraint" }, message[4] ?? ""));
    } else {
      row.append(shape("text", { x: width / 2, y: y + 4 }, "whatever follows"));
    }
    chart.append(row);
  });
  return element("figure", "sequence", element("figcaption", "quiet", title), chart);
}
