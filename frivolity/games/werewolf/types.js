// JSDoc types for what `view` in rules.py returns.

/** @import { Table } from "/static/types.js" */

/**
 * @typedef {{day: number, seat: string, role: string}} Vision
 * @typedef {Vision & {kind: "death", cause: string, votes?: Record<string, string>}} Death
 * @typedef {{kind: "sanctuary", day: number, seat: string}} Sanctuary
 * @typedef {Death | Sanctuary | {kind: "quiet", day: number}} Happening
 */

/**
 * @typedef {object} View
 * @property {number} day
 * @property {"day" | "night"} phase
 * @property {Record<string, string>} roles
 * @property {Record<string, string>} deaths
 * @property {string} sanctuary
 * @property {Record<string, string>} selections
 * @property {Happening[]} events
 * @property {Vision[]} visions
 * @property {string} winning_side
 */

/** @typedef {Table<View>} Werewolf */

export {};
