// A run's cases, a page at a time.

import { annotationsOf, hasFailed } from "../../evidence/web/annotations.js";
import { caseDetail } from "../../evidence/web/case.js";
import { ask, request } from "./api.js";
import { plotOf } from "./plotting.js";
import {
  action,
  attempt,
  badge,
  code,
  counted,
  element,
  grouped,
  later,
  link,
  reachable,
  section,
  table,
  toolbar,
} from "./ui.js";

/** @typedef {import("./types.js").Case} Case */

const PAGE_SIZE = 25;
/** A longer case is plotted only on request, since it may have to run again. */
const MOST_TICKS_UNASKED = 500_000;

/** @param {Case} result */
function sourceLinks({ scenario, path, steps }) {
  if (path) return [link({ view: "missions", mission: path.mission, path: path.name }, false, "Open the path")];
  const failed = steps.filter(hasFailed).slice(0, 5);
  const links = failed.map(({ line, source }) =>
    link({ view: "scenarios", scenario, line, source }, false, `Open the failed step, line ${line}`),
  );
  return links.length > 0 ? links : [link({ view: "scenarios", scenario }, false, "Open the scenario")];
}

/** @param {Case} result */
function comparisonPart({ comparison }) {
  const rows = Object.entries(comparison?.outputs ?? {}).map(
    ([name, { max_difference, first_beyond_tolerance: first }]) => [
      badge(first ? "failed" : "passed"),
      code(name),
      String(max_difference),
      first ? `tick ${grouped(first.tick)}: ${first.reference} against ${first.actual}` : "",
    ],
  );
  return rows.length > 0 ? [table(["Comparison", "Output", "Largest difference", "First beyond tolerance"], rows)] : [];
}

/** @param {Case} result */
function requirementsPart({ requirements }) {
  const tags = Object.entries(requirements).map(([id, { verdict }]) =>
    element("span", `badge ${verdict}`, `${id}: ${verdict}`),
  );
  return tags.length > 0 ? [toolbar(...tags)] : [];
}

/** @param {string} path @param {Case} result */
function plotPart(path, result) {
  if (result.ticks === 0 || result.verdict === "cancelled") return [];
  const plot = () =>
    later(async () => plotOf(await request("GET", path), (tick) => annotationsOf(result, tick)), "Tracing…");
  if (result.ticks <= MOST_TICKS_UNASKED) return [plot()];
  const place = element("div");
  place.append(action(`Plot ${counted(result.ticks, "tick")}`, () => place.replaceChildren(plot())));
  return [place];
}

/** @param {Case} result */
function profilesNote({ profiles, comparison }) {
  if (!profiles) return "";
  const largest = Object.values(comparison?.outputs ?? {}).reduce(
    (most, output) => Math.max(most, output.max_difference),
    0,
  );
  return `MIL ${profiles.mil.verdict} · SIL ${profiles.sil.verdict} · ${comparison?.obstacle ?? `largest difference ${largest}`} · `;
}

/** @param {number} run @param {{ index: number, case: Case }} numbered */
function caseRow(run, { index, case: result }) {
  const name = element("span", "name", result.name, element("span", "quiet", result.reason ?? ""));
  const facts = element("span", "quiet", profilesNote(result), counted(result.ticks, "tick"));
  const [row, place] = [
    element("details", "case", element("summary", "", badge(result.verdict), name, facts)),
    element("div"),
  ];
  const open = () => {
    const detail = caseDetail(result, undefined);
    detail.prepend(toolbar(...sourceLinks(result)));
    detail.lastChild?.before(
      ...requirementsPart(result),
      ...comparisonPart(result),
      ...plotPart(`history/${run}/cases/${index}/trace`, result),
    );
    reachable(place, detail);
  };
  row.append(place);
  row.addEventListener("toggle", open, { once: true });
  return row;
}

/** @param {number} run @param {import("./types.js").Counts} counts */
export function caseList(run, counts) {
  const present = ["error", "failed", "inconclusive", "passed", "cancelled", "not_run"].filter(
    (each) => counts[each] > 0,
  );
  const all = present.reduce((sum, each) => sum + counts[each], 0);
  // In a long run, what went wrong would be hard to find among the rest.
  let [verdict, skip, turn] = [all > PAGE_SIZE && ["error", "failed"].includes(present[0]) ? present[0] : "", 0, 0];
  const [rows, position] = [element("div", "rows"), element("span", "readout")];
  const page = Object.assign(element("input", "page"), { type: "number", min: 1, ariaLabel: "Page" });
  /** @param {string} wanted @param {number} from */
  const show = async (wanted, from) => {
    const mine = ++turn;
    /** @type {{ total: number, cases: { index: number, case: Case }[] }} */
    const { total, cases } = await ask("GET", `history/${run}/cases?verdict=${wanted}&skip=${from}&limit=${PAGE_SIZE}`);
    if (mine !== turn) return;
    [verdict, skip] = [wanted, from];
    filters.forEach((filter, at) => (filter.ariaPressed = String((present[at - 1] ?? "") === verdict)));
    position.textContent =
      total > 0 ? `${grouped(skip + 1)}–${grouped(skip + cases.length)} of ${grouped(total)}` : "No case";
    Object.assign(page, { value: skip / PAGE_SIZE + 1, max: Math.ceil(total / PAGE_SIZE) });
    [previous.disabled, next.disabled] = [skip === 0, skip + PAGE_SIZE >= total];
    page.hidden = previous.hidden = next.hidden = total <= PAGE_SIZE;
    const made = cases.map((numbered) => caseRow(run, numbered));
    rows.replaceChildren(...made);
    const first =
      made.length === 1 ? made[0] : made[cases.findIndex((each) => ["failed", "error"].includes(each.case.verdict))];
    if (first && mine === 1) first.open = true;
  };
  const filters = ["", ...present].map((each) =>
    action(`${each.replace("_", " ") || "all"} ${grouped(counts[each] ?? all)}`, () => show(each, 0)),
  );
  const [previous, next] = [
    action("Previous", () => show(verdict, skip - PAGE_SIZE)),
    action("Next", () => show(verdict, skip + PAGE_SIZE)),
  ];
  const turnTo = () =>
    show(verdict, (Math.max(1, Math.min(Math.floor(page.valueAsNumber) || 1, Number(page.max))) - 1) * PAGE_SIZE);
  page.addEventListener("change", () => attempt(turnTo));
  const fill = async () => {
    await show(verdict, 0);
    return element("div", "", toolbar(...filters, position, previous, page, next), rows);
  };
  return section("Cases", [], later(fill));
}
