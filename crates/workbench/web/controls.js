// The control that suits each field of a form.

import { element, matches, searchBox } from "./ui.js";

/**
 * @typedef {import("./dialog.js").Field} Field
 * @typedef {import("./dialog.js").Option} Option
 */

/** Beyond these, a list is searched by typing. */
const MOST = { choices: 150, checkboxes: 16 };

/** @param {Field} field */
export function isTyped({ options = [], many }) {
  return !many && options.length > MOST.choices;
}

/** @param {Option[]} options @param {string[]} ticked */
function checkboxes(options, ticked) {
  const unlisted = ticked.filter((value) => options.every(([each]) => each !== value)).map((value) => [value, value]);
  const labels = [...unlisted, ...options].map(([value, label = ""]) => {
    const box = Object.assign(element("input"), { type: "checkbox", value, checked: ticked.includes(value) });
    return element("label", "", box, label);
  });
  const search = searchBox("Search", "", (typed) => {
    for (const label of labels) label.hidden = !matches(label.textContent ?? "", typed);
  });
  search.hidden = labels.length <= MOST.checkboxes;
  const list = element("div", "choices", ...(labels.length > 0 ? labels : ["There is none."]));
  return Object.assign(element("div", "", search, list), { role: "group" });
}

/** @param {Option[]} options @param {string} value */
function select(options, value) {
  const made = element("select");
  const hasGroups = new Set(options.flatMap(([, , group]) => group ?? [])).size > 1;
  /** @type {Map<string, HTMLOptGroupElement>} */
  const groups = new Map();
  for (const [each, label, group] of options) {
    if (hasGroups && group && !groups.has(group))
      groups.set(group, made.appendChild(Object.assign(element("optgroup"), { label: group })));
    (groups.get(group ?? "") ?? made).append(new Option(label, each, false, each === value));
  }
  return made;
}

/** @param {Field} field @param {string} value @param {string[]} ticked The same, for a field of many. */
export function controlFor(field, value, ticked) {
  const { options, long, missing, many } = field;
  if (options && many) return checkboxes(options, ticked);
  if (!options || isTyped(field)) {
    const placeholder = options ? "Type to search" : "";
    return Object.assign(element(long ? "textarea" : "input"), {
      value,
      placeholder,
      spellcheck: false,
      autocomplete: "off",
    });
  }
  const isListed = options.some(([each]) => each === value) || (!value && !missing);
  return select(isListed ? options : [[value, value || "Choose…"], ...options], value);
}

/** @param {HTMLElement} control */
export function valueOf(control) {
  if ("value" in control) return String(control.value);
  return [...control.querySelectorAll("input")].flatMap((box) => (box.checked ? [box.value] : [])).join("\n");
}
