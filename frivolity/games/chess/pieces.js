// A piece is its FEN letter: capitals are White's.

import { CHESSMEN, drawChessman } from "/static/grid/chessmen.js";

/** @param {string} piece */
export const colourOf = (piece) => (piece === piece.toUpperCase() ? "white" : "black");
/** @param {string} kind @param {string} colour */
export const inColour = (kind, colour) => (colour === "white" ? kind.toUpperCase() : kind);
/** @param {string} piece */
export const drawPiece = (piece) => drawChessman(CHESSMEN[piece.toLowerCase()], colourOf(piece));
