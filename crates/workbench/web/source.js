// A source file as its statements, by the outline that the server gives.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const NEWLINE = 10;
const RESERVED = /^(if|then|else|until|release|since|or|and|not|div|mod|prev|true|false)$/;
/** @type {Record<string, string>} */
const ESCAPES = { n: "\n", r: "\r", t: "\t" };

export class Source {
  /** Each step asks for each place. @type {WeakMap<object, number>} */
  offsets = new WeakMap();

  /** @param {import("./types.js").SourceFile} file @param {string | null} base The hash that its text started from. */
  constructor(file, base) {
    this.file = file;
    this.base = base;
    this.bytes = new TextEncoder().encode(file.text);
    this.items = file.outline.map((outline) => new Piece(this, outline));
  }

  /** @param {number} start @param {number} [end] */
  slice(start, end) {
    return decoder.decode(this.bytes.subarray(start, end));
  }

  /** @param {number} at */
  lineStart(at) {
    return at === 0 ? 0 : this.bytes.lastIndexOf(NEWLINE, at - 1) + 1;
  }

  /** Just past the line's ending. @param {number} at */
  nextLine(at) {
    return this.bytes.indexOf(NEWLINE, at) + 1 || this.bytes.length;
  }

  /** The byte at a place, or -1 if that is in another file. @param {import("./types.js").Place | undefined} place */
  offsetOf(place) {
    if (place?.file !== this.file.shown) return -1;
    const known = this.offsets.get(place);
    if (known !== undefined) return known;
    let start = 0;
    for (let line = 1; line < place.line; line++) start = this.nextLine(start);
    const characters = [...this.slice(start, this.nextLine(start))].slice(0, (place.column ?? 1) - 1);
    const offset = start + new TextEncoder().encode(characters.join("")).length;
    this.offsets.set(place, offset);
    return offset;
  }

  /** Where the comment lines straight above a line begin. @param {number} at @param {string} marker */
  commentsAbove(at, marker) {
    let start = this.lineStart(at);
    while (
      start > 0 &&
      this.slice(this.lineStart(start - 1), start)
        .trim()
        .startsWith(marker)
    )
      start = this.lineStart(start - 1);
    return start;
  }
}

/** Pieces that stand side by side. */
export class Stretch {
  /** @param {Source} source @param {Piece[]} pieces */
  constructor(source, pieces, start = pieces[0]?.start ?? 0, end = pieces.at(-1)?.end ?? 0) {
    this.source = source;
    this.pieces = pieces;
    this.start = start;
    this.end = end;
  }

  get text() {
    return this.source.slice(this.start, this.end);
  }

  get keyword() {
    return this.pieces[0]?.kind === "keyword" ? this.pieces[0].text : "";
  }

  /** What a name or a string stands for. */
  get value() {
    if (!this.text.startsWith('"')) return this.text.replaceAll("`", "");
    return this.text.slice(1, -1).replace(/\\(?:u\{(\w+)\}|(.))/g, (_, hex, letter) => {
      return hex ? String.fromCodePoint(Math.min(parseInt(hex, 16) || 0, 0x10ffff)) : (ESCAPES[letter] ?? letter);
    });
  }

  /** @returns {string} */
  get name() {
    return this.pieces[1]?.value ?? "";
  }

  get block() {
    return this.pieces.find((piece) => piece.kind === "block");
  }

  get statements() {
    return this.block?.pieces.filter((piece) => piece.kind === "statement") ?? [];
  }

  /** A form that writes it anew would lose that. */
  get hasComment() {
    return this.text.split("\n").some(endsInComment);
  }

  get line() {
    return this.source.slice(0, this.start).split("\n").length;
  }

  /** @param {import("./types.js").Place | undefined} place */
  holds(place) {
    const at = this.source.offsetOf(place);
    return this.start <= at && at < this.end;
  }

  /** Its `///` lines. */
  get doc() {
    const lines = this.source.slice(this.source.commentsAbove(this.start, "///"), this.source.lineStart(this.start));
    return lines.replace(/^\s*\/\/\/ ?/gm, "").trim();
  }

  /** Its pieces from one position up to another. @param {number} from @param {number} [to] */
  stretch(from, to) {
    return new Stretch(this.source, this.pieces.slice(from, to));
  }

  /** The text of those. @param {number} from @param {number} [to] */
  between(from, to) {
    return this.stretch(from, to).text;
  }

  /** What stands between each two of a mark. @param {string} mark @param {(piece: Piece) => boolean} begins Starts one without a mark. */
  split(mark, begins = () => false) {
    /** @type {Piece[][]} */
    const parts = [[]];
    for (const piece of this.pieces) {
      if (piece.text === mark || begins(piece)) parts.push([]);
      if (piece.text !== mark) parts[parts.length - 1].push(piece);
    }
    return parts.filter((part) => part.length > 0).map((part) => new Stretch(this.source, part));
  }

  /** Of a piece in brackets. */
  get arguments() {
    return this.stretch(1, -1).split(",");
  }

  /** Those as the values of a form, whether they go by name or by position. @param {string[]} symbols @returns {Record<string, string>} */
  bound(symbols) {
    const given = this.arguments.map((argument, at) =>
      argument.pieces[1]?.text === "=" ? [argument.pieces[0].text, argument.between(2)] : [symbols[at], argument.text],
    );
    return Object.fromEntries(given.map(([symbol, text]) => [`argument ${symbol}`, text]));
  }

  /**
   * The text that follows each of these words, up to the next of them or a block. What precedes them is under "".
   * @param {string[]} words @returns {Record<string, string>}
   */
  clauses(...words) {
    const end = this.block ? this.pieces.indexOf(this.block) : this.pieces.length;
    const cuts = this.pieces.flatMap((piece, at) => (at === 0 || words.includes(piece.text) ? [at] : []));
    const clause = (/** @type {number} */ at, /** @type {number} */ index) => [
      at === 0 ? "" : this.pieces[at].text,
      this.between(at + 1, cuts[index + 1] ?? end),
    ];
    return Object.fromEntries(cuts.map(clause));
  }
}

export class Piece extends Stretch {
  /** @param {Source} source @param {import("./types.js").Outline} outline */
  constructor(source, { kind, start, end, pieces = [] }) {
    super(
      source,
      pieces.map((outline) => new Piece(source, outline)),
      start,
      end,
    );
    this.kind = kind;
  }
}

/** The reverse of `clauses`, for those that have a text. @param {string[]} words @param {Record<string, string>} texts */
export function writeClauses(words, texts) {
  return words.map((word) => (texts[word] ? ` ${word} ${texts[word]}` : "")).join("");
}

/** Whether it would make a comment of what follows it on its line. @param {string} text */
export function endsInComment(text) {
  const line = text.slice(text.lastIndexOf("\n") + 1);
  return line.replace(/"(?:\\.|[^"\\])*"|`[^`]*`/g, "_").includes("//");
}

/** A string as the language writes it. @param {string} text */
export function quoted(text) {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, (hidden) => `\\u{${hidden.charCodeAt(0).toString(16)}}`)}"`;
}

/** A name, perhaps dotted or indexed, as the language writes it. @param {string} name */
export function spelt(name) {
  const isPlain = name.split(".").every((word) => /^[A-Za-z_]\w*(\[\d+\])*$/.test(word) && !RESERVED.test(word));
  return isPlain ? name : `\`${name}\``;
}
