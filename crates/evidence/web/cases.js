// The list of cases, with its filter and its pages.

import { caseDetail } from "./case.js";
import { badge, button, element, grouped } from "./dom.js";

const PAGE_SIZE = 25;

export class CaseList {
  /**
   * @param {import("./embedded.js").EmbeddedCases} cases
   * @param {Record<string, number>} counts
   * @param {(index: number) => Promise<import("./case.js").CaseTrace>} traceOf
   */
  constructor(cases, counts, traceOf) {
    this.cases = cases;
    this.traceOf = traceOf;
    this.verdict = "";
    this.offset = 0;
    /** Counts the updates, so that a slow one cannot overwrite a later one. */
    this.turn = 0;
    this.search = element("input");
    Object.assign(this.search, { type: "search", placeholder: "Filter by name", ariaLabel: "Filter by name" });
    this.search.addEventListener("input", () => this.show(0));
    const verdicts = ["", ...Object.keys(counts).filter((verdict) => counts[verdict] > 0)];
    this.filters = new Map(verdicts.map((verdict) => [verdict, this.filter(verdict)]));
    this.previous = button("Previous", () => this.show(this.offset - PAGE_SIZE));
    this.next = button("Next", () => this.show(this.offset + PAGE_SIZE));
    this.position = element("span", "readout");
    this.rows = element("div", "rows");
    const toolbar = element("div", "toolbar", ...this.filters.values(), this.search, this.position, this.previous, this.next);
    this.root = element("div", "", toolbar, this.rows);
  }

  /** @param {string} verdict */
  filter(verdict) {
    return button(verdict.replace("_", " ") || "all", () => {
      this.verdict = verdict;
      this.show(0);
    });
  }

  /** @param {number} offset */
  async show(offset) {
    const turn = ++this.turn;
    const found = await this.cases.find(this.verdict, this.search.value);
    const page = await this.cases.read(found.slice(offset, offset + PAGE_SIZE));
    if (turn !== this.turn) return;
    this.offset = offset;
    for (const [verdict, filter] of this.filters) filter.ariaPressed = String(verdict === this.verdict);
    const end = offset + page.length;
    this.position.textContent = end > 0 ? `${grouped(offset + 1)}–${grouped(end)} of ${grouped(found.length)}` : "No case";
    this.previous.disabled = offset === 0;
    this.next.disabled = end >= found.length;
    this.rows.replaceChildren(...page.map((numbered) => this.row(numbered)));
  }

  /** @param {import("./embedded.js").Numbered} numbered */
  row([index, result]) {
    const name = element("span", "name", result.name, element("span", "quiet", result.reason ?? ""));
    const ticks = element("span", "quiet number", `${grouped(result.ticks)} tick${result.ticks === 1 ? "" : "s"}`);
    const row = element("details", "case", element("summary", "", badge(result.verdict), name, ticks));
    row.addEventListener("toggle", async () => row.append(caseDetail(result, await this.traceOf(index))), { once: true });
    return row;
  }

  openFirstFailure() {
    const row = this.rows.querySelector("summary > .failed, summary > .error")?.closest("details");
    if (row) row.open = true;
  }
}
