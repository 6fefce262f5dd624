// The box in which a game's view draws. docs/views.md has the contract.

import { h } from "./dom.js";
import * as generic from "./generic.js";
import { Motion } from "./motion.js";
import { Premove } from "./premove.js";
import { translate } from "./sentences.js";
import { swap } from "./swap.js";
import { noteMove } from "./tap-guard.js";
import { announce } from "./toast.js";

const sheets = new Map();

export class Board {
  box = h("div", { class: "board-box", onbeforeswap: () => this.#motion.watch() });
  #motion = new Motion(this.box);
  #game;
  #view;
  #table;
  #ui = {};
  #shown;
  #premove = new Premove();
  #unanswered = 0;
  /** Told when `premoveState` may have changed. */
  ondraw = () => {};

  static async of(game) {
    const board = new Board();
    board.#game = game;
    try {
      [board.#view] = await Promise.all([game.view && import(game.view), game.sheet && loadSheet(game.sheet)]);
    } catch (error) {
      reportError(error);
    }
    return board;
  }

  newGame() {
    this.#ui = {};
    this.#premove = new Premove();
  }

  /** For the page's own button. `null` if the view offers premoves itself. */
  get premoveState() {
    if (this.#view?.offersPremoves || !this.#table?.can_premove) return null;
    const { move, isChoosing, guesses } = this.#premove;
    return move || isChoosing ? "on" : guesses.length && !this.#table.moves.expected.length ? "off" : "unavailable";
  }

  choosePremove(isChoosing) {
    this.#premove.set(null);
    this.#premove.isChoosing = isChoosing;
    this.#draw();
  }

  /** Until a move is answered, the listed moves may be those of the position before it. */
  async #play(move) {
    this.#unanswered++;
    const isMade = await Promise.resolve(this.#shown.play?.(...move)).finally(() => this.#unanswered--);
    if (this.#premove.move) {
      if (isMade === false) this.#premove.set(null);
      this.#followPremove();
      this.#draw();
    }
    return isMade;
  }

  #followPremove() {
    const { moves, can_premove: isAllowed } = this.#table;
    if (this.#unanswered && this.#premove.move && isAllowed) return;
    const due = this.#premove.follow(moves.expected, isAllowed);
    if (due) this.#play(due);
  }

  show(table) {
    this.#shown = table;
    const board = this;
    // The last turn's moves are a poor guess where there are secrets, but a view may know better.
    const barsPremoves = table.bars_premoves || (table.has_secrets && !this.#view?.offersPremoves);
    this.#table = {
      moves: { expected: [], optional: [] },
      clock: () => null,
      ...table,
      play(...move) {
        noteMove();
        return board.#play(move);
      },
      can_premove: Boolean(table.seat && table.can_move && !(table.over || table.is_slow || barsPremoves)),
      get premove() {
        return board.#premove.move;
      },
      set_premove: (...move) => this.#premove.set(move.length && this.#table.can_premove ? move : null),
      ui: this.#ui,
      sentence: (token) => translate([token.includes(".") ? token : `game.${token}`], this.#game),
      redraw: () => this.#draw(),
    };
    this.#followPremove();
    this.#draw();
  }

  #draw() {
    const drawn = this.#drawn();
    // The rules know nothing of a suspension, or of an end that the table has made.
    const words = this.#table.status || (!this.#view?.offersPremoves && this.#premove.status);
    const status = words && drawn.querySelector(".status");
    if (status) {
      status.classList.remove("yours");
      status.textContent = words;
    }
    swap(this.box, drawn);
    announce(drawn.querySelector(".status")?.textContent ?? "");
    this.ondraw();
  }

  /** A broken view must not cost anyone the game. */
  #drawn() {
    const choose = (...move) => {
      noteMove();
      this.#premove.set(move);
      this.#draw();
    };
    const table = this.#premove.isChoosing ? { ...this.#table, moves: { expected: this.#premove.guesses, optional: [] }, play: choose } : this.#table;
    try {
      if (this.#view) return this.#view.draw(table);
    } catch (error) {
      reportError(error);
    }
    return generic.draw(table, this.#game);
  }
}

function loadSheet(href) {
  if (!sheets.has(href)) {
    sheets.set(href, new Promise((done) =>
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }))));
  }
  return sheets.get(href);
}
