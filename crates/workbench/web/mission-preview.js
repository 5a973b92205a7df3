// The signals of one case of a mission, as it is edited now.

import { request } from "./api.js";
import { membersOf } from "./mission-forms.js";
import { plotOf } from "./plotting.js";
import { profilesOf } from "./segments.js";
import { store } from "./store.js";
import { caseChooser, element, later, quiet, section } from "./ui.js";

/** @typedef {import("./source.js").Piece} Piece */

/** Kept while neither the text nor the selection changes. @type {{ key: unknown[], root: Node } | undefined} */
let previewed;

/** @param {Piece} mission */
export function chartOf(mission) {
  return store.compiled.systems.flatMap(({ missions }) => missions).find(({ name }) => name === mission.name);
}

/** @param {Piece} mission */
export function scenariosOf(mission) {
  return store.compiled.scenarios.filter((scenario) => scenario.mission === mission.name);
}

/** @param {Piece} mission @param {Piece} path */
export function scenarioOf(mission, path) {
  return store.valid ? scenariosOf(mission).find(({ name }) => name === `${mission.name}/${path.name}`) : undefined;
}

/** A path that shows what is selected. @param {Piece} mission @param {Piece | undefined} selected */
function pathToPreview(mission, selected) {
  const chart = chartOf(mission);
  const shows = (/** @type {import("./types.js").Path} */ { name, legs, triggers }) => {
    const names = [
      ...legs.flat().map((phase) => chart?.phases[phase].name),
      ...triggers.map(({ event }) => chart?.events[event].name),
    ];
    return selected?.keyword === "path" ? name === selected.name : names.includes(selected?.name);
  };
  const name = (chart?.paths.find(shows) ?? chart?.paths[0])?.name;
  return membersOf(mission, "path").find((path) => path.name === name);
}

/** A band for each stretch in which a phase's signal is true. @param {Piece} mission @param {import("./plotting.js").Trace} trace */
function phaseBands(mission, { time, signals }) {
  const bands = membersOf(mission, "phase").flatMap(({ name: label }) => {
    const values = signals.find(({ name }) => name === `${mission.name}.${label}`)?.values ?? new Float64Array();
    const found = [];
    for (let first = values.indexOf(1); first > 0;) {
      const next = values.indexOf(0, first);
      found.push({ label, from: time[first - 1], to: time[(next < 0 ? time.length : next) - 1] });
      first = next < 0 ? -1 : values.indexOf(1, next);
    }
    return found;
  });
  return bands.sort((a, b) => a.from - b.from);
}

/** Those that the selection drives come first. @param {Piece} mission @param {Piece | undefined} selected @param {Piece} path */
function signalsToShow(mission, selected, path) {
  const words = path.statements.flatMap(({ pieces }) => pieces.map(({ value }) => value));
  const events = membersOf(mission, "event").filter(({ name }) => words.includes(name));
  const owners = [...(selected ? [selected] : []), ...events, ...membersOf(mission, "phase")];
  const profiles = owners.filter(({ keyword }) => ["phase", "event"].includes(keyword)).flatMap(profilesOf);
  return profiles.map(({ signal }) => signal.replaceAll("`", ""));
}

/** @param {Piece} mission @param {Piece | undefined} selected @param {Piece} path @param {{ name: string, cases: number }} scenario */
function previewOf(mission, selected, path, { name, cases }) {
  const [place, signals] = [element("div", "framed"), signalsToShow(mission, selected, path)];
  const show = (/** @type {number} */ number) => {
    const trace = () =>
      request("POST", "preview?format=packed", { drafts: store.drafts, scenario: name, case: number - 1 });
    const plot = async () =>
      plotOf(await trace(), (traced) => ({ marks: [], bands: phaseBands(mission, traced), signals }));
    place.replaceChildren(later(plot, "Tracing…"));
  };
  show(1);
  const note = quiet("As it is edited now. This is not a test verdict.");
  return section(`Preview of ${path.name}`, caseChooser(cases, show), note, place);
}

/** @param {Piece} mission @param {Piece | undefined} selected */
export function preview(mission, selected) {
  const path = pathToPreview(mission, selected);
  const scenario = path && scenarioOf(mission, path);
  if (!path || !scenario?.cases) return [];
  const key = [store.sources, selected, path];
  if (!previewed?.key.every((held, at) => held === key[at]))
    previewed = { key, root: previewOf(mission, selected, path, scenario) };
  return [previewed.root];
}
