// A run's cases, a page at a time.

import { annotationsOf, hasFailed } from "../../evidence/web/annotations.js";
import { caseDetail } from "../../evidence/web/case.js";
import { ask, download, request } from "./api.js";
import { plotOf } from "./plotting.js";
import { session } from "./session.js";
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
  searchBox,
  section,
  table,
  toolbar,
  total,
} from "./ui.js";

/**
 * @typedef {import("./types.js").Case} Case
 * @typedef {{ id: number, record: import("./types.js").RunRecord }} Run
 */

const PAGE_SIZE = 25;
const TYPING_MS = 200;
const FAILURES = ["error", "failed"];
const VERDICTS = [...FAILURES, "inconclusive", "passed", "cancelled", "not_run"];
/** A longer case is plotted only on request, since it may have to run again. */
const MOST_TICKS_UNASKED = 500_000;

/** @param {Case} result */
function sourceLinks({ scenario, path, steps }) {
  if (path) return [link({ view: "missions", mission: path.mission, path: path.name }, false, "Open the path")];
  const failed = steps.filter(hasFailed).slice(0, 5);
  const links = failed.map(({ line, source, calls }) =>
    link(
      { view: "scenarios", scenario: calls?.at(-1)?.scenario ?? scenario, line, source },
      false,
      `Open the failed step, line ${line}`,
    ),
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
  const all = Object.entries(requirements);
  const tested = all.filter(([, { verdict }]) => verdict !== "vacuous");
  const tags = tested.map(([id, { verdict }]) => element("span", `badge ${verdict}`, `${id}: ${verdict}`));
  const rest = all.length > tested.length ? [element("span", "quiet", `${all.length - tested.length} vacuous`)] : [];
  return all.length > 0 ? [toolbar(element("span", "quiet", "Requirements"), ...tags, ...rest)] : [];
}

/** @param {string} path @param {Case} result */
function plotPart(path, result) {
  if (result.ticks === 0 || result.verdict === "cancelled") return [];
  const plot = () =>
    later(
      async () => plotOf(await request("GET", path), ({ time }) => annotationsOf(result, time[1] ?? 0)),
      "Tracing…",
    );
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

/** @param {Run} run @param {Case} result */
function debugButton({ record }, { name }) {
  const { profile, seed } = record.result;
  const selection = { ...record.settings.selection, coverage: [], profile: profile === "sil" ? "sil" : "mil" };
  return action("Debug this case", () => session.start(selection, name, seed), {
    key: `debug ${name}`,
    style: "plain",
  });
}

/** @param {Run} run @param {Case} result */
function recordingsPart({ id }, { recordings = [] }) {
  const buttons = recordings.map(({ name, file, rows, cut_short }) => {
    const label = `${name}: ${counted(rows, "row")}${cut_short ? ", cut short" : ""}`;
    return action(label, () => download(`history/${id}/files/${file}`, file.split("/").at(-1) ?? name), {
      name: `Download ${label}`,
    });
  });
  return buttons.length > 0 ? [toolbar(element("span", "quiet", "Recordings"), ...buttons)] : [];
}

/** @param {Run} run @param {{ index: number, case: Case }} numbered */
function caseRow(run, { index, case: result }) {
  const name = element("span", "name", result.name, element("span", "quiet", result.reason ?? ""));
  const facts = element("span", "quiet", profilesNote(result), counted(result.ticks, "tick"));
  const [row, place] = [
    element("details", "case", element("summary", "", badge(result.verdict), name, facts)),
    element("div"),
  ];
  const open = () => {
    const detail = caseDetail(result, undefined);
    detail.prepend(toolbar(...sourceLinks(result), debugButton(run, result)));
    const plot = plotPart(`history/${run.id}/cases/${index}/trace?format=packed`, result);
    (detail.querySelector(".explanation") ?? detail.firstElementChild)?.after(...plot);
    detail.lastChild?.before(...requirementsPart(result), ...recordingsPart(run, result), ...comparisonPart(result));
    reachable(place, detail);
  };
  row.append(place);
  row.addEventListener("toggle", open, { once: true });
  return row;
}

/** @typedef {{ verdict: string, name: string, skip: number }} Query */

export class CaseList {
  rows = element("div", "rows");
  position = Object.assign(element("span", "readout"), { role: "status" });
  page = Object.assign(element("input", "page"), { type: "number", min: 1, ariaLabel: "Page" });
  search = searchBox("Search the cases", "", (typed) => {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => attempt(() => this.show({ name: typed.trim(), skip: 0 })), TYPING_MS);
  });
  timer = 0;
  previous = action("Previous", () => this.show({ skip: this.query.skip - PAGE_SIZE }));
  next = action("Next", () => this.show({ skip: this.query.skip + PAGE_SIZE }));

  /** @param {Run} run @param {string} name What the search starts with. */
  constructor(run, name) {
    const { counts } = run.record.result;
    const [present, all] = [VERDICTS.filter((verdict) => counts[verdict] > 0), total(counts)];
    // In a long run, what went wrong would be hard to find among the rest.
    const verdict = !name && all > PAGE_SIZE && FAILURES.includes(present[0]) ? present[0] : "";
    this.run = run;
    /** @type {Query} */
    this.query = { verdict, name, skip: 0 };
    this.filters = ["", ...present].map((verdict) => {
      const label = `${verdict.replace("_", " ") || "all"} ${grouped(counts[verdict] ?? all)}`;
      return { verdict, button: action(label, () => this.show({ verdict, skip: 0 })) };
    });
    Object.assign(this.search, { hidden: all < 2, value: name });
    this.page.addEventListener("change", () => attempt(() => this.turnToPage()));
    const buttons = this.filters.map(({ button }) => button);
    const tools = toolbar(...buttons, this.search, this.position, this.previous, this.page, this.next);
    const fill = () => this.show({}, true).then(() => element("div", "", tools, this.rows));
    this.root = section("Cases", [], later(fill));
  }

  turnToPage() {
    const wanted = Math.max(1, Math.min(Math.floor(this.page.valueAsNumber) || 1, Number(this.page.max) || Infinity));
    return this.show({ skip: (wanted - 1) * PAGE_SIZE });
  }

  /** @param {Partial<Query>} change */
  async show(change, opensFailure = false) {
    const query = (this.query = { ...this.query, ...change });
    for (const { verdict, button } of this.filters) button.ariaPressed = String(verdict === query.verdict);
    if (query.name) this.position.textContent = "Searching…";
    const asked = new URLSearchParams({ ...query, skip: String(query.skip), limit: String(PAGE_SIZE) });
    /** @type {{ total: number | null, cases: { index: number, case: Case }[] }} */
    const { total, cases } = await ask("GET", `history/${this.run.id}/cases?${asked}`);
    if (query !== this.query) return;
    this.place(cases.length, total);
    const rows = cases.map((numbered) => caseRow(this.run, numbered));
    this.rows.replaceChildren(...(rows.length > 0 ? rows : [element("p", "quiet none", this.absence())]));
    const failure = opensFailure ? cases.findIndex((each) => FAILURES.includes(each.case.verdict)) : -1;
    const opened = rows.length === 1 ? rows[0] : rows[failure];
    if (opened) opened.open = true;
  }

  /** @param {number} shown @param {number | null} total Null while a search has not counted them all. */
  place(shown, total) {
    const { skip } = this.query;
    const range = `${grouped(skip + 1)}–${grouped(skip + shown)} of ${total === null ? "more" : grouped(total)}`;
    this.position.textContent = shown > 0 ? range : "No case";
    Object.assign(this.page, { value: skip / PAGE_SIZE + 1, max: total === null ? "" : Math.ceil(total / PAGE_SIZE) });
    [this.previous.disabled, this.next.disabled] = [skip === 0, skip + PAGE_SIZE >= (total ?? Infinity)];
    this.page.hidden = this.previous.hidden = this.next.hidden = this.previous.disabled && this.next.disabled;
  }

  absence() {
    const { verdict, name } = this.query;
    return name ? `No ${verdict.replace("_", " ")} case has “${name}” in its name.` : "There is no case here.";
  }
}
