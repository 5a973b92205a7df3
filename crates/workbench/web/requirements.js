// The view of requirements, with the matrix and the coverage of a run.

import { ask } from "./api.js";
import { appendItem } from "./changes.js";
import { openForm } from "./dialog.js";
import { FILE_FIELD, editText, homeOf, nameField, systemFields } from "./editing.js";
import { runTitle } from "./results.js";
import { quoted } from "./source.js";
import { store } from "./store.js";
import {
  action,
  badge,
  chooser,
  code,
  counted,
  element,
  empty,
  go,
  grouped,
  later,
  quiet,
  scenarioLink,
  section,
  table,
  tally,
} from "./ui.js";
import { runLabel, work } from "./work.js";

/**
 * @typedef {{ column: number, verdict: string, tally: string, linked: boolean }} Cell
 * @typedef {{ id: string, kind: string, wording: string, verdict: string, tally: string, cells: Cell[] }} Row
 * @typedef {{ columns: string[], rows: Row[] }} Matrix
 */

const MOST = { columns: 100, rows: 200, obligations: 200 };
const WORST_FIRST = ["error", "failed", "inconclusive", "cancelled", "not_run", "untested", "passed"];
const MEASURED = ["state", "transition", "decision", "antecedent"];
/** @type {Record<string, string>} */
const MARKS = { passed: "✓", failed: "✗", error: "!", inconclusive: "?", vacuous: "·", waived: "w" };

/** A run never changes, and a long one's matrix takes time. @type {Map<string, Promise<Matrix>>} */
const matrices = new Map();

/** @param {number} run */
function matrixOf(run) {
  const mark = work.markOf(run);
  const matrix = matrices.get(mark) ?? ask("GET", `history/${run}/matrix`);
  matrices.set(mark, matrix);
  matrix.catch(() => matrices.delete(mark));
  return matrix;
}

function newRequirement() {
  const fields = [
    nameField(
      "Requirement ID",
      store.items("requirement").map(({ name }) => name),
    ),
    { key: "wording", label: "Wording", missing: "Enter its wording.", prose: true },
    {
      key: "formula",
      label: "Formula",
      hint: () => "Optional, as in always(leak => masks). Every case is judged by it.",
    },
    ...systemFields(),
    FILE_FIELD,
  ];
  openForm({
    title: "New requirement",
    verb: "Create",
    values: { file: homeOf("requirement") },
    fields: () => fields,
    apply: ({ name, wording, formula, on, file }) => {
      const body = formula && `${on ? ` on ${on}` : ""} { ${formula} }`;
      return store.apply([appendItem(store.source(file), `/// ${wording}\nrequirement ${quoted(name)}${body}`)], true);
    },
  });
}

/** Those declared now, and any other IDs that scenarios link. */
function requirementIds() {
  const { requirements, scenarios } = store.compiled;
  return [...new Set([...requirements.map(({ id }) => id), ...scenarios.flatMap(({ verifies }) => verifies)])];
}

/** @param {string} verdict @param {string} other */
function worstFirst(verdict, other) {
  return WORST_FIRST.indexOf(verdict) - WORST_FIRST.indexOf(other);
}

/** @param {Matrix} matrix */
function requirementTable(matrix) {
  const items = new Map(store.items("requirement").map((item) => [item.name, item]));
  const results = new Map(matrix.rows.map((row) => [row.id, row]));
  const verdictOf = (/** @type {string} */ id) => results.get(id)?.verdict ?? "untested";
  const ids = requirementIds().sort((a, b) => worstFirst(verdictOf(a), verdictOf(b)));
  const rows = ids.map((id) => {
    const [item, result] = [items.get(id), results.get(id)];
    const counts = result?.tally.replaceAll(", ", ",\n") ?? "";
    const body = item?.statements.map(({ text }) => text).join("\n");
    const linked = store.compiled.scenarios.filter(({ verifies }) => verifies.includes(id));
    const links = linked.slice(0, 3).map((scenario) => element("div", "", scenarioLink(scenario)));
    const edit = item
      ? [
          action(
            "Edit",
            () => editText(`Edit ${id}`, item.source, item.source.commentsAbove(item.start, "///"), item.end),
            { name: `Edit ${id}`, style: "plain" },
          ),
        ]
      : [];
    return [
      element("div", "", badge(verdictOf(id)), element("div", "quiet tally", counts)),
      element(
        "div",
        "",
        element("b", "", id),
        ` ${item?.doc ?? ""}`,
        element("div", "quiet", body ? code(body) : item ? "Informal" : "Linked, and not declared"),
      ),
      element("div", "", ...links, linked.length > 3 ? `and ${linked.length - 3} more` : ""),
      element("span", "tools", ...edit),
    ];
  });
  const verdicts = ids.map(verdictOf);
  const sums = tally([...new Set(verdicts)].map((each) => [each, verdicts.filter((one) => one === each).length]));
  return element("div", "requirements", sums, table(["Verdict", "Requirement", "Verified by", "Change"], rows));
}

