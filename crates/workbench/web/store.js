// The project as the page has it: the files on disk, under the drafts that are not saved yet.

import { Refused, ask } from "./api.js";
import { draftsOf } from "./changes.js";
import { Source } from "./source.js";

/** @typedef {import("./types.js").Draft} Draft */

/** @param {string} text */
async function sha256(text) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Sends "change" whenever the project has been read again. */
class Store extends EventTarget {
  path = "";
  /** Of the files on disk, as the server last gave it. */
  fingerprint = "";
  valid = false;
  /** @type {import("./types.js").Diagnostic[]} */
  diagnostics = [];
  /** @type {Source[]} */
  sources = [];
  /** Of the last valid state, so that pickers work while an error is mended. @type {import("./types.js").Compiled} */
  compiled = { systems: [], scenarios: [], campaigns: [], requirements: [] };
  /** @type {Draft[]} */
  drafts = [];
  /** Each entry holds files as they were. @type {Draft[][]} */
  undos = [];
  /** @type {Draft[][]} */
  redos = [];
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();

  get key() {
    return `ironbird.drafts.1 ${this.path}`;
  }

  /** Drafts whose file has changed on disk since they were begun. */
  get conflicts() {
    return this.sources.filter((source) => source.base !== source.file.hash);
  }

  /** The items of every file that start with a keyword. @param {string} keyword */
  items(keyword) {
    return this.sources.flatMap((source) => source.items.filter((item) => item.keyword === keyword));
  }

  /** The first, if no name is given. @param {string | undefined} name */
  systemNamed(name) {
    const { systems } = this.compiled;
    return systems.find((system) => system.name === name?.replaceAll("`", "")) ?? systems.at(0);
  }

  /** The system that a scenario, a mission or a fault is on. @param {import("./source.js").Piece} item */
  systemOf(item) {
    return this.systemNamed(item.clauses("on").on);
  }

  /** A file that is not there yet is empty. @param {string} path */
  source(path) {
    const found = this.sources.find((source) => source.file.path === path);
    return found ?? new Source({ path, shown: path, text: "", hash: null, outline: [] }, null);
  }

  /** One piece of work at a time, so that each starts from what the last one left. @param {() => Promise<void>} work */
  inTurn(work) {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }

  /** @param {string} fingerprint */
  refresh(fingerprint = this.fingerprint) {
    return this.inTurn(async () => {
      this.fingerprint = fingerprint;
      this.path ||= (await ask("GET", "project")).path;
      await this.adopt(JSON.parse(localStorage.getItem(this.key) ?? "[]"));
    });
  }

  /** @param {Draft[]} drafts @param {boolean} mustBeValid */
  async adopt(drafts, mustBeValid = false) {
    /** @type {import("./types.js").Project} */
    const project = await ask("POST", "project", { drafts });
    if (mustBeValid && !project.valid)
      throw new Refused(project.diagnostics.filter((found) => found.severity === "error"));
    const hashes = await Promise.all(drafts.map((draft) => (draft.text ? sha256(draft.text) : draft.base && "empty")));
    const differing = drafts.filter(
      (draft, at) => hashes[at] !== project.files.find((file) => file.path === draft.path)?.hash,
    );
    localStorage.setItem(this.key, JSON.stringify(differing));
    this.drafts = differing;
    this.sources = project.files.map(
      (file) => new Source(file, (differing.find((draft) => draft.path === file.path) ?? { base: file.hash }).base),
    );
    [this.valid, this.diagnostics] = [project.valid, project.diagnostics];
    if (project.valid) this.compiled = project;
    this.dispatchEvent(new Event("change"));
  }

  /** Puts files in place of those of their paths, and returns those. @param {Draft[]} files */
  async exchange(files, mustBeValid = false) {
    const before = files
      .map(({ path }) => this.source(path))
      .map(({ file, base }) => ({ path: file.path, text: file.text, base }));
    await this.adopt(
      [...this.drafts.filter((draft) => files.every(({ path }) => path !== draft.path)), ...files],
      mustBeValid,
    );
    return before;
  }

  /** @param {Draft[]} files */
  async record(files, mustBeValid = false) {
    this.undos.push(await this.exchange(files, mustBeValid));
    this.redos = [];
    this.dispatchEvent(new Event("undoable"));
  }

  /** With `checked`, changes that would make a valid project invalid are refused. @param {import("./changes.js").Change[]} changes */
  apply(changes, checked = false) {
    return this.inTurn(async () => {
      if (changes.length === 0) return;
      const isStale = (/** @type {Source} */ { file }) =>
        this.drafts.some((draft) => draft.path === file.path && draft.text !== file.text);
      if (changes.some(({ source }) => isStale(source))) throw new Error("The file was edited meanwhile. Try again.");
      await this.record(draftsOf(changes), checked && this.valid);
    });
  }

  /** @param {"undos" | "redos"} from */
  travel(from) {
    return this.inTurn(async () => {
      const files = this[from].at(-1);
      if (!files) return;
      this[from === "undos" ? "redos" : "undos"].push(await this.exchange(files));
      this[from].pop();
      this.dispatchEvent(new Event("undoable"));
    });
  }

  save() {
    return this.inTurn(async () => {
      if (this.drafts.length === 0) return;
      const { hashes } = await ask("PUT", "files", { drafts: this.drafts });
      // What is undone from here on is a draft of the file as it was just saved.
      for (const file of [...this.undos, ...this.redos].flat()) {
        if (this.drafts.some(({ path, base }) => path === file.path && base === file.base))
          file.base = hashes[file.path];
      }
      await this.adopt([]);
    });
  }
}

export const store = new Store();
