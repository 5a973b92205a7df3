// Edits that touch only their own lines, and keep comments.

import { endsInComment } from "./source.js";

/**
 * @typedef {import("./source.js").Piece} Piece
 * @typedef {import("./source.js").Source} Source
 * @typedef {{ source: Source, start: number, end: number, text: string }} Change In bytes of the source.
 */

const INDENT = "  ";

/** @param {Source} source @param {number} start @param {number} end @param {string} text @returns {Change} */
export function splice(source, start, end, text) {
  return { source, start, end, text: text.replace(/\r?\n/g, source.file.text.includes("\r\n") ? "\r\n" : "\n") };
}

/** What shares a piece's first and last line. @param {Piece} piece */
function surroundings({ source, start, end }) {
  const [before, after] = [source.slice(source.lineStart(start), start), source.slice(end, source.nextLine(end))];
  const isAlone = before.trim() === "" && /^[\s;]*(\/\/.*)?\s*$/.test(after);
  return { before, after, isAlone, indent: /^[ \t]*/.exec(before)?.[0] ?? "" };
}

/** @param {Piece} piece @param {string} text */
export function replace(piece, text) {
  return splice(piece.source, piece.start, piece.end, text);
}

/** Its `///` lines go with it, since they would otherwise document the next item. @param {Piece} piece */
export function remove(piece) {
  const [{ source, start, end }, { before, after, isAlone, indent }] = [piece, surroundings(piece)];
  const gap = /^[ \t;]*/.exec(after)?.[0].length ?? 0;
  const separator = /^\s*(\}|\/\/|$)/.test(after) ? /;[ \t]*$/.exec(before) : null;
  if (separator) return splice(source, start - separator[0].length, end, "");
  if (!isAlone) return splice(source, start, end + gap, "");
  const top = source.commentsAbove(start, "///");
  return after.includes("//") ? splice(source, top, end + gap, indent) : splice(source, top, source.nextLine(end), "");
}

/** Statements on lines of their own take their comments along. @param {Piece} first @param {Piece} second */
export function swap(first, second) {
  const { source } = first;
  const byLines = surroundings(first).isAlone && surroundings(second).isAlone;
  const [a, b] = [first, second].map(({ start, end }) =>
    byLines ? [source.commentsAbove(start, "//"), source.nextLine(end)] : [start, end],
  );
  return [splice(source, a[0], a[1], source.slice(b[0], b[1])), splice(source, b[0], b[1], source.slice(a[0], a[1]))];
}

/** @param {string} indent @param {string[]} texts */
function lines(indent, texts) {
  return texts.map((text) => `${text.replace(/^/gm, indent)}\n`).join("");
}

/** @param {Piece} piece @param {string[]} texts */
export function insertAfter(piece, ...texts) {
  const [{ source, end }, { before, after, indent }] = [piece, surroundings(piece)];
  // It may share its line with others, as long as that holds no brace of their block.
  const endsLine = /^[\s;]*(\/\/.*)?\s*$/.test(after) && !before.includes("{");
  const at = endsLine ? source.nextLine(end) : end;
  return splice(source, at, at, endsLine ? lines(indent, texts) : `; ${texts.join("; ")}`);
}

/** @param {Piece} piece @param {string} text */
export function insertBefore(piece, text) {
  const [{ source, start }, { isAlone, indent }] = [piece, surroundings(piece)];
  const at = isAlone ? source.commentsAbove(start, "//") : start;
  return splice(source, at, at, isAlone ? lines(indent, [text]) : `${text}; `);
}

/** Adds last statements to another's block, which is made if need be. @param {Piece} owner @param {string[]} texts */
export function append(owner, ...texts) {
  const [{ source, block, statements }, { indent }] = [owner, surroundings(owner)];
  if (statements.length > 0) return insertAfter(statements[statements.length - 1], ...texts);
  // An entry of a list ends with its comma.
  const end = owner.text.endsWith(",") ? owner.end - 1 : owner.end;
  if (!block) return splice(source, end, end, ` { ${texts.join("; ")} }`);
  const held = source.slice(block.start + 1, block.end - 1).trimEnd();
  return replace(block, `{${held}\n${lines(indent + INDENT, texts)}${indent}}`);
}

/** Adds an item at the end of a file, after an empty line. @param {Source} source @param {string} text */
export function appendItem(source, text) {
  const [held, end] = [source.file.text, source.bytes.length];
  const gap = held === "" || /\n\r?\n$/.test(held) ? "" : held.endsWith("\n") ? "\n" : "\n\n";
  return splice(source, end, end, `${gap}${text}\n`);
}

/** Ends its line after a comment that would swallow the rest of that line. @param {Change} change @returns {Change} */
function closeComment(change) {
  const { source, start, end, text } = change;
  const after = source.slice(end, source.nextLine(end));
  if (!endsInComment(text) || /^[\s;]*(\/\/.*)?\s*$/.test(after)) return change;
  const indent = /^[ \t]*/.exec(source.slice(source.lineStart(start), start))?.[0] ?? "";
  return splice(source, start, end + (/^[ \t;]*/.exec(after)?.[0].length ?? 0), `${text}\n${indent}`);
}

/** @param {Change[]} changes @returns {import("./types.js").Draft[]} */
export function draftsOf(changes) {
  return [...new Set(changes.map((change) => change.source))].map((source) => {
    const own = changes
      .filter((change) => change.source === source)
      .map(closeComment)
      .sort((a, b) => a.start - b.start || a.end - b.end);
    const text = own.map((change, at) => source.slice(own[at - 1]?.end ?? 0, change.start) + change.text).join("");
    return {
      path: source.file.path,
      text: text + source.slice(Math.max(...own.map(({ end }) => end))),
      base: source.base,
    };
  });
}
