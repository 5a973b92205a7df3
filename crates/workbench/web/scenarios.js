// The view of scenarios and campaigns.

import { ask } from "./api.js";
import { appendItem, remove } from "./changes.js";
import { openForm } from "./dialog.js";
import { FILE_FIELD, homeOf, nameField, systemFields } from "./editing.js";
import { historyMenu } from "./results.js";
import { quoted } from "./source.js";
import { scenarioEditor } from "./steps.js";
import { store } from "./store.js";
import {
  action,
  columns,
  counted,
  element,
  empty,
  go,
  link,
  menu,
  notify,
  problems,
  quiet,
  section,
  toolbar,
} from "./ui.js";
import { runLabel, work } from "./work.js";

const MOST_LISTED = 300;
/** From this many scenarios on, the list has a filter. */
const WORTH_FILTERING = 9;

/** @type {Set<string>} */
let ticked = new Set();
let filter = "";

/** @param {Iterable<string>} names */
function tick(names) {
  ticked = new Set(names);
  dispatchEvent(new Event("redraw"));
}

function newScenario() {
  openForm({
    title: "New scenario",
    verb: "Create",
    values: { file: homeOf("scenario") },
    fields: () => [
      nameField(
        "Scenario name",
        store.items("scenario").map(({ name }) => name),
      ),
      ...systemFields(),
      FILE_FIELD,
    ],
    apply: async ({ name, on, file }) => {
      await store.apply(
        [appendItem(store.source(file), `scenario ${quoted(name)}${on ? ` on ${on}` : ""} {\n}`)],
        true,
      );
      ticked.clear();
      go({ view: "scenarios", scenario: name });
    },
  });
}

/** @param {string[]} names */
function newCampaign(names) {
  const members = names.map((name) => `  ${quoted(name)}\n`).join("");
  openForm({
    title: `Save ${counted(names.length, "scenario")} as a campaign`,
    verb: "Create",
    values: { file: homeOf("campaign") },
    fields: () => [
      nameField(
        "Campaign name",
        store.items("campaign").map(({ name }) => name),
      ),
      FILE_FIELD,
    ],
    apply: ({ name, file }) =>
      store.apply([appendItem(store.source(file), `campaign ${quoted(name)} {\n${members}}`)], true),
  });
}

/** @param {string[]} scenarios */
async function check(scenarios) {
  await store.save();
  const { ready, case_count, diagnostics } = await ask("POST", "check", { scenarios, profile: work.profile });
  const outcome = `${ready ? "Ready" : "Not ready"} to run ${counted(case_count, "case")} in ${work.profile.toUpperCase()}.`;
  notify(ready ? "" : "failed", `${outcome} This is not a test verdict.`, problems(diagnostics));
}

/** They take the ticked scenarios, or else the open one. @param {string[]} selected @param {string} open */
function runTools(selected, open) {
  const scenarios = selected.length > 0 ? selected : [open];
  const one = scenarios[0] === open ? "Run scenario" : "Run the ticked scenario";
  const label = scenarios.length > 1 ? `Run ${scenarios.length} scenarios` : one;
  return toolbar(
    action(runLabel(label), () => work.run({ scenarios }), { key: "run", style: "primary" }),
    action(runLabel("Run in MIL and SIL"), () => work.run({ scenarios, profile: "mil,sil" })),
    action(runLabel("Run everything"), () => work.run({})),
    action(runLabel("Check"), () => check(scenarios)),
  );
}

/** @param {string} name @param {boolean} checked @param {(checked: boolean) => void} change */
function checkbox(name, checked, change) {
  const box = Object.assign(element("input"), { type: "checkbox", checked, ariaLabel: name });
  box.dataset.key = name;
  box.addEventListener("change", () => change(box.checked));
  return box;
}

/** @param {string[]} names @param {string | undefined} open */
function scenarioList(names, open) {
  const list = element("div");
  const fill = () => {
    const found = names.filter((name) => name.toLowerCase().includes(filter.toLowerCase()));
    const set = (/** @type {string[]} */ some) => (/** @type {boolean} */ checked) =>
      tick(checked ? [...ticked, ...some] : [...ticked].filter((name) => !some.includes(name)));
    const rows = found
      .slice(0, MOST_LISTED)
      .map((name) => [
        checkbox(`Select ${name}`, ticked.has(name), set([name])),
        link({ view: "scenarios", scenario: name }, name === open, name),
      ]);
    const all = [
      checkbox(
        "Select all",
        found.every((name) => ticked.has(name)),
        set(found),
      ),
      element("span", "quiet", `All ${found.length}`),
    ];
    list.replaceChildren(
      menu(found.length > 1 ? [all, ...rows] : rows, names.length > 0 ? "None matches." : "None yet."),
    );
    if (found.length > MOST_LISTED)
      list.append(quiet(`The first ${MOST_LISTED} are listed. The filter finds the rest.`));
  };
  const search = Object.assign(element("input"), {
    type: "search",
    value: filter,
    placeholder: "Filter",
    ariaLabel: "Filter scenarios",
  });
  search.dataset.key = "filter";
  search.hidden = names.length < WORTH_FILTERING && !filter;
  search.addEventListener("input", () => {
    filter = search.value;
    fill();
  });
  fill();
  return section("Scenarios", [action("New scenario", newScenario)], search, list);
}

/** @param {string[]} selected */
function campaignList(selected) {
  const rows = store.items("campaign").map((campaign) => {
    const members = new Set(campaign.statements.map(({ pieces }) => pieces[0]?.value));
    const choose = action(campaign.name, () => tick(members), { style: "entry" });
    choose.ariaPressed = String(members.size === selected.length && selected.every((name) => members.has(name)));
    const drop = action("×", () => store.apply([remove(campaign)]), {
      name: `Remove ${campaign.name}`,
      style: "plain",
    });
    return [choose, element("span", "quiet", String(members.size)), drop];
  });
  const save = action("Save selection", () => newCampaign(selected), {
    name: "Save selection as campaign",
    disabled: selected.length === 0,
  });
  return section("Campaigns", [save], menu(rows, "Tick scenarios to make one."));
}

/** @param {Record<string, string>} route */
export function scenariosView(route) {
  const scenarios = store.items("scenario");
  const [names, open] = [
    scenarios.map(({ name }) => name),
    scenarios.find(({ name }) => name === (route.scenario ?? name)),
  ];
  const selected = names.filter((name) => ticked.has(name));
  const side = [scenarioList(names, open?.name), campaignList(selected), historyMenu(5)];
  if (!open && names.length > 0)
    return columns(side, [empty("No such scenario", `The project has none named ${route.scenario} now.`)]);
  if (!open)
    return columns(side, [
      empty("No scenario yet", "A scenario sets inputs, runs the system and checks outputs. Begin with New scenario."),
    ]);
  return columns(side, [runTools(selected, open.name), ...scenarioEditor(open, route)]);
}
