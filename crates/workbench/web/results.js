// The view of past runs.

import { ask, download } from "./api.js";
import { CaseList } from "./case-list.js";
import { changesPart } from "./run-changes.js";
import {
  action,
  badge,
  code,
  columns,
  element,
  empty,
  grouped,
  later,
  link,
  menu,
  problems,
  quiet,
  section,
  table,
  toolbar,
  total,
} from "./ui.js";
import { work } from "./work.js";

/** @typedef {import("./types.js").RunRecord} RunRecord */

const DOWNLOADS = [
  ["Evidence pack", "pack.zip"],
  ["HTML report", "report.html"],
  ["JSON", "run.json"],
  ["JUnit", "junit.xml"],
  ["CLI request", "request.json"],
];

/** A run never changes, so its view is kept with whatever is open in it. @type {{ mark: string, name: string, root: Node } | undefined} */
let shown;

/** @param {string} profile */
function profileName(profile) {
  return profile.toUpperCase().replace(",", "/");
}

/** @param {string} started */
function localTime(started) {
  return new Date(started).toLocaleString("sv");
}

/** @param {import("./types.js").PastRun} run */
export function runTitle({ profile, verdict, counts }) {
  return `${profileName(profile)} · ${verdict} · ${grouped(counts.passed)}/${grouped(total(counts))}`;
}

/** @param {number} most @param {number} [open] */
export function historyMenu(most, open) {
  const rows = work.history.slice(0, most).map((run) => {
    const title = element("span", `state ${run.verdict}`, runTitle(run));
    return [
      link(
        { view: "results", run: run.id },
        run.id === open,
        title,
        element("small", "quiet", `Run ${run.id} · ${localTime(run.started)}`),
      ),
    ];
  });
  return section("Run history", [], menu(rows, "Nothing has run yet."));
}

/** @param {number} id @param {RunRecord} record */
function downloads(id, { requirements, scenarios }) {
  const hasMatrix = requirements.length > 0 || scenarios.some(({ verifies }) => verifies.length > 0);
  const files = hasMatrix ? [...DOWNLOADS, ["Traceability", "traceability.xlsx"]] : DOWNLOADS;
  const get = (/** @type {string[]} */ [label, name]) =>
    action(label, () => download(`history/${id}/files/${name}`, `run-${id}-${name}`), { name: `Download ${label}` });
  return toolbar(element("span", "quiet", "Download"), ...files.map(get));
}

/** @param {RunRecord} record */
function provenancePart({ provenance: { version, platform, git, inputs }, result }) {
  const revision = git ? ` · git ${git.revision.slice(0, 12)}${git.modified ? ", modified" : ""}` : "";
  const rows = inputs.map(({ kind, path, sha256 }) => [kind, path, code(sha256)]);
  const facts = quiet(`ironbird ${version} on ${platform} · seed ${result.seed}${revision}`);
  return section("What ran", [], facts, table(["Kind", "File", "SHA-256"], rows));
}

/** Why a run whose cases all passed may not have. @param {RunRecord} record */
function remarks({ result: { whole_project, requirements, diagnostics } }) {
  const unshown = requirements
    .filter(({ counts }) => whole_project && counts.passed + counts.failed === 0)
    .map(({ id }) => id);
  return [
    ...(unshown.length > 0
      ? [element("div", "notice warning", `Requirements that passed in no case: ${unshown.join(", ")}`)]
      : []),
    ...(diagnostics.length > 0 ? [element("div", "notice warning", problems(diagnostics))] : []),
  ];
}

/** @param {number} id @param {string} name */
async function runPart(id, name) {
  /** @type {RunRecord} */
  const record = await ask("GET", `history/${id}`);
  const { verdict, counts, profile } = record.result;
  return element(
    "div",
    "",
    element("h1", "", `${grouped(counts.passed)}/${grouped(total(counts))} cases passed `, badge(verdict)),
    quiet(
      `Run ${id} · ${profileName(profile)} · ${localTime(record.started)} · ${record.seconds.toFixed(2)} s · the saved project, in logical time, with no physical outputs`,
    ),
    ...remarks(record),
    downloads(id, record),
    new CaseList({ id, record }, name).root,
    changesPart(
      id,
      work.history.filter((run) => run.id !== id).map((run) => [String(run.id), `Run ${run.id} · ${runTitle(run)}`]),
    ),
    provenancePart(record),
  );
}

/** @param {Record<string, string>} route */
export function resultsView(route) {
  const id = Number(route.run) || work.history[0]?.id;
  if (!id)
    return empty(
      "Nothing has run yet",
      "Every run is kept here, with its evidence.",
      link({ view: "scenarios" }, false, "Go to the scenarios"),
    );
  const [mark, name] = [work.markOf(id), route.name ?? ""];
  if (shown?.mark !== mark || shown.name !== name) shown = { mark, name, root: later(() => runPart(id, name)) };
  return columns([historyMenu(Infinity, id)], [shown.root]);
}
