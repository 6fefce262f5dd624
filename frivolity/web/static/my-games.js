// The visitor's own games, as the host knows them: those under way, and results not yet seen.

import { outcomeOf, replayLink } from "./club/games.js";
import { markedName } from "./club/people.js";
import { actionButton, askFor, keepFresh, muted, when } from "./club/widgets.js";
import { countdown } from "./countdown.js";
import { h } from "./dom.js";
import { button, card, Panel, tag } from "./parts.js";
import { pathOf } from "./router.js";
import { count, list } from "./sentences.js";
import { ask, on, session } from "./session.js";

/** @import { Game } from "./club/games.js" */
/** @import { Person } from "./club/people.js" */
/**
 * @typedef {{id: string, game: string, state: string, your_turn: boolean, challenged: boolean,
 *   seconds_left?: number, others: Person[]}} MyTable
 * @typedef {{tables: MyTable[], results: Game[]}} MyGames
 * @typedef {() => Promise<void>} Refresh
 */

/** For each way out of a table: the button, the dialog's button, and what follows. */
const WAYS_OUT = {
  stand: ["Leave", "Leave the table", "You give up your seat. If it is yours alone, it closes."],
  discard: ["Discard", "Discard the game", "The game ends unfinished, and its table closes."],
  resign: ["Resign", "Yes, resign", "You give up this game, and cannot take that back."],
};

/** @param {AbortSignal} signal */
export function myGames(signal) {
  const panel = new Panel();
  /** When each table's clock runs out, by `performance.now`. @type {Map<string, number>} */
  const ends = new Map();
  /** @param {MyGames} found */
  const show = ({ tables, results }) => {
    for (const { id, seconds_left: left = 0 } of tables) {
      ends.set(id, performance.now() + 1000 * left);
    }
    const facts = tables.map((each) => ({
      ...each,
      deadline: "",
      seconds_left: "seconds_left" in each,
    }));
    panel.show([facts, results], () => {
      const rows = [
        ...tables.map((table) => tableRow(table, ends, refresh)),
        ...results.map((game) => resultRow(game, refresh)),
      ];
      return rows.length > 0 && card("Your games", h("ul", { class: "rows" }, rows));
    });
  };
  const refresh = keepFresh(signal, () => ask("my_games"), show);
  on("hello", () => session.me || show({ tables: [], results: [] }), signal);
  return panel.box;
}

/** @param {MyTable} table */
export function opponents({ others }) {
  const people = others.filter((each) => each.kind !== "bot");
  const bots = others.length - people.length;
  return list([...people.map(markedName), ...(bots ? [count(bots, "bot")] : [])]);
}

/** @param {MyTable} table @param {Map<string, number>} ends @param {Refresh} refresh */
function tableRow(table, ends, refresh) {
  const { id, challenged } = table;
  const left = () => ((ends.get(id) ?? 0) - performance.now()) / 1000;
  const link = {
    class: table.your_turn ? "button primary" : "button",
    href: pathOf("table", id),
    "data-key": `mine ${id}`,
    "data-intent": challenged && "sit",
  };
  const out = { class: "quiet", "data-key": `out ${id}` };
  const how = wayOut(table);
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, table.game),
      " ",
      standing(table),
      muted(
        table.others.length ? `With ${opponents(table)}` : "Nobody else is seated",
        "seconds_left" in table && [" · ", countdown(left), " left"],
      ),
    ),
    buttons(
      h("a", link, challenged ? "Accept" : "Return"),
      challenged
        ? actionButton("Decline", () => ask("decline_challenge", { table: id }).then(refresh), out)
        : button(WAYS_OUT[how][0], () => askToLeave(table, how, refresh), out),
    ),
  );
}

/** They wrap together on a narrow screen. @param {...HTMLElement} each */
const buttons = (...each) => h("span", { class: "row" }, each);

/** @param {MyTable} table */
function standing({ state, challenged, your_turn: isWaitedFor }) {
  if (challenged) return tag("Challenge", "accent");
  if (state === "suspended") return tag("Suspended", "warn");
  if (state === "setup") return isWaitedFor ? tag("Waiting for you", "accent") : tag("Not begun");
  return isWaitedFor ? tag("Your turn", "accent") : tag("Their turn");
}

/** @param {MyTable} table */
function wayOut({ state, others }) {
  if (state === "setup") return "stand";
  return others.every((each) => each.kind === "bot") ? "discard" : "resign";
}

/** @param {MyTable} table @param {keyof typeof WAYS_OUT} how @param {Refresh} refresh */
function askToLeave(table, how, refresh) {
  const [verb, confirmation, words] = WAYS_OUT[how];
  const leave = () => ask("leave_table", { table: table.id, how }).then(refresh);
  askFor(`${verb} ${table.game}?`, confirmation, leave, h("p", {}, words));
}

/** @param {Game} game @param {Refresh} refresh */
function resultRow(game, refresh) {
  const dismiss = () =>
    ask("dismiss_result", { parlor: game.parlor, game_id: game.game_id }).then(refresh);
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("strong", {}, game.game),
      " ",
      tag("Over"),
      muted(`${outcomeOf(game)} ${when(game.end_time)}`),
    ),
    buttons(
      replayLink(game),
      actionButton("Dismiss", dismiss, { class: "quiet", "data-key": `seen ${game.game_id}` }),
    ),
  );
}
