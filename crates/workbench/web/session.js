// The debugger's session, as the page has it.

import { ask } from "./api.js";
import { store } from "./store.js";
import { attempt, go, redraw } from "./ui.js";
import { work } from "./work.js";

/**
 * @typedef {import("../../evidence/web/annotations.js").Values} Signals
 * @typedef {object} Moment Where the case stands.
 * @property {string} case
 * @property {string} profile
 * @property {string} status
 * @property {string} reason
 * @property {number} tick
 * @property {number} time
 * @property {import("./types.js").Place} [step] Next, or under way.
 * @property {import("./types.js").Case["steps"]} steps Those that are done.
 * @property {Signals} signals
 * @property {string[]} states
 * @property {string[]} faults
 * @property {boolean} diverged
 * @property {{ expression: string, text?: string, error?: string }[]} values
 * @property {import("./types.js").Case} [result]
 *
 * @typedef {object} Answer
 * @property {boolean} running
 * @property {string} sources
 * @property {{ selection: object, seed: number }} request
 * @property {Moment} state
 */

/** A command that takes longer can be paused. */
const BRIEF_MS = 300;

class Session {
  /** Null if there is none, and undefined until the server has been asked. @type {Answer | null | undefined} */
  now;
  /** Before the last command. @type {Signals} */
  before = {};
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();

  get isOutdated() {
    return Boolean(this.now) && (this.now?.sources !== store.fingerprint || store.drafts.length > 0);
  }

  /** Takes up one that was begun before a reload. */
  async resume() {
    const found = await ask("GET", "debugger").catch(() => null);
    this.adopt(found);
    if (found?.running) setTimeout(() => this.resume(), BRIEF_MS);
  }

  /** @param {Answer | null} answer */
  adopt(answer) {
    // A watch is no move.
    const place = (/** @type {Answer | null | undefined} */ at) => `${at?.state.tick} ${at?.state.steps.length}`;
    if (place(answer) !== place(this.now)) this.before = (this.now ?? answer)?.state.signals ?? {};
    this.now = answer;
    redraw("debug");
  }

  /** @param {object} selection @param {string} name The case's, or its number from 1. */
  async start(selection, name, seed = 0) {
    await store.save();
    const answer = await ask("POST", "debugger", {
      selection: { profile: work.profile, ...selection },
      case: name,
      seed,
    });
    await work.poll();
    this.now = null;
    this.adopt(answer);
    go({ view: "debug" });
  }

  /** On the project as it is now. */
  async startAgain() {
    if (this.now) await this.start(this.now.request.selection, this.now.state.case, this.now.request.seed);
  }

  /** One at a time, so that no click is lost. @param {object} command */
  execute(command) {
    const done = this.queue.then(() => this.now && this.send(command));
    this.queue = done.catch(() => {});
    return done;
  }

  /** @param {object} command */
  async send(command) {
    const mark = (/** @type {boolean} */ running) => {
      if (this.now && this.now.running !== running) this.adopt({ ...this.now, running });
    };
    const timer = setTimeout(() => mark(true), BRIEF_MS);
    try {
      const answer = await ask("POST", "debugger/commands", command);
      // The condition is answered too, and is no watch.
      const isWatch = (/** @type {Moment["values"][0]} */ { expression }) =>
        !("condition" in command) || this.now?.state.values.some((watch) => watch.expression === expression);
      if (this.now) this.adopt({ ...answer, state: { ...answer.state, values: answer.state.values.filter(isWatch) } });
    } finally {
      clearTimeout(timer);
      mark(false);
    }
  }

  /** Settles once the command has ended, or has gone on long enough to be paused. @param {object} command */
  async launch(command) {
    const ended = this.execute(command);
    await Promise.race([ended, new Promise((resume) => setTimeout(resume, 2 * BRIEF_MS))]);
    attempt(() => ended);
  }

  pause() {
    return ask("DELETE", "debugger/commands");
  }

  async stop() {
    this.adopt(null);
    await ask("DELETE", "debugger");
  }
}

export const session = new Session();
