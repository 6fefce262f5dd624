// Choosing a move: a piece, its square, then perhaps a promotion. Out of turn it is a premove.

import { noteMove } from "/static/tap-guard.js";
import { after, piecesIn, premoves } from "./position.js";

/** @import { ChessTable } from "./view.js" */

export class MoveInput {
  /** @param {ChessTable} table */
  constructor(table) {
    const { view, ui, seat } = table;
    this.table = table;
    if (ui.sent?.fen !== view.fen || table.over) ui.sent = undefined;
    /** In UCI. @type {string} */
    this.premove = table.premove?.[1] ?? "";

    this.claims = argumentsOf(table.moves.optional, "claim_draw");
    this.isClaiming = ui.claimAt === view.fen && this.claims.length > 0;
    this.legal = this.isClaiming ? this.claims : argumentsOf(table.moves.expected, "move_piece");

    /** A move that is on its way to the referee is shown as made. */
    this.pieces = ui.sent ? after(piecesIn(view.fen), ui.sent.uci) : piecesIn(view.fen);
    this.last = ui.sent?.uci ?? view.last;
    this.isPremoving = Boolean(ui.sent) || view.turn !== seat;
    const ahead = () => (seat && table.can_premove ? premoves(this.pieces, seat, view.fen) : []);
    this.offered = this.isPremoving ? ahead() : this.legal;
    /** The start of a move, in UCI. */
    this.path = ui.path && this.begins(ui.path) ? ui.path : "";
    ui.path = this.path;
    this.from = this.path.slice(0, 2);
  }

  /** Whether a move on offer begins so. @param {string} path */
  begins(path) {
    return this.offered.some((uci) => uci.startsWith(path));
  }

  /** @param {string} square */
  isTarget(square) {
    return Boolean(this.from) && this.begins(this.from + square);
  }

  /** @param {string} square */
  press(square) {
    if (this.isTarget(square)) this.follow(this.from + square);
    else this.follow(square === this.from ? "" : square);
  }

  /** Take a path as far as it goes: it is a whole move, the start of one, or nothing.
   * @param {string} path */
  follow(path) {
    const { ui } = this.table;
    const isWhole = path !== "" && this.offered.includes(path);
    ui.path = isWhole ? "" : path;
    if (isWhole && this.isPremoving) this.table.set_premove("move_piece", path);
    else this.table.set_premove();
    if (isWhole) noteMove();
    if (isWhole && !this.isPremoving) this.#send(path);
    this.table.redraw();
  }

  /** @param {string} uci */
  async #send(uci) {
    const { ui, view, play, redraw } = this.table;
    ui.sent = { uci, fen: view.fen };
    if ((await play(this.isClaiming ? "claim_draw" : "move_piece", uci)) !== false) return;
    ui.sent = undefined;
    redraw();
  }
}

/** @param {ChessTable["moves"]["expected"]} moves @param {string} call @returns {string[]} */
function argumentsOf(moves, call) {
  return moves.filter(([name]) => name === call).map(([, uci]) => uci ?? "");
}
