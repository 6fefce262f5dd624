// Squares, and the pieces on them. Which moves are legal, only the referee says.

import { colourOf, inColour } from "./pieces.js";

/** Each occupied square's piece. @typedef {Record<string, string>} Pieces */

export const FILES = [..."abcdefgh"];
export const RANKS = [..."87654321"];
const SQUARES = RANKS.flatMap((rank) => FILES.map((file) => file + rank));
/** @type {Record<string, string>} */
const CASTLING = { K: "e1g1", Q: "e1c1", k: "e8g8", q: "e8c8" };

/** @param {string} fen @returns {Pieces} */
export function piecesIn(fen) {
  const placement = fen.split(" ")[0].replaceAll("/", "");
  const cells = [...placement.replace(/\d/g, (count) => " ".repeat(Number(count)))];
  return Object.fromEntries(
    cells.flatMap((cell, index) => (cell === " " ? [] : [[SQUARES[index], cell]])),
  );
}

/** Near enough to show until the referee answers. @param {Pieces} pieces @param {string} uci */
export function after(pieces, uci) {
  const { [uci.slice(0, 2)]: piece, ...others } = pieces;
  return { ...others, [uci.slice(2, 4)]: uci[4] ? inColour(uci[4], colourOf(piece)) : piece };
}

/**
 * The moves that a side's pieces could make on an empty board: any may be legal after the reply.
 * @param {Pieces} pieces @param {string} colour @param {string} fen
 */
export function premoves(pieces, colour, fen) {
  const moves = Object.entries(pieces)
    .filter(([, piece]) => colourOf(piece) === colour)
    .flatMap(([from, piece]) =>
      SQUARES.filter((to) => to !== from && reaches(piece, from, to)).flatMap((to) =>
        /p/i.test(piece) && /[18]/.test(to) ? [..."qrbn"].map((k) => from + to + k) : [from + to],
      ),
    );
  const rights = [...fen.split(" ")[2]].filter((each) => each !== "-" && colourOf(each) === colour);
  return [...moves, ...rights.map((each) => CASTLING[each])];
}

/** @param {string} piece @param {string} from @param {string} to */
function reaches(piece, from, to) {
  const across = Math.abs(to.charCodeAt(0) - from.charCodeAt(0));
  const up = Number(to[1]) - Number(from[1]);
  const along = Math.abs(up);
  const [isStraight, isDiagonal] = [across * along === 0, across === along];
  const [forward, home] = colourOf(piece) === "white" ? [1, "2"] : [-1, "7"];
  return {
    p: (up === forward && across < 2) || (up === 2 * forward && !across && from[1] === home),
    n: across * along === 2,
    b: isDiagonal,
    r: isStraight,
    q: isStraight || isDiagonal,
    k: across < 2 && along < 2,
  }[piece.toLowerCase()];
}
