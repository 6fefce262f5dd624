// Chess: the board between its two players, beside the move list and the offers.

import { h } from "/static/dom.js";
import { drawStatus, forfeit, turnOrResult } from "/static/duel.js";
import { drawGrid } from "/static/grid.js";
import { wordsOf } from "/static/i18n.js";
import { downloadPgn } from "./pgn.js";
import { drawPiece, inColour } from "./pieces.js";
import { after, piecesIn, premoves, SQUARES, stepsOf } from "./position.js";

/**
 * @typedef {object} View As docs/games/chess.md gives it
 * @property {string} fen
 * @property {string} turn
 * @property {string} check
 * @property {string} last
 * @property {string} moves
 * @property {number} first_move
 * @property {string} offer_by
 * @property {string} declined_by
 * @property {Record<string, number>} [clocks]
 * @property {string} [result]
 * @property {string} [winner]
 * @property {string} [reason]
 * @property {string} [forfeited_by]
 * @property {string} [pgn]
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
  const [near, far] = seat === "black" ? ["black", "white"] : ["white", "black"];
  return h(
    "div",
    { class: "chess" },
    drawStatus(table, isClaiming ? t("Make the move that brings the draw.") : status(table)),
    h("div", { class: "play" }, drawPlayer(table, far), board, drawPlayer(table, near)),
    h("div", { class: "margin" }, drawActions(table, claims, isClaiming), drawMoves(view)),
  );
}

/** @param {ChessTable} table */
function status(table) {
  const { view, names, seat } = table;
  const premove = table.premove?.[1];
  const { turn, winner, reason, offer_by: offerer, declined_by: decliner } = view;
  const outlook = turnOrResult(table, { turn, winner, isDraw: Boolean(reason) });
  if (reason) return `${ending(table, reason)} ${outlook}`;
  if (table.over) return outlook;
  const [mover, move] = [turn === "white" ? "black" : "white", view.moves.split(" ").at(-1)];
  const sentences = [
    move && mover !== seat && t("{name} played {move}.", { name: names[mover], move }),
    view.check && t("Check!"),
    outlook,
    premove &&
      t("Premove: {from} to {to}.", { from: premove.slice(0, 2), to: premove.slice(2, 4) }),
    offerer === seat && t("You offered a draw."),
    offerer && offerer !== seat && t("{name} offers a draw.", { name: names[offerer] }),
    decliner && decliner !== seat && t("{name} declined the draw.", { name: names[decliner] }),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {ChessTable} table @param {string} reason */
function ending(table, reason) {
  const { forfeited_by: loser, winner } = table.view;
  if (!loser) return table.sentence(reason);
  const values = { forfeit: forfeit(table, loser, reason) };
  return winner
    ? t("{forfeit}.", values)
    : t("{forfeit}. The other side could never have mated.", values);
}

/** @param {ChessTable} table @param {string} seat */
function drawPlayer(table, seat) {
  const { winner, turn, clocks } = table.view;
  return h(
    "div",
    { class: seat === (table.over ? winner : turn) ? "side active" : "side" },
    h("span", { class: "badge" }, drawPiece(inColour("k", seat))),
    h("bdi", { class: "name" }, table.names[seat]),
    h("span", { class: "muted" }, seat === "white" ? t("White") : t("Black")),
    clocks &&
      !table.has_clocks &&
      h("span", { class: "time" }, table.clock(seat) ?? stopped(clocks[seat])),
  );
}

/** @param {number} seconds */
function stopped(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {ChessTable} table @param {unknown[][]} claims @param {boolean} isClaiming */
function drawActions(table, claims, isClaiming) {
  const { ui, view, names, record } = table;
  const pgn = (table.final_view ?? view).pgn;
  /** @type {(key: string, label: string, onclick: () => unknown, kind?: string) => Element} */
  const button = (key, label, onclick, kind) =>
    h("button", { class: kind, "data-key": key, onclick }, label);
  /** @type {(call: string, key: string, label: string, kind?: string) => Element | false} */
  const offer = (call, key, label, kind) =>
    table.moves.optional.some(([name]) => name === call) &&
    button(key, label, () => table.play(call), kind);

  /** A claim that needs a move is tied to its position, so that any other move cancels it. */
  function claim() {
    if (claims.some(([, uci]) => !uci)) return table.play("claim_draw");
    ui.claimAt = isClaiming ? "" : view.fen;
    table.redraw();
  }

  return h(
    "div",
    { class: "choices" },
    offer("accept_draw", "accept", t("Accept draw"), "primary"),
    offer("decline_draw", "draw", t("Decline")),
    claims.length > 0 &&
      button("claim", isClaiming ? t("Do not claim") : t("Claim draw"), claim, "primary"),
    offer("offer_draw", "draw", t("Offer draw")),
    pgn && button("pgn", t("Download PGN"), () => downloadPgn(pgn, names, record?.start_time)),
  );
}

/** @param {View} view */
function drawMoves({ moves, first_move: first, result }) {
  const sans = moves.split(" ").filter(Boolean);
  const plies = sans.map((san, ply) =>
    h("span", { "aria-current": ply === sans.length - 1 && "step" }, san),
  );
  const rows = [];
  for (let ply = 0; ply < plies.length; ply += 2) {
    rows.push(h("li", { value: first + ply / 2 }, plies.slice(ply, ply + 2)));
  }
  return h(
    "div",
    {
      class: "scoresheet",
      role: "group",
      "aria-label": t("Moves"),
      tabindex: 0,
      "data-key": "moves",
    },
    h(
      "div",
      {},
      rows.length ? h("ol", {}, rows) : h("p", { class: "muted" }, t("No moves yet")),
      result && h("p", { class: "result" }, result.replaceAll("1/2", "½").replace("-", "–")),
    ),
  );
}
