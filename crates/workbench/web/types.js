// The documents of the API, as far as the page reads them.

/**
 * @typedef {{ file: string, line: number, column?: number, source: string }} Place
 * @typedef {{ severity: string, code: string, message: string, hint?: string, place?: Place }} Diagnostic
 * @typedef {{ kind: string, start: number, end: number, pieces?: Outline[] }} Outline
 * @typedef {{ path: string, shown: string, text: string, hash: string | null, outline: Outline[] }} SourceFile
 * @typedef {{ path: string, text: string, base: string | null }} Draft
 *
 * @typedef {object} Signal
 * @property {number} id
 * @property {string} name
 * @property {number} part
 * @property {string} role
 * @property {boolean} free
 * @property {string} type
 * @property {string | null} unit
 * @property {string[]} values
 *
 * @typedef {{ after: string | null, when: string | null, target: string, within: number[] }} Transition
 * @typedef {{ id: number, name: string, transitions: Transition[], machines: Machine[] }} State
 * @typedef {{ name: string | null, part?: number, states: State[] }} Machine
 * @typedef {{ path: string, component: string, parent: number | null, kind: string }} Part
 * @typedef {{ name: string, tunable: boolean, shape: number[], unit: string | null, limits: number[], labels: string[] }} A2lObject
 * @typedef {{ part: number, objects: A2lObject[] }} Calibration
 * @typedef {{ name: string, unit: string | null, free: boolean, is_flag: boolean, labels: string[] }} BusSignal
 * @typedef {{ part: number, nodes: { name: string }[], messages: { name: string, signals: BusSignal[] }[] }} Bus
 *
 * @typedef {{ event: number, leg: number, branches: boolean }} Trigger
 * @typedef {{ name: string, class: string, legs: number[][], triggers: Trigger[] }} Path
 * @typedef {object} Chart
 * @property {string} name
 * @property {{ name: string, points: number, ending: string }[]} phases
 * @property {{ name: string, phases: number[], condition: string | null }[]} events
 * @property {{ name: string, phases: number[] }[]} groups
 * @property {Path[]} paths
 *
 * @typedef {object} System
 * @property {string} name
 * @property {number} tick_ns
 * @property {Signal[]} signals
 * @property {(Signal & { behind: string })[]} channels
 * @property {Bus[]} buses
 * @property {Calibration[]} calibrations
 * @property {Part[]} parts
 * @property {[number, number][]} wires
 * @property {Machine[]} machines
 * @property {Chart[]} missions
 *
 * @typedef {object} Compiled
 * @property {System[]} systems
 * @property {{ name: string, system: number, mission: string | null, cases: number, verifies: string[] }[]} scenarios
 * @property {{ name: string, scenarios: string[] }[]} campaigns
 * @property {{ id: string, wording: string, formal: boolean }[]} requirements
 *
 * @typedef {Compiled & { path: string, files: SourceFile[], valid: boolean, diagnostics: Diagnostic[] }} Project
 *
 * @typedef {Record<string, number>} Counts
 * @typedef {{ id: number, kind: string, state: string, seconds: number, done: number, total: number, counts: Counts }} Job
 * @typedef {{ id: number, profile: string, verdict: string, counts: Counts, started: string }} PastRun
 *
 * @typedef {object} Coverage
 * @property {Record<string, { total: number, covered: number, justified: number }>} criteria
 * @property {Record<string, Place & { status: string }>} obligations
 *
 * @typedef {object} RunRecord
 * @property {string} started
 * @property {number} seconds
 * @property {{ selection: object }} settings
 * @property {{ verdict: string, profile: string, seed: number, counts: Counts, diagnostics: Diagnostic[], coverage?: Coverage,
 *   whole_project: boolean, requirements: { id: string, counts: Counts }[] }} result
 * @property {{ version: string, platform: string, git: { revision: string, modified: boolean } | null,
 *   inputs: { kind: string, path: string, sha256: string }[] }} provenance
 * @property {{ verifies: string[] }[]} scenarios
 * @property {unknown[]} requirements
 *
 * @typedef {{ max_difference: number, first_beyond_tolerance?: { tick: number, reference: unknown, actual: unknown } }} Output
 * @typedef {import("../../evidence/web/annotations.js").Case & {
 *   scenario: string,
 *   recordings?: { name: string, file: string, rows: number, cut_short: boolean }[],
 *   path?: { mission: string, name: string },
 *   profiles?: Record<"mil" | "sil", { verdict: string }>,
 *   comparison?: { equal: boolean, obstacle?: string, outputs: Record<string, Output> },
 * }} Case
 */

export {};
