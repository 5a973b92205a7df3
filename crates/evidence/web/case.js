// One case, opened.

import { annotationsOf } from "./annotations.js";
import { badge, element, grouped, table } from "./dom.js";
import { faultEventsPart } from "./fault-events.js";
import { Plot } from "./plot.js";
import { sequencePart } from "./sequence.js";
import { parseTrace } from "./trace.js";

/** @typedef {{ csv: string } | { omitted: string } | undefined} CaseTrace */

/** @param {import("./annotations.js").Case} result */
function explanationPart({ explanation }) {
  return explanation && element("pre", "explanation", explanation.join("\n"));
}

/** @param {import("./annotations.js").Case} result @param {CaseTrace} trace */
function plotPart(result, trace) {
  if (!trace) return undefined;
  if ("omitted" in trace) return element("p", "quiet", `No trace was kept: ${trace.omitted}.`);
  const parsed = parseTrace(trace.csv);
  const tick = parsed.time[1] ?? 0;
  return parsed.time.length > 0 ? new Plot(parsed, annotationsOf(result, tick)).root : undefined;
}

/** @param {import("./annotations.js").Case} result */
function stepsPart({ steps }) {
  const hasPhases = steps.some((step) => step.phase);
  const rows = steps.map((step) => {
    const source = element("code", "", step.source);
    source.title = `${step.file}:${step.line}`;
    const values = Object.entries(step.observed ?? {}).map(([name, value]) => element("code", "tag", `${name} = ${value}`));
    const moment = element("span", "number", `${grouped(step.tick ?? 0)} · ${step.time} s`);
    const calls = (step.calls ?? []).map(({ scenario, phase }) => `${scenario}: ${phase}`);
    const phase = hasPhases ? [[step.phase, ...calls].join(" › ")] : [];
    const status = step.status === "done" ? "" : badge(step.status);
    return [status, ...phase, String(step.line), source, moment, element("div", "", ...values)];
  });
  return rows.length > 0 ? table(["Status", ...(hasPhases ? ["Phase"] : []), "Line", "Step", "Tick", "Observed"], rows) : undefined;
}

/** @param {import("./annotations.js").Case} result */
function documentPart(result) {
  const text = element("pre", "", JSON.stringify(result, undefined, 2));
  return element("details", "document", element("summary", "quiet", "The case's JSON"), text);
}

/** In the order of the page. Each gives an element, or nothing. */
const CASE_PARTS = [explanationPart, sequencePart, plotPart, faultEventsPart, stepsPart, documentPart];

/** @param {import("./annotations.js").Case} result @param {CaseTrace} trace */
export function caseDetail(result, trace) {
  return element("div", "detail", ...CASE_PARTS.flatMap((part) => part(result, trace) ?? []));
}
