// Starts the workbench, and draws the view that the address names.

import { adoptToken } from "./api.js";
import { debuggerView } from "./debugger.js";
import { focusOn } from "./dialog.js";
import { faultsView } from "./faults.js";
import { generationView } from "./generation.js";
import { missionsView } from "./missions.js";
import { requirementsView } from "./requirements.js";
import { resultsView } from "./results.js";
import { scenariosView } from "./scenarios.js";
import { editTools, statusCards } from "./status.js";
import { store } from "./store.js";
import { systemView } from "./system.js";
import { attempt, element, empty, link, notices, reachable, route } from "./ui.js";
import { work } from "./work.js";

/** Each is drawn again on the events that it follows. */
const VIEWS = [
  { name: "scenarios", title: "Scenarios", draw: scenariosView, follows: ["change", "finish"] },
  { name: "results", title: "Results", draw: resultsView, follows: ["finish"] },
  { name: "debug", title: "Debug", draw: debuggerView, follows: ["change"] },
  { name: "faults", title: "Faults", draw: faultsView, follows: ["change", "finish"] },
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

function scrollers() {
  return [...main.querySelectorAll(".side, .side .menu, .table, .drawing")];
}

/** Scrolls its list, and not the page. @param {Element} entry */
function reveal(entry) {
  const list = /** @type {Element} */ (entry.closest(".menu"));
  list.scrollBy(0, entry.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2);
}

/** Text with syntax errors may have pieces that a view does not expect. @param {(typeof VIEWS)[0]} view */
function drawn(view) {
  try {
    return view.draw(route());
  } catch (error) {
    if (store.valid) throw error;
    return empty("The project has errors", "This view shows once they are mended. Readiness lists them.");
  }
}

function draw() {
  if (!store.path) return;
  const [view, focused] = [currentView(), document.activeElement];
  /** @type {[number, number][]} */
  const scrolled = main.dataset.view === view.name ? scrollers().map((list) => [list.scrollLeft, list.scrollTop]) : [];
  project.textContent = store.path.split(/[/\\]/).at(-1) ?? "";
  document.title = `${view.title} · ${project.textContent} · ironbird`;
  tabs.replaceChildren(...VIEWS.map(({ name, title }) => link({ view: name }, name === view.name, title)));
  reachable(main, drawn(view));
  if (main.dataset.view !== view.name) scrollTo(0, 0);
  main.dataset.view = view.name;
  scrollers().forEach((list, at) => list.scrollTo(...(scrolled[at] ?? [0, 0])));
  if (scrolled.length === 0) main.querySelectorAll(".menu [aria-current]").forEach(reveal);
  if (focused instanceof HTMLElement || focused instanceof SVGElement)
    focusOn(focused.isConnected ? undefined : focused.dataset.key);
  // Its control has gone, and the keyboard should not start again from the top of the page.
  if (!focused?.isConnected && document.activeElement === document.body) main.focus({ preventScroll: true });
}

/** @param {Event} event */
function drawIfFollowed({ type }) {
  if (currentView().follows.includes(type)) draw();
}

adoptToken();
main.tabIndex = -1;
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
addEventListener("redraw", (event) => event instanceof CustomEvent && event.detail === currentView().name && draw());
// Another tab has edited the drafts.
addEventListener("storage", ({ key }) => key === store.key && attempt(() => store.refresh()));
work.poll();
