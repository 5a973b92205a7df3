// What became of each obligation: while the search goes on, and in its report.

import { ask } from "./api.js";
import { store } from "./store.js";
import {
  badge,
  code,
  counted,
  element,
  grouped,
  problems,
  quiet,
  reachable,
  scenarioLink,
  section,
  table,
  tally,
} from "./ui.js";

/**
 * @typedef {import("./types.js").Place & { status: string, tests?: string[], proof?: string, remark?: string }} Finding
 * @typedef {{ activity: string, obligations: (Finding & { id: string })[] }} Interim
 * @typedef {object} Generated
 * @property {string} verdict
 * @property {import("./types.js").Counts} [counts] Absent if it was refused.
 * @property {Record<string, Finding>} obligations
 * @property {Record<string, Finding>} requirements
 * @property {Finding[]} faults
 * @property {unknown[]} tests
 * @property {import("./types.js").Diagnostic[]} diagnostics
 */

const MOST_ROWS = 500;
const PAUSE_MS = 250;
/** Any other status ranks 1. @type {Record<string, number>} */
const RANKS = { violated: 0, faults: 0, covered: 2, proved: 2 };
/** @type {Record<string, string>} */
const ACTIVITIES = {
  measuring: "Running the existing cases, to see what they cover.",
  searching: "Searching. What is reached counts as covered once its test has been replayed.",
  replaying: "Replaying the new tests.",
};

/** @param {number} count */
function cutNote(count) {
  return count > MOST_ROWS ? [quiet(`The first ${MOST_ROWS} of ${grouped(count)} are listed.`)] : [];
}

/** What still needs a person comes first. @param {string} title @param {[string, Finding][]} findings */
function findingsPart(title, findings) {
  const scenarios = new Map(store.compiled.scenarios.map((scenario) => [scenario.name, scenario]));
  const rank = (/** @type {[string, Finding]} */ [, { status }]) => RANKS[status] ?? 1;
  const rows = [...findings]
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_ROWS)
    .map(([id, { status, source, tests, proof, remark }]) => {
      const reason = element("div", "", proof ?? remark ?? "");
      const test = tests ? scenarioLink(scenarios.get(tests[0]) ?? { name: tests[0] }) : "";
      return [badge(status), id, code(source.trim()), element("div", "", test, reason)];
    });
  const listed = table(["Status", "Name", "Source", "Evidence"], rows);
  return rows.length > 0 ? [section(title, [], listed, ...cutNote(findings.length))] : [];
}

/** @param {Generated} generated */
function report({ verdict, counts, obligations, requirements, faults, tests, diagnostics }) {
  const remarks = diagnostics.length > 0 ? [element("div", "notice warning", problems(diagnostics))] : [];
  if (!counts) return remarks;
  const possible = faults.filter(({ status }) => status !== "unreachable");
  const violated = Object.values(requirements).filter(({ status }) => status === "violated").length;
  const found = faults.filter(({ status }) => status === "faults").length;
  const wrong = [
    ...(violated > 0 ? [` ${counted(violated, "requirement")} violated.`] : []),
    ...(found > 0 ? [` ${counted(found, "fault")} found.`] : []),
  ];
  const sought = findingsPart("Obligations", Object.entries(obligations));
  const checked = [
    ...findingsPart("Requirements", Object.entries(requirements)),
    ...findingsPart(
      "Possible faults",
      possible.map((fault) => [`${fault.file}:${fault.line}`, fault]),
    ),
  ];
  return [
    element("p", "outcome", badge(verdict), element("b", "", ...wrong), ` ${counted(tests.length, "new test")}.`),
    tally(["covered", "unreachable", "unknown"].map((status) => [status, counts[status]])),
    ...remarks,
    ...(wrong.length > 0 ? [...checked, ...sought] : [...sought, ...checked]),
  ];
}

/** Its rows keep their order and change in place, so that they can be read and scrolled meanwhile. */
class Watch {
  sums = element("div");
  activity = Object.assign(element("p", "outcome quiet"), { role: "status" });
  list = element("div");
  root = element("div", "", this.sums, this.activity, this.list);
  /** @type {HTMLElement[]} */
  cells = [];

  /** @param {Interim} interim */
  show({ activity, obligations }) {
    const count = (/** @type {string} */ wanted) => obligations.filter(({ status }) => status === wanted).length;
    this.sums.replaceChildren(tally(["reached", "unreachable", "open"].map((status) => [status, count(status)])));
    if (this.activity.textContent !== ACTIVITIES[activity]) this.activity.textContent = ACTIVITIES[activity];
    const shown = obligations.slice(0, MOST_ROWS);
    if (shown.length !== this.cells.length) {
      this.cells = shown.map(() => element("span"));
      const rows = shown.map(({ id, source }, at) => [this.cells[at], id, code(source.trim())]);
      const listed = table(["Status", "Name", "Source"], rows);
      reachable(this.list, section("Obligations", [], listed, ...cutNote(obligations.length)));
    }
    shown.forEach(({ status }, at) => {
      if (this.cells[at].textContent !== status) this.cells[at].replaceChildren(badge(status));
    });
  }
}

/** Fills a place with a generation as it goes, and at last with its report. @param {number} id @param {HTMLElement} place */
export async function followGeneration(id, place) {
  const watch = new Watch();
  for (;;) {
    /** @type {{ result: Generated | null, interim?: Interim }} */
    const { result, interim } = await ask("GET", `generations/${id}`);
    if (result) return reachable(place, ...report(result));
    if (interim) watch.show(interim);
    if (!watch.root.parentNode) place.replaceChildren(watch.root);
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}
