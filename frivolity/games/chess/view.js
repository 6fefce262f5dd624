// Chess: the board between its two players, beside the move list and the offers.

import { h } from "/static/dom.js";
import { drawStatus, forfeit, turnOrResult } from "/static/duel.js";
import { drawBoard } from "./board.js";
import { MoveInput } from "./input.js";
import { downloadPgn } from "./pgn.js";
import { drawPiece, inColour } from "./pieces.js";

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
 * @property {string} path The start of a move
 * @property {{uci: string, fen: string}} sent A move that the referee has yet to answer
 * @property {string} dragged A square
 * @property {string} cursor The square that Tab reaches
 * @property {string} claimAt The position in which the next move claims a draw
 * @property {MoveInput} input That of the latest draw
 *
 * @typedef {import("/static/types.js").Table<View, Ui>} ChessTable
 */

export const offersPremoves = true;

/** @param {ChessTable} table */
export function draw(table) {
  const input = new MoveInput(table);
  const [near, far] = table.seat === "black" ? ["black", "white"] : ["white", "black"];
  const words = input.isClaiming ? "Make the move that brings the draw." : status(table);
  return h(
    "div",
    { class: "chess" },
    drawStatus(table, words),
    h("div", { class: "play" }, drawPlayer(table, far), drawBoard(input), drawPlayer(table, near)),
    h("div", { class: "margin" }, drawActions(input), drawMoves(table.view)),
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
  const mover = turn === "white" ? "black" : "white";
  const sentences = [
    view.moves && mover !== seat && `${names[mover]} played ${view.moves.split(" ").at(-1)}.`,
    view.check && "Check!",
    outlook,
    premove && `Premove: ${premove.slice(0, 2)} to ${premove.slice(2, 4)}.`,
    offerer && (offerer === seat ? "You offered a draw." : `${names[offerer]} offers a draw.`),
    decliner && decliner !== seat && `${names[decliner]} declined the draw.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {ChessTable} table @param {string} reason */
function ending(table, reason) {
  const { forfeited_by: loser, winner } = table.view;
  if (!loser) return table.sentence(reason);
  return `${forfeit(table, loser, reason)}${winner ? "" : ", but could never have been mated"}.`;
}

/** @param {ChessTable} table @param {string} seat */
function drawPlayer(table, seat) {
  const { winner, turn, clocks } = table.view;
  return h(
    "div",
    { class: seat === (table.over ? winner : turn) ? "side active" : "side" },
    h("span", { class: "badge" }, drawPiece(inColour("k", seat))),
    h("bdi", { class: "name" }, table.names[seat]),
    h("span", { class: "muted" }, seat === "white" ? "White" : "Black"),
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

/** @param {MoveInput} input */
function drawActions({ table, claims, isClaiming }) {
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
    if (claims.includes("")) return table.play("claim_draw");
    ui.claimAt = isClaiming ? "" : view.fen;
    table.redraw();
  }

  return h(
    "div",
    { class: "choices" },
    offer("accept_draw", "accept", "Accept draw", "primary"),
    offer("decline_draw", "draw", "Decline"),
    claims.length > 0 &&
      button("claim", isClaiming ? "Do not claim" : "Claim draw", claim, "primary"),
    offer("offer_draw", "draw", "Offer draw"),
    pgn && button("pgn", "Download PGN", () => downloadPgn(pgn, names, record?.start_time)),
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
    { class: "scoresheet", role: "group", "aria-label": "Moves", tabindex: 0, "data-key": "moves" },
    h(
      "div",
      {},
      rows.length ? h("ol", {}, rows) : h("p", { class: "muted" }, "No moves yet"),
      result && h("p", { class: "result" }, result.replaceAll("1/2", "½").replace("-", "–")),
    ),
  );
}
