// What became of each obligation: while the search goes on, and in its report.

import { ask } from "./api.js";
import { badge, code, counted, element, grouped, link, problems, quiet, reachable, section, table } from "./ui.js";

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
/** @type {Record<string, string>} */
const ACTIVITIES = {
  measuring: "Running the existing cases, to see what they cover.",
  searching: "Searching. What is reached counts as covered once its test has been replayed.",
  replaying: "Replaying the new tests.",
};

/** @param {[string, number][]} counts By status. */
function tally(counts) {
  const tiles = counts.map(([status, count]) =>
    element("div", `tile ${count ? status : ""}`, element("b", "", grouped(count)), element("span", "", status)),
  );
  const shares = counts.flatMap(([status, count]) => {
    const share = element("i", status);
    share.style.flexGrow = String(count);
    return count ? [share] : [];
  });
  return element("div", "", element("div", "tiles", ...tiles), element("div", "bar", ...shares));
}

/** @param {number} count */
function cutNote(count) {
  return count > MOST_ROWS ? [quiet(`The first ${MOST_ROWS} of ${grouped(count)} are listed.`)] : [];
}

/** What still needs a person comes first. @param {string} title @param {[string, Finding][]} findings */
function findingsPart(title, findings) {
  const isSettled = (/** @type {[string, Finding]} */ [, { status }]) => Number(["covered", "proved"].includes(status));
  const rows = [...findings]
    .sort((a, b) => isSettled(a) - isSettled(b))
    .slice(0, MOST_ROWS)
    .map(([id, { status, source, tests, proof, remark }]) => {
      const evidence = tests
        ? link({ view: "scenarios", scenario: tests[0] }, false, tests[0])
        : (proof ?? remark ?? "");
      return [badge(status), id, code(source.trim()), evidence];
    });
  const listed = table(["Status", "Name", "Source", "Evidence"], rows);
  return rows.length > 0 ? [section(title, [], listed, ...cutNote(findings.length))] : [];
}

/** @param {Generated} generated */
function report({ verdict, counts, obligations, requirements, faults, tests, diagnostics }) {
  const remarks = diagnostics.length > 0 ? [element("div", "notice warning", problems(diagnostics))] : [];
  if (!counts) return remarks;
  const possible = faults.filter(({ status }) => status !== "unreachable");
  return [
    tally(["covered", "unreachable", "unknown"].map((status) => [status, counts[status]])),
    element("p", "outcome", badge(verdict), ` ${counted(tests.length, "new test")}.`),
    ...remarks,
    ...findingsPart("Obligations", Object.entries(obligations)),
    ...findingsPart("Requirements", Object.entries(requirements)),
    ...findingsPart(
      "Possible faults",
      possible.map((fault) => [`${fault.file}:${fault.line}`, fault]),
    ),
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
