// A step as a row of a list, and its form.

import { AS_TEXT, SETTINGS, STEPS } from "./actions.js";
import { remove, replace } from "./changes.js";
import { openForm } from "./dialog.js";
import { converted } from "./durations.js";
import { problemsIn, rowTools } from "./editing.js";
import { store } from "./store.js";
import { capitalised, code, element } from "./ui.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./types.js").System | undefined} System
 * @typedef {Record<string, import("./actions.js").Action>} Kinds
 */

/** It speaks of a whole scenario. @param {Piece} step */
export function isSetting({ keyword }) {
  return keyword in SETTINGS || ["open", "helper"].includes(keyword);
}

/**
 * @param {string} title @param {System} system @param {Kinds} kinds
 * @param {import("./dialog.js").Values} values @param {(text: string) => import("./changes.js").Change} place
 */
export function openStep(title, system, kinds, values, place) {
  /** @type {Kinds} */
  const all = { ...kinds, text: AS_TEXT };
  /** @type {import("./dialog.js").Option[]} */
  const options = Object.entries(all).map(([key, { label, group }]) => [key, label, group]);
  openForm({
    title,
    verb: "Apply step",
    values,
    fields: (filled) => [
      { key: "action", label: "Action", options, steers: true },
      ...all[filled.action].fields(system, filled),
    ],
    apply: (filled) => store.apply([place(all[filled.action].write(filled))], true),
  });
}

/** @param {System} system @param {Piece} step @param {Kinds} kinds */
export function editStep(system, step, kinds = isSetting(step) ? SETTINGS : STEPS) {
  const readings = Object.entries(kinds).flatMap(([action, { keyword = action, read }]) => {
    const values = keyword === step.keyword && !step.text.includes("\n") ? read(step, system) : undefined;
    return values ? [{ ...values, action }] : [];
  });
  const values = { ...AS_TEXT.read(step, system), ...(readings.at(-1) ?? { action: "text" }) };
  // In a campaign, a statement ends with its comma.
  const comma = step.text.endsWith(",") ? "," : "";
  openStep("Edit step", system, kinds, values, (text) => replace(step, text + comma));
}

/** @param {System} system @param {Piece} step */
export function wording(system, step) {
  const length = step.keyword === "run" ? step.between(1) : (step.clauses("for").for ?? step.clauses("within").within);
  const other = converted(system, length ?? "");
  const said = code(step.keyword ? step.between(1).replace(/\s*,$/, "") : step.text);
  return element(
    "div",
    "wording",
    element("b", "", capitalised(step.keyword)),
    " ",
    element("span", "", said, element("span", "quiet", other && ` (${other})`)),
    ...problemsIn(step),
  );
}

/** @param {System} system @param {Piece} step @param {Kinds} [kinds] */
export function settingRow(system, step, kinds) {
  const tools = rowTools(
    step.text,
    () => editStep(system, step, kinds),
    () => [remove(step)],
  );
  return element("li", "", wording(system, step), ...tools);
}
