// Editing that is the same in every view: as text, in a file of one's choice, and after a conflict.

import { ask } from "./api.js";
import { splice } from "./changes.js";
import { asOptions, focusOn, openDialog, openForm } from "./dialog.js";
import { spelt } from "./source.js";
import { store } from "./store.js";
import { action, element, problems, quiet, section, toolbar } from "./ui.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./changes.js").Change} Change
 */

/** @param {string} title @param {import("./source.js").Source} source */
export function editText(title, source, start = 0, end = source.bytes.length) {
  openForm({
    title,
    verb: "Apply",
    fields: () => [{ key: "text", label: source.file.path, long: true }],
    values: { text: source.slice(start, end) },
    apply: ({ text }) => store.apply([splice(source, start, end, text)], true),
  });
}

/** @param {Piece} piece */
export function textButton(piece) {
  return action("Edit as text", () => editText(`Edit ${piece.name}`, piece.source, piece.start, piece.end), {
    key: `text ${piece.keyword}`,
  });
}

/** What is wrong inside a piece, to be shown beside it. @param {Piece} piece */
export function problemsIn(piece) {
  const own = store.diagnostics.filter(({ place }) => piece.holds(place));
  return own.length > 0 ? [problems(own.map((found) => ({ ...found, place: undefined })))] : [];
}

/** @param {string} name @param {() => unknown} edit @param {() => Change[]} remove */
export function rowTools(name, edit, remove) {
  return [
    action("Edit", edit, { name: `Edit ${name}`, style: "plain" }),
    action("Remove", () => store.apply(remove()), { name: `Remove ${name}`, style: "plain" }),
  ];
}

/**
 * The tools of one of several entries that have an order. The focus follows one that moves.
 * @param {(position: number) => string} name @param {number} at @param {number} count
 * @param {{ edit: () => unknown, swap: (first: number) => Change[], remove: () => Change[] }} work
 */
export function listTools(name, at, count, { edit, swap, remove }) {
  const mover = (/** @type {number} */ by) => {
    const label = (/** @type {number} */ position) => `Move ${name(position)} ${by < 0 ? "up" : "down"}`;
    const move = async () => {
      await store.apply(swap(Math.min(at, at + by)));
      [`Edit ${name(at + by)}`, label(at + by)].forEach(focusOn);
    };
    const disabled = at + by < 0 || at + by >= count;
    return action(by < 0 ? "↑" : "↓", move, { name: label(at), style: "plain", disabled });
  };
  return [...(count > 1 ? [mover(-1), mover(1)] : []), ...rowTools(name(at), edit, remove)];
}

/** @type {import("./dialog.js").Field} */
export const FILE_FIELD = {
  key: "file",
  label: "File",
  missing: "Enter a file.",
  prose: true,
  suggest: () => store.sources.map(({ file }) => file.path),
  hint: ({ file }) => (store.sources.some((source) => source.file.path === file) ? "" : "A new file."),
  fault: ({ file }) => !file.endsWith(".ib") && "A file's name ends in .ib.",
};

/** Asks which system is meant, where there are several. @returns {import("./dialog.js").Field[]} */
export function systemFields() {
  const systems = store.compiled.systems.map(({ name }) => spelt(name));
  return systems.length > 1 ? [{ key: "on", label: "System", options: asOptions(systems) }] : [];
}

/** Where a new item goes unless another file is named: beside the last of its kind. @param {string} keyword */
export function homeOf(keyword) {
  const written = store.items(keyword).filter((item) => !item.source.file.path.startsWith("generated/"));
  return (written.at(-1) ?? store.items("system")[0])?.source.file.path ?? store.sources[0].file.path;
}

/** @param {string} label @param {string[]} taken @returns {import("./dialog.js").Field} */
export function nameField(label, taken) {
  return {
    key: "name",
    label,
    missing: "Enter a name.",
    prose: true,
    fault: ({ name }) => taken.includes(name) && "That name is taken.",
  };
}

/** Either choice can be undone, so neither version is lost. @param {import("./source.js").Source} source */
export async function resolveConflict({ file: { path, text } }) {
  /** @type {import("./types.js").Project} */
  const saved = await ask("GET", "project");
  const found = saved.files.find((file) => file.path === path);
  const theirs = { path, text: found?.text ?? "", base: found?.hash ?? null };
  const choose =
    (/** @type {string[]} */ ...texts) =>
    async () => {
      for (const text of texts) await store.inTurn(() => store.record([{ ...theirs, text }]));
      dialog.close();
    };
  const dialog = openDialog(
    `${path} has changed on disk`,
    quiet("Marked lines are in one version only. Undo brings back the version that you do not choose."),
    element("div", "versions", version("Your draft", text, theirs.text), version("On disk", theirs.text, text)),
    toolbar(
      action("Cancel", () => dialog.close()),
      action("Use the file on disk", choose(theirs.text)),
      action("Keep my draft", choose(theirs.text, text)),
    ),
  );
}

/** @param {string} title @param {string} text @param {string} other */
function version(title, text, other) {
  const shared = new Set(other.split(/\r?\n/));
  const shown = element("pre");
  for (const line of text.split(/\r?\n/)) shown.append(element(shared.has(line) ? "span" : "mark", "", `${line}\n`));
  return section(title, [], shown);
}
