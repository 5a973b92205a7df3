// The view of missions: a tree, tables and a chart of the one text.

import { remove } from "./changes.js";
import { problemsIn, rowTools, textButton } from "./editing.js";
import { entriesOf } from "./lists.js";
import { missionChart } from "./mission-chart.js";
import { membersOf, newMission, openMember } from "./mission-forms.js";
import { chartOf, preview, scenarioOf, scenariosOf } from "./mission-preview.js";
import { routeTable, routeText } from "./routes.js";
import { segmentTable } from "./segments.js";
import { store } from "./store.js";
import {
  action,
  capitalised,
  code,
  columns,
  counted,
  element,
  empty,
  grouped,
  link,
  menu,
  quiet,
  section,
  table,
} from "./ui.js";
import { runLabel, work } from "./work.js";

/** @typedef {import("./source.js").Piece} Piece */

const BRANCHES = { phase: "Phases", event: "Events", path: "Paths", group: "Groups", element: "Elements" };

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
  return Object.entries(BRANCHES).map(([keyword, title]) => {
    const rows = membersOf(mission, keyword).map((member) => [memberLink(mission, member, selected)]);
    const add = action("Add", () => openMember(mission, keyword), { name: `Add ${keyword}`, style: "plain" });
    return section(title, [add], menu(rows, "None yet."));
  });
}

/** @param {Piece} mission @param {Piece | undefined} selected */
function pathTable(mission, selected) {
  const rows = membersOf(mission, "path").map((path) => [
    path.pieces[2]?.text ?? "",
    memberLink(mission, path, selected),
    code(routeText(path)),
    grouped(scenarioOf(mission, path)?.cases ?? 0),
    element(
      "span",
      "tools",
      ...rowTools(
        `path ${path.name}`,
        () => openMember(mission, "path", path),
        () => [remove(path)],
      ),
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

/** @param {Piece} mission @param {Piece} member */
function contents(mission, member) {
  if (member.keyword === "path") return routeTable(mission, member);
  if (["phase", "event"].includes(member.keyword)) return segmentTable(mission, member);
  return {
    tools: [],
    shown: element("p", "tags", ...entriesOf(member).map((entry) => element("code", "tag", entry))),
  };
}

/** @param {Piece} mission @param {Piece} member */
function memberPart(mission, member) {
  const [{ keyword, name, doc }, { tools: own, shown }] = [member, contents(mission, member)];
  const tools = [
    ...own,
    action("Edit", () => openMember(mission, keyword, member), { name: `Edit ${name}` }),
    textButton(member),
    action("Remove", () => store.apply([remove(member)]), { name: `Remove ${name}` }),
  ];
  const registered = keyword === "path" ? membersOf(member, "category", "frequency", "verifies") : [];
  const facts = [member.between(2, member.block ? -1 : undefined), ...registered.map(({ text }) => text), doc];
  return section(`${capitalised(keyword)} ${name}`, tools, quiet(facts.filter(Boolean).join(" · ")), shown);
}

/** @param {Record<string, string>} route */
export function missionsView(route) {
  const missions = store.items("mission");
  const mission = missions.find(({ name }) => name === route.mission) ?? missions.at(0);
  const create = action("New mission", newMission, { style: mission ? "" : "primary" });
  if (!mission)
    return empty(
      "No mission yet",
      "A mission has phases, events and paths, and gives a case for each test point of each event.",
      create,
    );
  const selected = mission.statements.find(({ keyword, name }) => keyword in BRANCHES && route[keyword] === name);
  const [chart, cases] = [chartOf(mission), scenariosOf(mission).reduce((sum, { cases }) => sum + cases, 0)];
  const list = missions.map((each) => [link({ view: "missions", mission: each.name }, each === mission, each.name)]);
  const run = action(runLabel("Run mission"), () => work.run({ missions: [mission.name] }), {
    key: "run",
    style: "primary",
  });
  const count = element("span", "badge", store.valid ? counted(cases, "case") : "has errors");
  const paths = pathTable(mission, selected);
  return columns(
    [section("Missions", [create], menu(list, "")), element("div", "tree", ...tree(mission, selected))],
    [
      element("div", "heading", element("h1", "", `${mission.name} `, count), textButton(mission), run),
      element("p", "", mission.doc),
      ...problemsIn(mission).map((list) => element("div", "notice warning", list)),
      ...(chart && chart.phases.length > 0
        ? [
            missionChart(chart, route),
            quiet("Events stand over the phases in which they can occur. Dots are test points."),
          ]
        : []),
      ...(selected ? [memberPart(mission, selected)] : []),
      ...(selected ? [...preview(mission, selected), paths] : [paths, ...preview(mission, selected)]),
    ],
  );
}
