// The status cards, and the tools that save and undo. They change in place, so that a click is never lost.

import { openDialog } from "./dialog.js";
import { editText, resolveConflict } from "./editing.js";
import { store } from "./store.js";
import { action, chooser, counted, element, grouped, problems, toolbar, total } from "./ui.js";
import { work } from "./work.js";

/** @param {string} title @param {Node[]} children */
function card(title, ...children) {
  const made = element("div", "card", element("span", "tool", title), element("div", "", ...children));
  Object.assign(made, { role: "group", ariaLabel: title });
  return made;
}

/** @param {HTMLElement} place @param {string} tone @param {string} text */
function say(place, tone, text) {
  Object.assign(place, { className: `state ${tone}`, textContent: text });
}

function showProblems() {
  const named = store.sources.filter(({ file }) => store.diagnostics.some(({ place }) => place?.file === file.shown));
  const edit = (/** @type {import("./source.js").Source} */ source) => () => {
    dialog.close();
    editText("Edit the file", source);
  };
  const tools = named.slice(0, 5).map((source) => action(`Edit ${source.file.path}`, edit(source)));
  const dialog = openDialog(
    "Problems",
    problems(store.diagnostics),
    toolbar(
      ...tools,
      action("Close", () => dialog.close()),
    ),
  );
}

function definitionCard() {
  const state = element("b");
  const resolve = action("Resolve", () => resolveConflict(store.conflicts[0]));
  store.addEventListener("change", () => {
    resolve.hidden = store.conflicts.length === 0;
    if (!resolve.hidden) say(state, "failed", "Changed on disk too");
    else if (store.drafts.length > 0) say(state, "warning", "Unsaved changes");
    else say(state, "passed", "Saved");
  });
  return card("Definition", state, resolve);
}

function readinessCard() {
  const [state, show] = [element("b"), action("Show", showProblems, { name: "Show problems" })];
  store.addEventListener("change", () => {
    const errors = store.diagnostics.filter(({ severity }) => severity === "error").length;
    show.hidden = store.diagnostics.length === 0;
    if (errors > 0) say(state, "failed", counted(errors, "error"));
    else say(state, "passed", show.hidden ? "Ready" : `Ready, ${counted(store.diagnostics.length, "warning")}`);
  });
  return card("Readiness", state, show);
}

function executionCard() {
  const [state, bar, cancel] = [
    element("b"),
    element("progress"),
    action("Cancel", () => work.cancel(), { name: "Cancel the run" }),
  ];
  bar.ariaLabel = "Progress";
  work.addEventListener("progress", () => {
    const [{ job }, [last]] = [work, work.history];
    bar.hidden = cancel.hidden = !work.isRunning;
    if (!job || !work.isRunning) {
      const passed = last && `${grouped(last.counts.passed)}/${grouped(total(last.counts))}`;
      return say(state, last?.verdict ?? "", last ? `Last run: ${last.verdict} · ${passed}` : "Idle");
    }
    const what = job.kind === "runs" ? `${grouped(job.done)}/${grouped(job.total)}` : "Generating";
    say(state, job.counts.failed + job.counts.error > 0 ? "failed" : "", `${what} · ${Math.floor(job.seconds)} s`);
    if (job.done > 0) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
  });
  return card("Execution", state, cancel, bar);
}

export function statusCards() {
  const profile = chooser(
    "Profile",
    [
      ["mil", "MIL · the model"],
      ["sil", "SIL · C and stand-ins"],
    ],
    work.profile,
    (chosen) => work.choose(chosen),
  );
  return element("div", "cards", card("Runs in", profile), definitionCard(), readinessCard(), executionCard());
}

export function editTools() {
  const undo = action("Undo", () => store.travel("undos"));
  const redo = action("Redo", () => store.travel("redos"));
  const save = action("Save", () => store.save(), { style: "primary" });
  const update = () => {
    [undo.disabled, redo.disabled, save.disabled] = [store.undos, store.redos, store.drafts].map(
      (held) => held.length === 0,
    );
  };
  for (const event of ["change", "undoable"]) store.addEventListener(event, update);
  addEventListener("keydown", (event) => {
    const button = { s: save, z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
    if (!button || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
    if (button !== save && event.target instanceof HTMLInputElement && event.target.type !== "checkbox") return;
    event.preventDefault();
    button.click();
  });
  update();
  return toolbar(undo, redo, save);
}
