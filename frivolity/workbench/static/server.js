// Requests to the workbench's server, and the types of its answers. requests.py has the other side.

/**
 * @import { Call, Declaration, Moves } from "/static/types.js"
 * @typedef {{seed: number, seats: string[], options: Record<string, any>, terms: object}} Setup
 * @typedef {{seat?: string, move?: Call, wait?: number, resume?: true, resign?: true}} Step
 * @typedef {{setup: Setup, steps: Step[]}} Line
 * @typedef {{rules: string, page: string}} Stamps
 * @typedef {Declaration & {bots: Record<string, string>}} Game
 * @typedef {{seat: string | null, view: any, calls: Call[], moves: Moves}} Viewer
 * @typedef {{kind: string, text: string, advice: string, line: Line}} Finding
 * @typedef {{summary: string, notes: string[], findings: Finding[]}} Report
 *
 * @typedef {object} Position
 * @property {Viewer[]} viewers
 * @property {string[]} seats
 * @property {Record<string, any>} options
 * @property {Record<string, number>} timers
 * @property {string[]} waiting
 * @property {Record<string, number>} clocks
 * @property {{winners: string[][], finished: boolean} | null} record
 * @property {Record<string, string>} state
 *
 * @typedef {object} Problem
 * @property {string} text
 * @property {string} [refusal] In place of a bug
 * @property {string} [trace]
 * @property {string} [file]
 * @property {number} [line]
 * @property {[number, string][]} [source]
 *
 * @typedef {object} Answer
 * @property {Stamps} stamps
 * @property {Game} game
 * @property {Setup} [setup] With its seats filled in
 * @property {number} [reached] How many steps the rules took
 * @property {Position} [position]
 * @property {Problem} [problem]
 */

/** Each run of the command has a key. It is stored, so that tabs from the last run get it too. */
function key() {
  if (location.hash) {
    localStorage.setItem("workbench-key", location.hash.slice(1));
    history.replaceState(null, "", `/${location.search}`);
  }
  return localStorage.getItem("workbench-key") ?? "";
}

/** @param {string} request @param {object} body @returns {Promise<any>} */
export async function ask(request, body = {}) {
  const sent = { method: "POST", headers: { "Workbench-Key": key() }, body: JSON.stringify(body) };
  const response = await fetch(`/${request}`, sent);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
