// The box in which a game's view draws. docs/views.md has the contract.

import { h } from "./dom.js";
import * as generic from "./generic.js";
import { Motion } from "./motion.js";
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
  }

  show(table) {
    this.#table = {
      moves: { expected: [], optional: [] },
      clock: () => null,
      ...table,
      play(...move) {
        noteMove();
        return table.play?.(...move);
      },
      ui: this.#ui,
      sentence: (token) => translate([token.includes(".") ? token : `game.${token}`], this.#game),
      redraw: () => this.#draw(),
    };
    this.#draw();
  }

  #draw() {
    const drawn = this.#drawn();
    // The rules know nothing of a suspension, or of an end that the table has made.
    const status = this.#table.status && drawn.querySelector(".status");
    if (status) {
      status.classList.remove("yours");
      status.textContent = this.#table.status;
    }
    swap(this.box, drawn);
    announce(drawn.querySelector(".status")?.textContent ?? "");
  }

  /** A broken view must not cost anyone the game. */
  #drawn() {
    try {
      if (this.#view) return this.#view.draw(this.#table);
    } catch (error) {
      reportError(error);
    }
    return generic.draw(this.#table, this.#game);
  }
}

function loadSheet(href) {
  if (!sheets.has(href)) {
    sheets.set(href, new Promise((done) =>
      document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }))));
  }
  return sheets.get(href);
}
