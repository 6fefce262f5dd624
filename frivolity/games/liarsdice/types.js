// JSDoc types for what `view` in rules.py returns.

/** @import { Table } from "/static/types.js" */

/**
 * @typedef {{count: number, face: number}} Claim
 * @typedef {Claim & {seat: string}} Bid
 */

/**
 * @typedef {object} Showdown
 * @property {number} round
 * @property {Record<string, number[]>} cups
 * @property {Bid} bid
 * @property {string} challenger
 * @property {number} found
 * @property {string} loser
 */

/**
 * @typedef {object} View
 * @property {number} round
 * @property {boolean} wild_ones
 * @property {Record<string, number>} dice_left
 * @property {number[]} cup
 * @property {Bid[]} bids
 * @property {string} turn
 * @property {Showdown} [showdown]
 */

/** @typedef {Table<View, {draft: Claim & {position: string}}>} LiarsDice */

export {};
