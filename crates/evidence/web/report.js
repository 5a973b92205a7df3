// Starts the report of a run.

import { CaseList } from "./cases.js";
import { element, grouped } from "./dom.js";
import { EmbeddedCases, embeddedText } from "./embedded.js";

/**
 * @typedef {object} Index
 * @property {string[]} blocks
 * @property {Record<string, number>} counts
 * @property {{ case: number, omitted?: string }[]} traces
 */

/** @param {Index} index @param {number} number @returns {Promise<import("./case.js").CaseTrace>} */
async function embeddedTrace({ traces }, number) {
  const kept = traces.find((trace) => trace.case === number);
  return kept && (kept.omitted ? { omitted: kept.omitted } : { csv: await embeddedText(`trace-${number}`) });
}

/** @param {HTMLElement} place */
async function showCases(place) {
  /** @type {Index} */
  const index = JSON.parse(await embeddedText("index"));
  const list = new CaseList(new EmbeddedCases(index.blocks), index.counts, (number) => embeddedTrace(index, number));
  const [held, total] = [index.blocks.join("").length, Object.values(index.counts).reduce((a, b) => a + b)];
  if (held < total) {
    place.append(element("p", "quiet", `This page holds ${grouped(held)} of the cases. All are in cases.jsonl.`));
  }
  place.append(list.root);
  await list.show(0);
  list.openFirstFailure();
}

const casesPlace = document.getElementById("cases");
if (casesPlace) showCases(casesPlace);
