// Builds elements. Strings only ever become text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.map(asText));
  return made;
}

/** An element of SVG. @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children.map(asText));
  return made;
}

/** @param {Node | string} child */
function asText(child) {
  return typeof child === "string" ? printable(child) : child;
}

/** Spells out control characters, as the terminal report does. @param {string} text */
export function printable(text) {
  return text.replace(/[^\P{Cc}\t\n]/gu, (hidden) => `\\u{${hidden.charCodeAt(0).toString(16)}}`);
}

/** @param {string} label @param {() => void} action */
export function button(label, action) {
  const made = element("button", "", label);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} verdict */
export function badge(verdict) {
  return element("span", `badge ${verdict}`, verdict.replaceAll("_", " "));
}

/** @param {string[]} headings @param {(Node | string)[][]} rows */
export function table(headings, rows) {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = element("tbody");
  for (const row of rows) body.append(element("tr", "", ...row.map((cell) => element("td", "", cell))));
  return element("div", "table", element("table", "", element("thead", "", head), body));
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}
