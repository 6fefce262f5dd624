import { forfeit } from "/static/duel.js";
import { drawGrid } from "/static/grid.js";
import { wordsOf } from "/static/i18n.js";
import { button, drawMatch, matchStatus, played } from "/static/match.js";
import { drawPiece, inColour } from "./pieces.js";
import { after, piecesIn, premoves, SQUARES, stepsOf } from "./position.js";

/**
 * @typedef {object} Position As docs/games/chess.md gives it
 * @property {string} fen
 * @property {string} check
 * @property {string} last
 * @property {Record<string, number>} [clocks]
 * @typedef {Position & import("/static/match.js").MatchView} View
 *
 * @typedef {object} Ui
 * @property {string} claimAt The position in which the next move claims a draw
 *
 * @typedef {import("/static/types.js").Table<View, Ui>} ChessTable
 */

const { t } = await wordsOf(import.meta.url);

/** @type {Record<string, string>} */
const NAMES = {
  ...{ P: t("white pawn"), N: t("white knight"), B: t("white bishop") },
  ...{ R: t("white rook"), Q: t("white queen"), K: t("white king") },
  ...{ p: t("black pawn"), n: t("black knight"), b: t("black bishop") },
  ...{ r: t("black rook"), q: t("black queen"), k: t("black king") },
};

export const offersPremoves = true;

/** @param {ChessTable} table */
export function draw(table) {
  const { view, seat, ui } = table;
  const claims = table.moves.optional.filter(([name]) => name === "claim_draw");
  const isClaiming = ui.claimAt === view.fen && claims.length > 0;
  const cells = piecesIn(view.fen);
  const board = drawGrid(table, {
    columns: 8,
    look: "checks",
    flipped: seat === "black",
    cells,
    piece: (piece) => ({ label: NAMES[piece], picture: drawPiece(piece) }),
    last: view.last ? stepsOf(view.last).slice(0, 2).map(Number) : [],
    marks: (cell) => ({ check: SQUARES[cell] === view.check && t("in check") }),
    moves: isClaiming ? claims : table.moves.expected,
    path: ([, uci]) => uci && stepsOf(uci),
    after: ([, uci]) => after(cells, uci),
    premoves: (pieces) => premoves(pieces, seat ?? "", view.fen).map((uci) => ["move_piece", uci]),
  });

  /** A claim that needs a move is tied to its position, so that any other move cancels it. */
  function claim() {
    if (claims.some(([, uci]) => !uci)) return table.play("claim_draw");
    ui.claimAt = isClaiming ? "" : view.fen;
    table.redraw();
  }

  const claiming = isClaiming ? t("Do not claim") : t("Claim draw");
  return drawMatch(table, {
    class: "chess",
    board,
    status: isClaiming ? t("Make the move that brings the draw.") : status(table),
    badge: (side) => drawPiece(inColour("k", side)),
    figure: (side) =>
      view.clocks && !table.has_clocks && (table.clock(side) ?? stopped(view.clocks[side])),
    buttons: [claims.length > 0 && button("claim", claiming, claim, "primary")],
  });
}

/** @param {ChessTable} table */
function status(table) {
  const { moves, check, forfeited_by: loser, winner, reason = "" } = table.view;
  const premove = table.premove?.[1];
  return matchStatus(table, {
    before: [played(table, moves?.split(" ").at(-1)), check && t("Check!")],
    after: [
      premove &&
        t("Premove: {from} to {to}.", { from: premove.slice(0, 2), to: premove.slice(2, 4) }),
    ],
    ending:
      loser &&
      !winner &&
      t("{forfeit}. The other side could never have mated.", {
        forfeit: forfeit(table, loser, reason),
      }),
  });
}

/** @param {number} seconds */
function stopped(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
