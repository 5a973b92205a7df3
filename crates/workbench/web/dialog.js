// Forms in a dialog. One with a field missing cannot be applied, and says what is missing.

import { controlFor, isTyped, valueOf } from "./controls.js";
import { endsInComment } from "./source.js";
import { action, element, reachable, toolbar, trouble } from "./ui.js";

/**
 * @typedef {Record<string, string>} Values
 * @typedef {[string, string, string?]} Option A value, its label, and the heading that it stands under.
 *
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string} [missing] What to say while it is empty. Without this it may stay so.
 * @property {Option[]} [options] One of them is chosen.
 * @property {(values: Values) => string[]} [suggest]
 * @property {(values: Values) => string} [hint]
 * @property {(values: Values) => string | false} [fault]
 * @property {boolean} [long] It takes many lines, which are kept as they are typed.
 * @property {boolean} [prose] It is not code, so `//` starts no comment in it.
 * @property {boolean} [many] Any number of the options are ticked. Its value has one on each line.
 * @property {boolean} [narrow] It shares its row with another.
 * @property {boolean} [steers] Which fields there are depends on it.
 *
 * @typedef {object} Form
 * @property {string} title
 * @property {string} verb
 * @property {(values: Values) => Field[]} fields
 * @property {Values} [values]
 * @property {(values: Values) => Promise<unknown>} apply
 */

/** @param {string} title @param {Node[]} children */
export function openDialog(title, ...children) {
  const dialog = element("dialog");
  const opener = document.activeElement instanceof HTMLElement ? document.activeElement.dataset.key : undefined;
  reachable(dialog, element("h2", "", title), ...children);
  dialog.ariaLabel = title;
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (!document.querySelector("dialog")) focusOn(opener);
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string | undefined} key */
export function focusOn(key) {
  const found = key === undefined ? null : document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (found instanceof HTMLElement) found.focus({ preventScroll: true });
}

/** What is ticked in a field of many. @param {string} [value] */
export function chosen(value = "") {
  return value.split("\n").flatMap((line) => line.trim() || []);
}

/** @param {Field} field @param {Values} values */
function fieldRow(field, values) {
  const held = values[field.key] ?? "";
  // A box of one line would drop the line breaks, and a comment would then swallow what followed it.
  const control = controlFor({ ...field, long: field.long || held.includes("\n") }, held, chosen(held));
  const isClause = !field.prose && !field.long && !field.options;
  const [label, hint, list] = [element("label", "", field.label), element("p", "quiet"), element("datalist")];
  control.id = label.htmlFor = control.dataset.key = `field-${field.key}`;
  [hint.id, list.id] = [`hint-${field.key}`, `list-${field.key}`];
  control.setAttribute("aria-describedby", hint.id);
  if (field.many) control.ariaLabel = field.label;
  const suggest = field.suggest ?? (isTyped(field) ? () => field.options?.map(([value]) => value) ?? [] : undefined);
  if (suggest) control.setAttribute("list", list.id);
  const read = () => (values[field.key] = field.long ? valueOf(control) : valueOf(control).trim());
  const update = () => {
    hint.textContent = field.hint?.(values) ?? "";
    const suggested = suggest?.(values) ?? [];
    if (String(suggested) !== list.dataset.held) list.replaceChildren(...suggested.map((value) => new Option(value)));
    list.dataset.held = String(suggested);
    if (isClause && endsInComment(values[field.key])) return `${field.label} takes no comment. Edit as text for that.`;
    return values[field.key] ? field.fault?.(values) : field.missing;
  };
  read();
  return {
    field,
    control,
    read,
    update,
    root: element("div", field.narrow ? "field narrow" : "field", label, control, hint, list),
  };
}

/** @param {Form} form */
export function openForm({ title, verb, fields, values = {}, apply }) {
  const [place, lacks, submit] = [
    element("div", "fields"),
    element("div", "lacks"),
    element("button", "primary", verb),
  ];
  lacks.role = "status";
  /** @type {ReturnType<typeof fieldRow>[]} */
  let rows = [];
  const update = () => {
    const faults = rows.flatMap((row) => row.update() || []);
    lacks.replaceChildren(...faults.map((fault) => element("p", "", fault)));
    submit.disabled = faults.length > 0;
  };
  const lay = (/** @type {(typeof rows)[0] | undefined} */ kept) => {
    // The control in use stays where it is, and so keeps its focus and its caret.
    rows = fields(values).map((field) => (field.key === kept?.field.key ? kept : fieldRow(field, values)));
    for (const root of [...place.children]) if (root !== kept?.root) root.remove();
    const [roots, at] = [rows.map((row) => row.root), kept ? rows.indexOf(kept) : -1];
    place.prepend(...roots.slice(0, Math.max(0, at)));
    place.append(...roots.slice(at + 1));
    update();
  };
  const form = element(
    "form",
    "",
    place,
    lacks,
    toolbar(
      action("Cancel", () => dialog.close()),
      submit,
    ),
  );
  form.addEventListener("input", ({ target }) => {
    const row = rows.find(({ control }) => target instanceof Node && control.contains(target));
    row?.read();
    if (row?.field.steers) lay(row);
    else update();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit.disabled = true;
    const refused = (/** @type {unknown} */ error) => {
      lacks.replaceChildren(element("div", "notice failed", trouble(error)));
      submit.disabled = false;
    };
    apply(values).then(() => dialog.close(), refused);
  });
  lay(undefined);
  const dialog = openDialog(title, form);
  guardTypedText(dialog, lacks);
}

/** Escape is easily hit, and many typed lines would go with it. @param {HTMLDialogElement} dialog @param {HTMLElement} place */
function guardTypedText(dialog, place) {
  let isAtRisk = false;
  dialog.addEventListener("input", ({ target }) => (isAtRisk ||= target instanceof HTMLTextAreaElement));
  dialog.addEventListener("cancel", (event) => {
    if (!isAtRisk) return;
    isAtRisk = false;
    event.preventDefault();
    place.replaceChildren(element("p", "", "Press Escape again to discard what you typed."));
  });
}

/** @param {string[]} values @returns {[string, string][]} */
export function asOptions(values) {
  return values.map((value) => [value, value]);
}
