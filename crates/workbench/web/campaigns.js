// The editor of one campaign: its scenarios, and the sweeps and repeats of all of them or of one.

import { SETTINGS } from "./actions.js";
import { append, appendItem, remove } from "./changes.js";
import { asOptions, chosen, openForm } from "./dialog.js";
import { FILE_FIELD, homeOf, nameField, textButton } from "./editing.js";
import { quoted } from "./source.js";
import { openStep, settingRow } from "./step-forms.js";
import { store } from "./store.js";
import { action, counted, element, go, quiet, scenarioLink, section } from "./ui.js";

/** @typedef {import("./source.js").Piece} Piece */

const VARIATIONS = { sweep: SETTINGS.sweep, repeat: SETTINGS.repeat };

/** @param {Piece} campaign */
export function entriesIn(campaign) {
  return campaign.statements.filter(({ keyword }) => !keyword);
}

/** @param {string[]} names */
export function newCampaign(names) {
  const members = names.map((name) => `  ${quoted(name)}\n`).join("");
  const taken = store.items("campaign").map(({ name }) => name);
  openForm({
    title: `Save ${counted(names.length, "scenario")} as a campaign`,
    verb: "Create",
    values: { file: homeOf("campaign") },
    fields: () => [nameField("Campaign name", taken), FILE_FIELD],
    apply: async ({ name, file }) => {
      await store.apply([appendItem(store.source(file), `campaign ${quoted(name)} {\n${members}}`)], true);
      go({ view: "scenarios", campaign: name });
    },
  });
}

/** @param {Piece} campaign */
function addScenarios(campaign) {
  const held = entriesIn(campaign).map(({ pieces }) => pieces[0].value);
  const names = store.compiled.scenarios.map(({ name }) => name).filter((name) => !held.includes(name));
  openForm({
    title: `Add to ${campaign.name}`,
    verb: "Add",
    fields: () => [
      { key: "names", label: "Scenarios", missing: "Tick a scenario.", options: asOptions(names), many: true },
    ],
    apply: ({ names }) => store.apply([append(campaign, ...chosen(names).map(quoted))], true),
  });
}

/** @param {Piece} entry */
function scenarioOf(entry) {
  return store.compiled.scenarios.find(({ name }) => name === entry.pieces[0].value);
}

/** @param {Piece} entry */
function entryRow(entry) {
  const [name, scenario] = [entry.pieces[0].value, scenarioOf(entry)];
  const system = store.compiled.systems[scenario?.system ?? 0];
  const mission = scenario ? scenario.mission : store.items("mission").find((each) => each.name === name)?.name;
  const vary = () => openStep(`Vary ${name}`, system, VARIATIONS, { action: "sweep" }, (text) => append(entry, text));
  const own = entry.statements.map((step) => settingRow(system, step, VARIATIONS));
  return element(
    "li",
    "",
    element("span", "grow", scenarioLink({ name, mission })),
    action("Sweep or repeat", vary, { name: `Sweep or repeat ${name}`, style: "plain" }),
    action("Remove", () => store.apply([remove(entry)]), { name: `Remove ${name}`, style: "plain" }),
    ...(own.length > 0 ? [element("ul", "steps", ...own)] : []),
  );
}

/** @param {Piece} campaign */
export function campaignEditor(campaign) {
  const entries = entriesIn(campaign);
  const system = store.compiled.systems[(entries[0] && scenarioOf(entries[0])?.system) ?? 0];
  const add = (/** @type {string} */ label, /** @type {string} */ key) =>
    action(label, () => openStep(label, system, VARIATIONS, { action: key }, (text) => append(campaign, text)));
  const settings = campaign.statements
    .filter(({ keyword }) => keyword)
    .map((step) => settingRow(system, step, VARIATIONS));
  const drop = async () => {
    await store.apply([remove(campaign)]);
    go({ view: "scenarios" });
  };
  return [
    element("div", "heading", element("h1", "", campaign.name), textButton(campaign), action("Delete", drop)),
    quiet(`Campaign · ${campaign.source.file.path}:${campaign.line} · ${counted(entries.length, "scenario")}`),
    element("p", "", campaign.doc),
    section(
      "Scenarios in it",
      [action("Add scenarios", () => addScenarios(campaign))],
      entries.length > 0 ? element("ul", "steps", ...entries.map(entryRow)) : quiet("None yet."),
    ),
    section(
      "Sweeps and repeats",
      [add("Add sweep", "sweep"), add("Repeat", "repeat")],
      settings.length > 0 ? element("ul", "steps", ...settings) : quiet("They apply to all its scenarios."),
    ),
  ];
}
