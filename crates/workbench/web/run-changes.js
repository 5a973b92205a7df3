// What changed since another run.

import { ask } from "./api.js";
import { badge, chooser, code, element, grouped, later, quiet, section, shortList, table } from "./ui.js";

/**
 * @typedef {{ path: string[], before: unknown, after: unknown }} ValueChange
 * @typedef {object} Comparison
 * @property {boolean} same
 * @property {ValueChange[]} settings
 * @property {{ path: string, before: string | null, after: string | null }[]} inputs
 * @property {import("./types.js").Counts} counts
 * @property {{ name: string, before: string | null, after: string | null, values: ValueChange[] }[]} cases
 */

/** @param {ValueChange} change */
function valueChange({ path, before, after }) {
  return [code(`${path.join(" / ")}: ${JSON.stringify(before)} → ${JSON.stringify(after)}`)];
}

/** @param {Comparison} comparison */
function changes({ same, settings, inputs, counts, cases }) {
  if (same) return quiet("Nothing changed.");
  const [verdict, values, added, removed, alike] = ["verdict", "values", "added", "removed", "same"].map((key) =>
    grouped(counts[key]),
  );
  const rows = cases.map((each) => [
    badge(each.before ?? "absent"),
    badge(each.after ?? "absent"),
    each.name,
    shortList(each.values, valueChange, 5),
  ]);
  return element(
    "div",
    "",
    element(
      "p",
      "",
      `Cases: ${verdict} with another verdict, ${values} with other values, ${added} added, ${removed} removed, ${alike} the same.`,
    ),
    shortList(settings, valueChange),
    shortList(inputs, ({ path, before, after }) => [
      code(path),
      !before ? " was added" : after ? " has changed" : " was removed",
    ]),
    ...(rows.length > 0 ? [table(["That run", "This run", "Case", "Values"], rows)] : []),
  );
}

/** @param {number} id @param {[string, string][]} others */
export function changesPart(id, others) {
  const place = element(
    "div",
    "",
    quiet(others.length > 0 ? "Choose a run to see what has changed." : "There is no other run yet."),
  );
  const compare = (/** @type {string} */ other) =>
    place.replaceChildren(other && later(async () => changes(await ask("GET", `history/${id}/changes/${other}`))));
  const choice = chooser("Compare with", [["", "Choose a run…"], ...others], "", compare);
  return section("Compare with a saved run", others.length > 0 ? [choice] : [], place);
}
