// Plots the stretch of a recording around each violation.

import { embeddedText } from "./embedded.js";
import { Plot } from "./plot.js";
import { parseTrace } from "./trace.js";

/** @param {Element} place */
async function showExcerpt(place) {
  /** @type {{ id: string, arose: number, time: number, csv: string }} */
  const { id, arose, time, csv } = JSON.parse(await embeddedText(`${place.id}-data`));
  const bands = arose < time ? [{ from: arose, to: time, label: `${id} arose`, tone: /** @type {const} */ ("failed") }] : [];
  const plot = new Plot(parseTrace(csv), { marks: [{ time, label: `${id} failed` }], bands, signals: [] }, true);
  place.append(plot.root);
  plot.show(plot.whole);
}

document.querySelectorAll(".excerpt").forEach(showExcerpt);
