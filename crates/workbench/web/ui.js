// Small parts that every view uses, beside those of the report.

import { element, grouped } from "../../evidence/web/dom.js";
import { Refused } from "./api.js";

export { badge, element, grouped, shape, table } from "../../evidence/web/dom.js";

/** @typedef {Record<string, string | number>} Route */

export const notices = element("div", "notices");
notices.role = "status";

export function route() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Route} to */
export function address(to) {
  return `#${new URLSearchParams(Object.entries(to).map(([key, value]) => [key, String(value)]))}`;
}

/** @param {Route} to */
export function go(to) {
  location.hash = address(to);
}

/** Draws a view again, if it is the one that shows. @param {string} view */
export function redraw(view) {
  dispatchEvent(new CustomEvent("redraw", { detail: view }));
}

/** @param {Route} to @param {boolean} isCurrent @param {(Node | string)[]} children */
export function link(to, isCurrent, ...children) {
  const made = element("a", "", ...children);
  made.href = made.dataset.key = address(to);
  if (isCurrent) made.ariaCurrent = "true";
  return made;
}

/**
 * A button that shows what goes wrong in its work. Its key gives it the focus back when the view is drawn again.
 * @param {string} label @param {() => unknown} work
 * @param {{ name?: string, key?: string, style?: string, disabled?: boolean }} options
 */
export function action(label, work, { name, key = name ?? label, style = "", disabled = false } = {}) {
  const made = element("button", style, label);
  Object.assign(made, { type: "button", disabled, ariaLabel: name ?? null, title: name ?? "" });
  made.dataset.key = key;
  made.addEventListener("click", async () => {
    if (made.ariaBusy) return;
    made.ariaBusy = "true";
    await attempt(work);
    made.ariaBusy = null;
  });
  return made;
}

/** @param {() => unknown} work */
export async function attempt(work) {
  notices.replaceChildren();
  try {
    await work();
  } catch (error) {
    notify("failed", trouble(error));
  }
}

/** @param {string} tone @param {(Node | string)[]} children */
export function notify(tone, ...children) {
  const dismiss = action("×", () => {}, { name: "Dismiss", style: "plain" });
  notices.replaceChildren(element("div", `notice ${tone}`, element("div", "", ...children), dismiss));
}

/** @param {unknown} error */
export function trouble(error) {
  if (error instanceof Refused) return problems(error.diagnostics);
  return element("p", "", error instanceof Error ? error.message : String(error));
}

/** @param {import("./types.js").Diagnostic[]} diagnostics */
export function problems(diagnostics) {
  return shortList(diagnostics, ({ code, message, hint, place }) => [
    element("p", "", `${message} `, element("code", "quiet", code)),
    ...(place
      ? [element("p", "", element("code", "quiet", `${place.file}:${place.line}  `), element("code", "", place.source))]
      : []),
    ...(hint ? [quiet(hint)] : []),
  ]);
}

/** @template T @param {T[]} items @param {(item: T) => (Node | string)[]} show */
export function shortList(items, show, most = 20) {
  const rest = items.length > most ? [element("li", "quiet", `and ${grouped(items.length - most)} more`)] : [];
  return element("ul", "problems", ...items.slice(0, most).map((item) => element("li", "", ...show(item))), ...rest);
}

/** @param {string} text */
export function quiet(text) {
  return element("p", "quiet", text);
}

/** @param {string} text */
export function code(text) {
  return element("code", "", text);
}

/** @param {(Node | string)[]} children */
export function toolbar(...children) {
  return element("div", "toolbar", ...children);
}

/** @param {string} title @param {Node[]} tools @param {Node[]} children */
export function section(title, tools, ...children) {
  return element("section", "", element("div", "heading", element("h2", "", title), ...tools), ...children);
}

/** @param {string} title @param {string} advice @param {Node[]} tools */
export function empty(title, advice, ...tools) {
  return element("div", "empty", element("h1", "", title), quiet(advice), ...tools);
}

/** @param {Node[]} side @param {Node[]} body */
export function columns(side, body) {
  return element("div", "columns", element("div", "side", ...side), element("div", "body", ...body));
}

/** @param {(Node | string)[][]} entries @param {string} otherwise */
export function menu(entries, otherwise) {
  return entries.length > 0
    ? element("ul", "menu", ...entries.map((entry) => element("li", "", ...entry)))
    : quiet(otherwise);
}

/** @param {string} name @param {[string, string][]} options Values and labels. @param {string} value @param {(value: string) => unknown} work */
export function chooser(name, options, value, work) {
  const made = element("select", "", ...options.map(([each, label]) => new Option(label, each, false, each === value)));
  made.ariaLabel = made.dataset.key = name;
  made.addEventListener("change", () => attempt(() => work(made.value)));
  return made;
}

/** @param {string} name @param {string} value @param {(value: string) => void} change */
export function searchBox(name, value, change) {
  const box = Object.assign(element("input"), { type: "search", value, placeholder: "Search", ariaLabel: name });
  box.dataset.key = name;
  box.addEventListener("input", () => change(box.value));
  return box;
}

/** In any letter case. @param {string} text @param {string} sought */
export function matches(text, sought) {
  return text.toLowerCase().includes(sought.trim().toLowerCase());
}

/** Nothing where there is no choice. @param {number} cases @param {(number: number) => unknown} choose From 1. */
export function caseChooser(cases, choose) {
  const number = Object.assign(element("input", "page"), { type: "number", min: 1, max: cases, value: 1 });
  number.addEventListener("change", () => {
    number.valueAsNumber = Math.max(1, Math.min(Math.floor(number.valueAsNumber) || 1, cases));
    choose(number.valueAsNumber);
  });
  return cases > 1 ? [element("label", "quiet", "Case ", number, ` of ${grouped(cases)}`)] : [];
}

/** Holds what is still being fetched. @param {() => Promise<Node>} make */
export function later(make, waiting = "Loading…") {
  const place = element("div", "later", quiet(waiting));
  make()
    .catch(trouble)
    .then((made) => reachable(place, made));
  return place;
}

/** Fills a place, and lets the keyboard scroll whatever overflows in it. @param {HTMLElement} place @param {Node[]} children */
export function reachable(place, ...children) {
  place.replaceChildren(...children);
  for (const box of place.querySelectorAll(".table, pre, .drawing")) box.setAttribute("tabindex", "0");
}

/** @param {string} text */
export function capitalised(text) {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {import("./types.js").Counts} counts */
export function total(counts) {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

/** Tiles over a bar. @param {[string, number][]} counts By status. */
export function tally(counts) {
  const tiles = counts.map(([status, count]) =>
    element("div", `tile ${count ? status : ""}`, element("b", "", grouped(count)), element("span", "", status)),
  );
  const shares = counts.flatMap(([status, count]) => {
    const share = element("i", status);
    share.style.flexGrow = String(count);
    return count ? [share] : [];
  });
  return element("div", "", element("div", "tiles", ...tiles), element("div", "bar", ...shares));
}

/** Where a scenario, or the mission that makes it, is edited. @param {{ name: string, mission?: string | null }} scenario */
export function scenarioLink({ name, mission }) {
  return link(mission ? { view: "missions", mission } : { view: "scenarios", scenario: name }, false, name);
}
