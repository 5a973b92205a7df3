// The view that generates tests.

import { followGeneration } from "./obligations.js";
import { action, chooser, element, quiet, trouble } from "./ui.js";
import { runLabel, work } from "./work.js";

const CRITERIA = {
  "The model": "state transition decision condition mcdc masking-mcdc observable-mcdc def-use",
  "The requirements": "antecedent ufc buchi-state buchi-transition buchi-lasso",
};
/** @type {[string, string][]} */
const BUDGETS = [
  ["10", "10 s"],
  ["30", "30 s"],
  ["120", "2 min"],
  ["600", "10 min"],
];

/** @type {Set<string>} */
const cover = new Set();
let budget = "30";
/** The latest generation, also once a run has followed it. */
let latest = { id: 0, root: element("div") };

/** @param {string} criterion */
function choice(criterion) {
  const box = Object.assign(element("input"), { type: "checkbox", checked: cover.has(criterion) });
  box.dataset.key = criterion;
  box.addEventListener("change", () => (box.checked ? cover.add(criterion) : cover.delete(criterion)));
  return element("label", "", box, criterion);
}

function latestPart() {
  if (work.job?.kind === "generations" && work.job.id !== latest.id) {
    const { id, root } = (latest = { id: work.job.id, root: element("div") });
    followGeneration(id, root).catch((error) => root.replaceChildren(trouble(error)));
  }
  return latest.root;
}

function begin() {
  // A server that has started again gives the same numbers anew.
  latest.id = 0;
  return work.start("generations", { cover: [...cover], budget: Number(budget) });
}

export function generationView() {
  const start = action(runLabel("Generate tests"), begin, {
    key: "generate",
    style: "primary",
    disabled: work.isRunning,
  });
  const choices = Object.entries(CRITERIA).map(([subject, criteria]) => {
    const legend = element("legend", "quiet", `Cover ${subject.toLowerCase()}`);
    return element("fieldset", "choices", legend, ...criteria.split(" ").map(choice));
  });
  const time = chooser("Budget", BUDGETS, budget, (chosen) => (budget = chosen));
  return element(
    "div",
    "",
    element("div", "heading", element("h1", "", "Generate tests"), element("span", "quiet", "Budget"), time, start),
    quiet(
      "New scenarios go into generated/, and what cannot be reached is proved so. With nothing ticked, tests are made for the project's goals.",
    ),
    element("div", "criteria", ...choices),
    latestPart(),
  );
}
