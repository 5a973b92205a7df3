// Starts the workbench, and draws the view that the address names.

import { adoptToken } from "./api.js";
import { focusOn } from "./dialog.js";
import { generationView } from "./generation.js";
import { missionsView } from "./missions.js";
import { requirementsView } from "./requirements.js";
import { resultsView } from "./results.js";
import { scenariosView } from "./scenarios.js";
import { editTools, statusCards } from "./status.js";
import { store } from "./store.js";
import { systemView } from "./system.js";
import { attempt, element, link, notices, reachable, route } from "./ui.js";
import { work } from "./work.js";

/** Each is drawn again on the events that it follows. */
const VIEWS = [
  { name: "scenarios", title: "Scenarios", draw: scenariosView, follows: ["change", "finish"] },
  { name: "results", title: "Results", draw: resultsView, follows: ["finish"] },
  { name: "requirements", title: "Requirements", draw: requirementsView, follows: ["change", "finish"] },
  { name: "missions", title: "Missions", draw: missionsView, follows: ["change"] },
  { name: "system", title: "System", draw: systemView, follows: ["change"] },
  { name: "generate", title: "Generate", draw: generationView, follows: ["change", "finish"] },
];

const [main, tabs, project, outage] = [
  element("main"),
  element("nav"),
  element("span", "quiet"),
  element("div", "notice failed"),
];

function currentView() {
  return VIEWS.find(({ name }) => name === route().view) ?? VIEWS[0];
}

function sideLists() {
  return [...main.querySelectorAll(".side, .side .menu")];
}

function draw() {
  if (!store.path) return;
  const [view, focused] = [currentView(), document.activeElement];
  const scrolled = main.dataset.view === view.name ? sideLists().map((list) => list.scrollTop) : [];
  project.textContent = store.path.split(/[/\\]/).at(-1) ?? "";
  document.title = `${view.title} · ${project.textContent} · ironbird`;
  tabs.replaceChildren(...VIEWS.map(({ name, title }) => link({ view: name }, name === view.name, title)));
  reachable(main, view.draw(route()));
  if (main.dataset.view !== view.name) scrollTo(0, 0);
  main.dataset.view = view.name;
  sideLists().forEach((list, at) => list.scrollTo(0, scrolled[at] ?? 0));
  if (focused instanceof HTMLElement || focused instanceof SVGElement)
    focusOn(focused.isConnected ? undefined : focused.dataset.key);
}

/** @param {Event} event */
function drawIfFollowed({ type }) {
  if (currentView().follows.includes(type)) draw();
}

adoptToken();
Object.assign(outage, { hidden: true, role: "alert" });
const bar = element("div", "top", element("b", "brand", "ironbird"), project, tabs, editTools());
document.body.append(element("header", "", bar, statusCards(), outage, notices), main);
store.addEventListener("change", drawIfFollowed);
work.addEventListener("finish", drawIfFollowed);
work.addEventListener("progress", () => {
  outage.hidden = !work.outage;
  if (work.outage && work.outage.textContent !== outage.textContent) outage.replaceChildren(work.outage);
  document.body.classList.toggle("unread", !store.path);
});
addEventListener("hashchange", () => {
  if (adoptToken()) work.poll();
  notices.replaceChildren();
  draw();
  const target = main.querySelector(".target");
  if (target instanceof HTMLElement) target.focus();
});
addEventListener("redraw", draw);
// Another tab has edited the drafts.
addEventListener("storage", ({ key }) => key === store.key && attempt(() => store.refresh()));
work.poll();
