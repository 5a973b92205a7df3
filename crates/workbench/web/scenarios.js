// The view of scenarios and campaigns.

import { ask } from "./api.js";
import { campaignEditor, entriesIn, newCampaign } from "./campaigns.js";
import { appendItem } from "./changes.js";
import { startDebugging } from "./debugger.js";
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
  matches,
  menu,
  notify,
  problems,
  quiet,
  redraw,
  searchBox,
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
  redraw("scenarios");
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

/** @param {object} selection */
async function check(selection) {
  await store.save();
  const { ready, case_count, diagnostics } = await ask("POST", "check", { ...selection, profile: work.profile });
  const outcome = `${ready ? "Ready" : "Not ready"} to run ${counted(case_count, "case")} in ${work.profile.toUpperCase()}.`;
  notify(ready ? "" : "failed", `${outcome} This is not a test verdict.`, problems(diagnostics));
}

/** @param {string} label @param {object} selection @param {Node[]} more */
function runTools(label, selection, ...more) {
  return toolbar(
    action(runLabel(label), () => work.run(selection), { key: "run", style: "primary" }),
    action(runLabel("Run in MIL and SIL"), () => work.run({ ...selection, profile: "mil,sil" })),
    action(runLabel("Run everything"), () => work.run({})),
    action(runLabel("Check"), () => check(selection)),
    ...more,
  );
}

/** Those that have cases. One with a parameter that lacks a value runs only when it is called. @param {string[]} names */
function runnable(names) {
  const compiled = new Set(store.compiled.scenarios.map(({ name }) => name));
  return store.valid ? names.filter((name) => compiled.has(name)) : names;
}

/** They take the ticked scenarios, or else the open one. @param {string[]} selected @param {string} open */
function scenarioTools(selected, open) {
  const scenarios = selected.length > 0 ? selected : runnable([open]);
  if (scenarios.length === 0) return toolbar(action(runLabel("Run everything"), () => work.run({})));
  const one = scenarios[0] === open ? "Run scenario" : "Run the ticked scenario";
  const debug = action(runLabel("Debug"), () => startDebugging(open));
  return runTools(scenarios.length > 1 ? `Run ${scenarios.length} scenarios` : one, { scenarios }, debug);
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
  const [list, able] = [element("div"), new Set(runnable(names))];
  const fill = () => {
    const found = names.filter((name) => matches(name, filter));
    const set = (/** @type {string[]} */ some) => (/** @type {boolean} */ checked) =>
      tick(checked ? [...ticked, ...some] : [...ticked].filter((name) => !some.includes(name)));
    const rows = found.slice(0, MOST_LISTED).map((name) => [
      Object.assign(checkbox(`Select ${name}`, ticked.has(name) && able.has(name), set([name])), {
        disabled: !able.has(name),
      }),
      link({ view: "scenarios", scenario: name }, name === open, name),
    ]);
    const all = [
      checkbox(
        "Select all",
        found.every((name) => ticked.has(name) || !able.has(name)),
        set(found),
      ),
      element("span", "quiet", `All ${found.length}`),
    ];
    list.replaceChildren(
      menu(found.length > 1 ? [all, ...rows] : rows, names.length > 0 ? "None matches." : "None yet."),
    );
    if (found.length > MOST_LISTED) list.append(quiet(`The first ${MOST_LISTED} are listed. Search finds the rest.`));
  };
  const search = searchBox("Search the scenarios", filter, (typed) => {
    filter = typed;
    fill();
  });
  search.hidden = names.length < WORTH_FILTERING && !filter;
  fill();
  return section("Scenarios", [action("New scenario", newScenario)], search, list);
}

/** @param {string[]} selected @param {string | undefined} open */
function campaignList(selected, open) {
  const rows = store
    .items("campaign")
    .map((campaign) => [
      link({ view: "scenarios", campaign: campaign.name }, campaign.name === open, campaign.name),
      element("span", "quiet", String(entriesIn(campaign).length)),
    ]);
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
  const selected = runnable(names).filter((name) => ticked.has(name));
  const campaign = store.items("campaign").find(({ name }) => name === route.campaign);
  const side = [
    scenarioList(names, campaign ? undefined : open?.name),
    campaignList(selected, campaign?.name),
    historyMenu(5),
  ];
  if (campaign)
    return columns(side, [runTools("Run campaign", { campaigns: [campaign.name] }), ...campaignEditor(campaign)]);
  if (!open && names.length > 0)
    return columns(side, [empty("No such scenario", `The project has none named ${route.scenario} now.`)]);
  if (!open)
    return columns(side, [
      empty("No scenario yet", "A scenario sets inputs, runs the system and checks outputs. Begin with New scenario."),
    ]);
  return columns(side, [scenarioTools(selected, open.name), ...scenarioEditor(open, route)]);
}
