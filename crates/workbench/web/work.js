// Runs and generations: starting them, following them, and what they leave in history.

import { ask } from "./api.js";
import { store } from "./store.js";
import { go, notify, problems, trouble } from "./ui.js";

const POLL = { idle: 500, running: 150 };

/** Sends "progress" at each poll, and "finish" when history or a generation's result has changed. */
class Work extends EventTarget {
  profile = localStorage.getItem("ironbird.profile") ?? "mil";
  /** @type {import("./types.js").Job | null} */
  job = null;
  /** @type {import("./types.js").PastRun[]} */
  history = [];
  /** Why the server cannot be reached, if so. @type {Node | undefined} */
  outage;
  /** The run that this page started, whose results open when it ends. @type {number | undefined} */
  awaited;
  /** The view in which they open. */
  landing = "results";
  seen = { sources: "", ended: "" };
  timer = 0;
  /** @type {Promise<void>} */
  polling = Promise.resolve();

  get isRunning() {
    return this.job?.state === "running";
  }

  /** Numbers start again when history is deleted, so a run is known by its start too. @param {number} run */
  markOf(run) {
    return `${run} ${this.history.find(({ id }) => id === run)?.started}`;
  }

  /** @param {string} profile */
  choose(profile) {
    localStorage.setItem("ironbird.profile", (this.profile = profile));
  }

  /** Only saved files run, so drafts are saved first. @param {string} kind @param {object} request */
  async start(kind, request) {
    await store.save();
    const job = await ask("POST", kind, request);
    this.awaited = kind === "runs" ? job.id : undefined;
    await this.poll();
  }

  /** @param {object} selection */
  run(selection, landing = "results") {
    this.landing = landing;
    return this.start("runs", { selection: { profile: this.profile, ...selection } });
  }

  cancel() {
    return ask("DELETE", `${this.job?.kind}/${this.job?.id}`);
  }

  poll() {
    return (this.polling = this.polling.then(async () => {
      clearTimeout(this.timer);
      this.outage = await this.follow().then(() => undefined, trouble);
      this.dispatchEvent(new Event("progress"));
      this.timer = setTimeout(() => this.poll(), this.isRunning ? POLL.running : POLL.idle);
    }));
  }

  async follow() {
    const { sources, last_run, job } = await ask("GET", "status");
    const ended = `${last_run} ${job?.id} ${job?.state}`;
    this.job = job;
    if (sources !== this.seen.sources) await store.refresh(sources);
    if (ended !== this.seen.ended) {
      this.history = (await ask("GET", "history")).runs;
      this.dispatchEvent(new Event("finish"));
    }
    this.seen = { sources, ended };
    if (job && job.id === this.awaited && !this.isRunning) await this.conclude(job.id);
  }

  /** @param {number} id */
  async conclude(id) {
    this.awaited = undefined;
    const { run, verdict, diagnostics } = (await ask("GET", `runs/${id}`)).result;
    if (!run)
      return notify("failed", `The run's verdict is ${verdict}, and it is not in history.`, problems(diagnostics));
    this.history = (await ask("GET", "history")).runs;
    go({ view: this.landing, run });
  }
}

export const work = new Work();

/** What a button that runs says. @param {string} label */
export function runLabel(label) {
  return store.drafts.length > 0 ? `Save and ${label[0].toLowerCase()}${label.slice(1)}` : label;
}