/** @param {Cell | undefined} cell @param {string} column */
function mark(cell, column) {
  if (!cell) return "";
  const made = element("span", `cell ${cell.verdict} ${cell.linked ? "linked" : ""}`, MARKS[cell.verdict] ?? "–");
  return Object.assign(made, { role: "img", title: `${column}: ${cell.tally}` });
}

/** @param {Matrix} matrix */
function matrixPart({ columns, rows }) {
  if (rows.length === 0) return [];
  const shown = columns.slice(0, MOST.columns);
  const sorted = [...rows].sort((a, b) => worstFirst(a.verdict, b.verdict));
  const body = sorted.slice(0, MOST.rows).map(({ id, cells }) => [
    id,
    ...shown.map((name, at) =>
      mark(
        cells.find(({ column }) => column === at),
        name,
      ),
    ),
  ]);
  const grid = element("div", "grid", table(["Requirement", ...shown], body));
  for (const heading of grid.querySelectorAll("th + th"))
    heading.replaceChildren(Object.assign(element("span", "", ...heading.childNodes), { title: heading.textContent }));
  const isCut = columns.length > MOST.columns || rows.length > MOST.rows;
  const key = Object.entries(MARKS)
    .map(([verdict, sign]) => `${sign} ${verdict}`)
    .join(", ");
  return [
    section(
      "Matrix",
      [],
      quiet(
        `${key}. A frame marks a link.${isCut ? " This is a part; the run's Traceability download has it all." : ""}`,
      ),
      grid,
    ),
  ];
}

/** @param {import("./types.js").Coverage | undefined} coverage */
function coveragePart(coverage) {
  const measure = action(runLabel("Run with coverage"), () => work.run({ coverage: MEASURED }, "requirements"), {
    key: "coverage",
  });
  if (!coverage)
    return section(
      "Coverage",
      [measure],
      quiet("Shows which states, transitions, decisions and premises the cases reach."),
    );
  const scores = Object.entries(coverage.criteria).map(([name, { covered, justified, total }]) => [
    name,
    grouped(covered),
    grouped(justified),
    grouped(total),
  ]);
  const missed = Object.entries(coverage.obligations).filter(([, { status }]) => status !== "covered");
  const rows = missed
    .slice(0, MOST.obligations)
    .map(([id, { status, file, line, source }]) => [badge(status), id, code(source.trim()), `${file}:${line}`]);
  const rest =
    rows.length > 0
      ? [
          quiet(`${counted(missed.length, "obligation")} not covered:`),
          table(["Status", "Obligation", "Source", "Place"], rows),
        ]
      : [];
  return section("Coverage", [measure], table(["Criterion", "Covered", "Justified", "Total"], scores), ...rest);
}

/** Why its verdicts may not hold for what stands beside them. @param {import("./types.js").RunRecord} record */
function caveats({ provenance: { inputs }, result }) {
  const ran = inputs.filter(({ path }) => path.endsWith(".ib")).map(({ sha256 }) => sha256);
  const saved = store.sources.map(({ file }) => file.hash);
  const hasChanged = store.drafts.length > 0 || String(ran.sort()) !== String(saved.sort());
  return [
    ...(hasChanged ? ["The project has changed since this run, so its verdicts may no longer hold."] : []),
    ...(result.whole_project ? [] : ["This run took only a part of the project. Other cases may fail."]),
  ].map((text) => element("div", "notice warning", text));
}

/** @param {number} run */
async function judgedBy(run) {
  const [matrix, record] = await Promise.all([matrixOf(run), ask("GET", `history/${run}`)]);
  const coverage = coveragePart(record.result.coverage);
  const listed = requirementIds().length > 0 ? [requirementTable(matrix)] : [];
  return element("div", "", ...caveats(record), ...listed, ...matrixPart(matrix), coverage);
}

/** @param {Record<string, string>} route */
export function requirementsView(route) {
  const [run, count] = [Number(route.run) || work.history[0]?.id, requirementIds().length];
  const advice = "Write one here, bring them in with ironbird import, or link IDs to a scenario.";
  const create = action("New requirement", newRequirement, { style: count === 0 && !run ? "primary" : "" });
  if (count === 0 && !run) return empty("No requirement yet", advice, create);
  /** @type {[string, string][]} */
  const runs = work.history.map((each) => [String(each.id), `Run ${each.id} · ${runTitle(each)}`]);
  const choice = run
    ? [chooser("Judged by", runs, String(run), (chosen) => go({ view: "requirements", run: chosen }))]
    : [];
  const all = action(runLabel("Run everything"), () => work.run({}, "requirements"), { key: "run", style: "primary" });
  return element(
    "div",
    "",
    element("div", "heading", element("h1", "", counted(count, "requirement")), ...choice, create, all),
    quiet(
      count === 0
        ? advice
        : run
          ? `The verdicts are those of run ${run}, on the project as it was then.`
          : "Nothing has run yet.",
    ),
    run ? later(() => judgedBy(run)) : requirementTable({ columns: [], rows: [] }),
  );
}
