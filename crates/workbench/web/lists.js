// Edits of lists within statements: segments, the steps of a route, and the members of a group. Comments stay.

import { append, remove, splice } from "./changes.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./source.js").Stretch} Stretch
 * @typedef {(text: string, before: string) => string} Joint The mark that goes ahead of an entry, if any.
 */

const MARK = /^(\s*)(,|->)/;

/** @param {string} gap @param {string} mark */
function withMark(gap, mark) {
  const held = MARK.exec(gap)?.[2] ?? /^\s*(;)\s*$/.exec(gap)?.[1] ?? "";
  if (held === mark) return gap;
  const bare = held ? gap.replace(held, "").replace(/^ +/, " ") || " " : gap;
  // A new line ends a statement as well as a semicolon does.
  if (mark === ";" && bare.includes("\n")) return bare;
  return `${mark === "->" ? " " : ""}${mark}${bare}`;
}

/** Entries in a row, with a mark between them. Each method gives the change that it would make. */
export class List {
  /** @param {Stretch[]} entries At least one. @param {Joint} joint */
  constructor(entries, joint) {
    this.entries = entries;
    this.joint = joint;
    this.source = entries[0].source;
    this.texts = entries.map(({ text }) => text);
    /** What stands ahead of each entry. */
    this.gaps = entries.map(({ start }, at) => this.source.slice(entries[at - 1]?.end ?? start, start));
  }

  /** @param {number} at @param {string} text */
  replace(at, text) {
    return this.write(spliced(this.texts, at, 1, text), this.gaps);
  }

  /** @param {number} at @param {string} text */
  insert(at, text) {
    return this.write(spliced(this.texts, at, 0, text), spliced(this.gaps, Math.max(1, at), 0, " "));
  }

  /** Of an entry and the next. @param {number} at */
  swap(at) {
    return this.write(spliced(this.texts, at, 2, this.texts[at + 1], this.texts[at]), this.gaps);
  }

  /** Of one among several. What else stood beside it stays. @param {number} at */
  remove(at) {
    const [before, after = ""] = this.gaps.slice(at);
    const kept = [before, after].filter((gap) => !/^[\s,;]*(->)?\s*$/.test(gap));
    const isInner = at > 0 && at < this.texts.length - 1;
    const merged = kept.map((gap, index) => (isInner && index === 0 ? gap : gap.replace(MARK, "$1"))).join("");
    return this.write(spliced(this.texts, at, 1), spliced(this.gaps, at, 2, merged || (isInner ? before : "")));
  }

  /** @param {string[]} texts @param {string[]} gaps The first leads the list, and one more may trail it. */
  write(texts, gaps) {
    const parts = texts.map((text, at) => (at ? withMark(gaps[at], this.joint(text, texts[at - 1])) : gaps[0]) + text);
    const [{ start }, { end }] = [this.entries[0], this.entries[this.entries.length - 1]];
    return splice(this.source, start, end, parts.join("") + (gaps[texts.length] ?? ""));
  }
}

/** @param {string[]} items @param {number} at @param {number} count @param {string[]} added */
function spliced(items, at, count, ...added) {
  return [...items.slice(0, at), ...added, ...items.slice(at + count)];
}

/** The entries of a block such as `{ a, b }`, without their commas. @param {Piece} owner */
export function entriesOf(owner) {
  return owner.statements.map((statement) => statement.text.replace(/\s*,$/, ""));
}

/** Makes them these, and leaves alone those that stay. @param {Piece} owner @param {string[]} wanted */
export function setEntries(owner, wanted) {
  const [{ block, source, statements }, held] = [owner, entriesOf(owner)];
  const added = wanted.filter((entry) => !held.includes(entry));
  const dropped = statements.filter((_, at) => !wanted.includes(held[at]));
  if (!block || added.length + dropped.length === 0) return [];
  if (!block.text.includes("\n")) {
    const entries = [...held.filter((entry) => wanted.includes(entry)), ...added];
    return [splice(source, block.start, block.end, `{ ${entries.join(", ")} }`)];
  }
  return [...dropped.map(remove), ...(added.length > 0 ? [append(owner, added.join(", "))] : [])];
}
