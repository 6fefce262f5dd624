// JSDoc types for a grid board. docs/views.md has the contract.

/** @import { Call } from "../types.js" */

/**
 * What is pressed on the way to a move: a cell, or a piece in a reserve or among choices.
 * @typedef {number | string} Step
 * @typedef {{label: string, picture: Element}} Piece
 * @typedef {(cell: number) => [x: number, y: number]} Centre In widths of a cell
 */

/**
 * @typedef {object} Shape
 * @property {number} [columns]
 * @property {number} [rows]
 * @property {number} [aspect] A cell's height over its width
 * @property {"rhombus" | "triangle" | "hexagon"} [hex]
 * @property {number} [side]
 * @property {boolean} [flipped]
 * @property {ArrayLike<string | number>} [files] From the left
 * @property {ArrayLike<string | number>} [ranks] From the top
 */

/**
 * @typedef {object} Position
 * @property {string[]} cells What each holds, or `""`
 * @property {number[]} [last]
 * @property {Call[]} [moves]
 * @property {(move: Call) => Step[] | false | null | undefined} [path]
 * @property {(cells: string[]) => Call[]} [premoves]
 * @property {(move: Call) => string[]} [after]
 * @property {boolean} [confirms]
 */

/**
 * @typedef {object} Looks
 * @property {"plain" | "checks" | "lines"} [look]
 * @property {(content: string) => Piece} [piece]
 * @property {string | null} [ghost]
 * @property {boolean} [hints]
 * @property {boolean} [coordinates]
 * @property {(cell: number) => Record<string, string | boolean | undefined>} [marks]
 * @property {(cell: number) => string} [label]
 * @property {(centre: Centre) => Element | Element[]} [backdrop]
 * @property {Record<string, number>[]} [reserves] The far side's, then the near side's
 */

/** @typedef {Shape & Position & Looks} GridBoard */

/**
 * @typedef {object} Surroundings
 * @property {string} turn
 * @property {string | false} [winner]
 * @property {boolean} [isDraw]
 * @property {string} [status]
 * @property {string} [class]
 * @property {(seat: string) => Element} [badge]
 * @property {(move: Call) => string | false | undefined} [button]
 * @property {Element | false | (Element | false)[]} [extra]
 */

export {};
