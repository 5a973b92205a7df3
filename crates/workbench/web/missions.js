// The view of missions: a tree, tables and a chart of the one text.

import { request } from "./api.js";
import { remove } from "./changes.js";
import { editText, rowTools, textButton } from "./editing.js";
import { missionChart } from "./mission-chart.js";
import {
  addEvent,
  addPath,
  addPhase,
  addProfile,
  editEvent,
  editPhase,
  editProfile,
  membersOf,
  newMission,
  readProfile,
} from "./mission-forms.js";
import { plotOf } from "./plotting.js";
import { store } from "./store.js";
import {
  action,
  code,
  columns,
  counted,
  element,
  empty,
  grouped,
  later,
  link,
  menu,
  quiet,
  section,
  table,
} from "./ui.js";
import { runLabel, work } from "./work.js";

/** @typedef {import("./source.js").Piece} Piece */

const BRANCHES = [
  { keyword: "phase", title: "Phases", add: addPhase },
  { keyword: "event", title: "Events", add: addEvent },
  { keyword: "path", title: "Paths", add: addPath },
  { keyword: "group", title: "Groups" },
  { keyword: "element", title: "Elements" },
];

/** Kept while neither the text nor the case changes. @type {{ key: unknown[], root: Node } | undefined} */
let previewed;

/** @param {Piece} mission @param {Piece} member @param {Piece | undefined} selected */
function memberLink(mission, member, selected) {
  return link(
    { view: "missions", mission: mission.name, [member.keyword]: member.name },
    member === selected,
    member.name,
  );
}

/** @param {Piece} mission @param {Piece | undefined} selected */
function tree(mission, selected) {
  return BRANCHES.flatMap(({ keyword, title, add }) => {
    const rows = membersOf(mission, keyword).map((member) => [memberLink(mission, member, selected)]);
    const tools = add ? [action("Add", () => add(mission), { name: `Add ${keyword}` })] : [];
    return add || rows.length > 0 ? [section(title, tools, menu(rows, "None yet."))] : [];
  });
}

/** @param {Piece} mission */
function scenariosOf(mission) {
  return store.compiled.scenarios.filter((scenario) => scenario.mission === mission.name);
}

/** Scenarios stand in the order of their paths. @param {Piece} mission @param {Piece} path */
function scenarioOf(mission, path) {
  return store.valid
    ? scenariosOf(mission)[chartOf(mission)?.paths.findIndex(({ name }) => name === path.name) ?? -1]
    : undefined;
}

/** @param {Piece} mission */
function chartOf(mission) {
  return store.compiled.systems.flatMap(({ missions }) => missions).find(({ name }) => name === mission.name);
}

/** @param {Piece} mission @param {Piece | undefined} selected */
function pathTable(mission, selected) {
  const rows = membersOf(mission, "path").map((path) => [
    path.pieces[2]?.text ?? "",
    memberLink(mission, path, selected),
    code(path.statements.map(({ text }) => text).join("\n")),
    grouped(scenarioOf(mission, path)?.cases ?? 0),
    element(
      "span",
      "tools",
      ...rowTools(path, `path ${path.name}`, () => editText(`Edit ${path.name}`, path.source, path.start, path.end)),
    ),
  ]);
  return section(
    "Path table",
    [],
    rows.length > 0
      ? table(["Class", "Path", "Route", "Cases", "Change"], rows)
      : quiet("Add phases, and then a nominal path through them."),
  );
}

/** @param {Piece} mission @param {Piece} owner A phase or an event. */
function segmentTable(mission, owner) {
  const rows = owner.statements.map((profile) => {
    const { signal, segments } = readProfile(profile);
    return [
      code(signal),
      code(segments),
      element("span", "tools", ...rowTools(profile, `segments of ${signal}`, () => editProfile(mission, profile))),
    ];
  });
  return rows.length > 0
    ? table(["Signal", "Segments", "Change"], rows)
    : quiet("It drives no signal, so each holds its value.");
}

/** @param {Piece} mission @param {Piece} member */
function memberPart(mission, member) {
  const title = `${member.keyword.replace(/^./, (first) => first.toUpperCase())} ${member.name}`;
  const always = [
    textButton(member),
    action("Remove", () => store.apply([remove(member)]), { name: `Remove ${member.name}` }),
  ];
  const edit = { phase: editPhase, event: editEvent }[member.keyword];
  if (!edit) return section(title, always, element("pre", "", member.text));
  const tools = [
    action("Drive a signal", () => addProfile(mission, member)),
    action("Edit", () => edit(member), { name: `Edit ${member.name}` }),
  ];
  return section(
    title,
    [...tools, ...always],
    quiet(member.between(2, member.block ? -1 : undefined)),
    segmentTable(mission, member),
  );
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

/** @param {Piece} mission @param {Piece | undefined} selected */
function preview(mission, selected) {
  const path = pathToPreview(mission, selected);
  const scenario = path && scenarioOf(mission, path);
  if (!path || !scenario) return [];
  const key = [store.sources, selected, path];
  if (!previewed?.key.every((held, at) => held === key[at])) {
    const owners = [...(selected ? [selected] : []), ...membersOf(mission, "phase")].filter(({ keyword }) =>
      ["phase", "event"].includes(keyword),
    );
    const signals = owners.flatMap(({ statements }) =>
      statements.map((profile) => readProfile(profile).signal.replaceAll("`", "")),
    );
    const trace = () => request("POST", "preview", { drafts: store.drafts, scenario: scenario.name });
    previewed = {
      key,
      root: later(async () => plotOf(await trace(), () => ({ marks: [], bands: [], signals })), "Tracing…"),
    };
  }
  return [
    section(
      "Preview",
      [],
      quiet(`The first case of ${path.name}, as it is edited now. This is not a test verdict.`),
      previewed.root,
    ),
  ];
}

/** @param {Record<string, string>} route */
export function missionsView(route) {
  const missions = store.items("mission");
  const mission = missions.find(({ name }) => name === route.mission) ?? missions.at(0);
  const create = action("New mission", newMission);
  if (!mission)
    return empty(
      "No mission yet",
      "A mission has phases, events and paths, and gives a case for each test point of each event.",
      create,
    );
  const selected = mission.statements.find(({ keyword, name }) => keyword !== "mission" && route[keyword] === name);
  const [chart, cases] = [chartOf(mission), scenariosOf(mission).reduce((sum, { cases }) => sum + cases, 0)];
  const list = missions.map((each) => [link({ view: "missions", mission: each.name }, each === mission, each.name)]);
  const run = action(runLabel("Run mission"), () => work.run({ missions: [mission.name] }), {
    key: "run",
    style: "primary",
  });
  const count = element("span", "badge", store.valid ? counted(cases, "case") : "has errors");
  return columns(
    [section("Missions", [create], menu(list, "")), ...tree(mission, selected)],
    [
      element("div", "heading", element("h1", "", `${mission.name} `, count), textButton(mission), run),
      element("p", "", mission.doc),
      ...(chart && chart.phases.length > 0
        ? [
            missionChart(chart, route),
            quiet("Events stand over the phases in which they can occur. Dots are test points."),
          ]
        : []),
      ...(selected && selected.keyword !== "path" ? [memberPart(mission, selected)] : []),
      pathTable(mission, selected),
      ...preview(mission, selected),
    ],
  );
}
