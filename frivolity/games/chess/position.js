// Squares, and the pieces on them. Which moves are legal, only the referee says.

import { colourOf, inColour } from "./pieces.js";

export const SQUARES = [..."87654321"].flatMap((rank) =>
  [..."abcdefgh"].map((file) => file + rank),
);
/** @type {Record<string, string>} */
const CASTLING = { K: "e1g1", Q: "e1c1", k: "e8g8", q: "e8c8" };

/** Each square's piece, or `""`. @param {string} fen */
export const piecesIn = (fen) =>
  [...fen.split(" ")[0].replaceAll("/", "")].flatMap((each) =>
    /\d/.test(each) ? Array(Number(each)).fill("") : each,
  );

/** The squares of a move, and then any piece that it promotes to. @param {string} uci */
export function stepsOf(uci) {
  const squares = [uci.slice(0, 2), uci.slice(2, 4)].map((square) => SQUARES.indexOf(square));
  return uci[4] ? [...squares, inColour(uci[4], uci[3] === "8" ? "white" : "black")] : squares;
}

/** Near enough to show until the referee answers. @param {string[]} pieces @param {string} uci */
export function after(pieces, uci) {
  const [from, to, promoted] = /** @type {[number, number, string?]} */ (stepsOf(uci));
  return pieces.with(from, "").with(to, promoted ?? pieces[from]);
}

/**
 * The moves that a side's pieces could make on an empty board: any may be legal after the reply.
 * @param {string[]} pieces @param {string} colour @param {string} fen
 */
export function premoves(pieces, colour, fen) {
  const moves = SQUARES.map((square, cell) => [square, pieces[cell]])
    .filter(([, piece]) => piece && colourOf(piece) === colour)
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
