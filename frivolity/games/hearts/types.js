// JSDoc types for what `view` in rules.py returns.

/** @import { Table } from "/static/types.js" */

/** @typedef {[seat: string, card: string]} Play */

/**
 * @typedef {object} View
 * @property {number} deal
 * @property {string} direction
 * @property {number} pass_count
 * @property {string[]} yet_to_pass
 * @property {string} turn
 * @property {Play[]} trick
 * @property {{deal: number, plays: Play[], winner: string, points: number}} [last_trick]
 * @property {boolean} hearts_broken
 * @property {Record<string, number>} taken
 * @property {{deal: number, points: Record<string, number>, moon: string}[]} recent_deals
 * @property {Record<string, number>} totals
 * @property {string[]} winners
 * @property {string[]} [hand]
 * @property {string[]} [received]
 */

/** @typedef {Table<View, {picked: string[]}>} Hearts */

export {};
