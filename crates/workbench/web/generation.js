// The view that generates tests, and shows what became of each obligation.

import { ask } from "./api.js";
import {
  action,
  badge,
  chooser,
  code,
  counted,
  element,
  grouped,
  later,
  link,
  problems,
  quiet,
  section,
  table,
} from "./ui.js";
import { runLabel, work } from "./work.js";

/**
 * @typedef {import("./types.js").Place & { status: string, tests?: string[], proof?: string, remark?: string }} Finding
 * @typedef {object} Generated
 * @property {string} verdict
 * @property {import("./types.js").Counts} [counts] Absent if it was refused.
 * @property {Record<string, Finding>} obligations
 * @property {Record<string, Finding>} requirements
 * @property {Finding[]} faults
 * @property {unknown[]} tests
 * @property {import("./types.js").Diagnostic[]} diagnostics
 */

const CRITERIA = [
  "state",
  "transition",
  "decision",
  "condition",
  "mcdc",
  "masking-mcdc",
  "observable-mcdc",
  "def-use",
  "antecedent",
  "ufc",
];
/** @type {[string, string][]} */
const BUDGETS = [
  ["10", "10 s"],
  ["30", "30 s"],
  ["120", "2 min"],
  ["600", "10 min"],
];
const MOST_ROWS = 500;

/** @type {Set<string>} */
const cover = new Set();
let budget = "30";
/** The latest generation, also once a run has followed it. */
let latest = 0;

/** @param {string} criterion */
function choice(criterion) {
  const box = Object.assign(element("input"), { type: "checkbox", checked: cover.has(criterion) });
  box.dataset.key = criterion;
  box.addEventListener("change", () => (box.checked ? cover.add(criterion) : cover.delete(criterion)));
  return element("label", "", box, criterion);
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
  const rest =
    findings.length > MOST_ROWS ? [quiet(`The first ${MOST_ROWS} of ${grouped(findings.length)} are listed.`)] : [];
  return rows.length > 0 ? [section(title, [], table(["Status", "Name", "Source", "Evidence"], rows), ...rest)] : [];
}

/** @param {number} id */
async function outcome(id) {
  /** @type {Generated | null} */
  const result = (await ask("GET", `generations/${id}`)).result;
  if (!result) return quiet("Searching. The findings appear when every obligation is settled, or the budget is spent.");
  const { verdict, counts, obligations, requirements, faults, tests, diagnostics } = result;
  const remarks = diagnostics.length > 0 ? [element("div", "notice warning", problems(diagnostics))] : [];
  if (!counts) return element("div", "", ...remarks);
  const tiles = ["covered", "unreachable", "unknown"].map((status) =>
    element(
      "div",
      `tile ${counts[status] ? status : ""}`,
      element("b", "", grouped(counts[status])),
      element("span", "", status),
    ),
  );
  return element(
    "div",
    "",
    element("div", "tiles", ...tiles),
    element("p", "", badge(verdict), ` ${counted(tests.length, "new test")}.`),
    ...remarks,
    ...findingsPart("Obligations", Object.entries(obligations)),
    ...findingsPart("Requirements", Object.entries(requirements)),
    ...findingsPart(
      "Possible faults",
      faults.filter(({ status }) => status !== "unreachable").map((fault) => [`${fault.file}:${fault.line}`, fault]),
    ),
  );
}

export function generationView() {
  if (work.job?.kind === "generations") latest = work.job.id;
  const begin = () => work.start("generations", { cover: [...cover], budget: Number(budget) });
  const start = action(runLabel("Generate tests"), begin, {
    key: "generate",
    style: "primary",
    disabled: work.isRunning,
  });
  return element(
    "div",
    "",
    element(
      "div",
      "heading",
      element("h1", "", "Generate tests"),
      element("span", "quiet", "Budget"),
      chooser("Budget", BUDGETS, budget, (chosen) => (budget = chosen)),
      start,
    ),
    quiet(
      "New scenarios go into generated/, and what cannot be reached is proved so. With nothing ticked, tests are made for the project's goals.",
    ),
    element("fieldset", "choices", element("legend", "quiet", "Cover"), ...CRITERIA.map(choice)),
    ...(latest ? [later(() => outcome(latest))] : []),
  );
}
