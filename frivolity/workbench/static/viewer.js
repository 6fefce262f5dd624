// One seat, or the observer: the board as the site draws it, and the data that it is drawn from.

import { Board } from "/static/board.js";
import { countdown } from "/static/countdown.js";
import { h } from "/static/dom.js";
import { button, Panel, select, tag } from "/static/parts.js";
import { label } from "/static/sentences.js";
import { asCode, asJson } from "./text.js";

/**
 * @import { Call } from "/static/types.js"
 * @import { Model } from "./model.js"
 * @import { Game, Position, Viewer } from "./server.js"
 */

const MOST_MOVES = 60;
const MOST_CALLS = 100;

export class ViewerCard {
  box;
  #model;
  #game;
  #board;
  #heading = new Panel({ class: "viewer-heading" });
  #details = new Panel({ class: "viewer-details" });
  #tab = "";

  /** @param {Model} model @param {Game} game */
  static async of(model, game) {
    return new ViewerCard(model, game, await Board.of(game));
  }

  /** @param {Model} model @param {Game} game @param {Board} board */
  constructor(model, game, board) {
    this.#model = model;
    this.#game = game;
    this.#board = board;
    const parts = [this.#heading.box, board.box, this.#details.box];
    this.box = h("section", { class: "card viewer" }, parts);
  }

  /** @param {Viewer} viewer @param {Position} position */
  show(viewer, { seats, options, timers, waiting, clocks, record }) {
    const { seat, view, calls, moves } = viewer;
    const name = seat ? label(seat) : "Observer";
    const isWaitedFor = waiting.includes(seat ?? "");
    const place = 1 + (record?.winners.findIndex((each) => each.includes(seat ?? "")) ?? -1);
    const bot = this.#model.bots[seat ?? ""] ?? "";
    const clock = clocks[seat ?? ""];
    this.box.setAttribute("aria-label", name);
    this.box.classList.toggle("waited-for", isWaitedFor);
    this.#heading.show([name, isWaitedFor, place, bot, clock], () => [
      h("h2", {}, name),
      isWaitedFor && tag("to move", "accent"),
      clock !== undefined && countdown(() => clock),
      place > 0 && tag(`place ${place}`, place === 1 ? "good" : ""),
      seat && this.#botMenu(seat, bot),
    ]);
    this.#board.show({
      ...{ seat, view, calls, moves, seats, options, record },
      names: Object.fromEntries(seats.map((each) => [each, label(each)])),
      over: Boolean(record),
      final_view: record ? view : null,
      is_slow: "per_move" in this.#model.line.setup.terms,
      can_move: Boolean(seat && !record),
      timers: Object.keys(timers),
      clock: (/** @type {string} */ timer) =>
        timer in timers ? countdown(() => timers[timer]) : null,
      play: (/** @type {Call} */ ...move) => seat && this.#model.take({ seat, move }),
    });
    this.#showDetails(viewer);
  }

  /** @param {string} seat @param {string} chosen */
  #botMenu(seat, chosen) {
    const bots = Object.entries(this.#game.bots).map(([uri, name]) => [uri, `Bot: ${name}`]);
    const give = (/** @type {string} */ uri) => this.#model.giveToBot(seat, uri);
    const attributes = { "aria-label": "Played by", "data-key": "bot" };
    return bots.length > 0 && select([["", "You"], ...bots], chosen, give, attributes);
  }

  /** @param {Viewer} viewer */
  #showDetails(viewer) {
    const { seat, view, calls, moves } = viewer;
    const count = moves.expected.length + moves.optional.length;
    /** @type {[name: string, count: number | null, draw: () => unknown][]} */
    const tabs = [["Calls", calls.length, () => drawCalls(calls)]];
    if (this.#game.has_view) tabs.unshift(["View", null, () => h("pre", {}, asJson(view))]);
    if (seat) tabs.unshift(["Legal moves", count, () => this.#drawMoves(seat, moves)]);
    const [chosen, , draw] = tabs.find(([name]) => name === this.#tab) ?? tabs[0];
    const tab = (/** @type {(typeof tabs)[0]} */ [name, number]) => {
      const onclick = () => {
        this.#tab = name;
        this.#showDetails(viewer);
      };
      const attributes = { "data-key": name, "aria-pressed": String(name === chosen) };
      return button([name, number !== null && h("small", {}, ` ${number}`)], onclick, attributes);
    };
    this.#details.show([viewer, chosen, this.#model.answer?.position?.record], () => [
      h("div", { class: "tabs" }, tabs.map(tab)),
      h("div", { class: "data", role: "group", tabindex: 0, "aria-label": chosen }, draw()),
    ]);
  }

  /** @param {string} seat @param {Viewer["moves"]} moves */
  #drawMoves(seat, { expected, optional }) {
    const all = [...expected, ...optional];
    if (this.#model.answer?.position?.record) return h("p", { class: "muted" }, "None.");
    const resign = button("forfeit", () => this.#model.take({ seat, resign: true }), {
      class: "chip optional",
      title: "Resign, as a player can in any game",
    });
    const chip = (/** @type {Call} */ move) =>
      button(asCode(move), () => this.#model.take({ seat, move }), {
        class: optional.includes(move) ? "chip optional" : "chip",
        title: optional.includes(move) && "Optional",
      });
    const more = all.length - MOST_MOVES;
    return [all.slice(0, MOST_MOVES).map(chip), more > 0 && ` and ${more} more `, resign];
  }
}

/** @param {Call[]} calls */
function drawCalls(calls) {
  if (!calls.length) return h("p", { class: "muted" }, "None.");
  const latest = calls.slice(-MOST_CALLS).reverse();
  const items = latest.map((call) => h("li", {}, asCode(call)));
  return h("ol", { reversed: true, start: calls.length }, items);
}
