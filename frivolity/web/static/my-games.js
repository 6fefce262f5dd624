// The visitor's own games, as the host knows them: those under way, and results not yet seen.

import { outcomeOf, replayLink } from "./club/games.js";
import { entry } from "./club/layout.js";
import { pagedList } from "./club/loading.js";
import { markedName } from "./club/people.js";
import { actionButton, askFor, muted, when } from "./club/widgets.js";
import { countdown } from "./countdown.js";
import { h } from "./dom.js";
import { button, card, tag } from "./parts.js";
import { pathOf } from "./router.js";
import { count, list } from "./sentences.js";
import { ask } from "./session.js";

/** For each way out of a table: the button, the dialog's button, and what follows. */
const WAYS_OUT = {
  stand: ["Leave", "Leave the table", "You give up your seat. If it is yours alone, it closes."],
  discard: ["Discard", "Discard the game", "The game ends unfinished, and its table closes."],
  resign: ["Resign", "Yes, resign", "You give up this game, and cannot take that back."],
};

/** @param {AbortSignal} signal */
export const myGames = (signal) =>
  pagedList(signal, "games", (after) => ask("my_games", { after }), gamesCard).box;

/** @param {any} page @param {unknown} pager */
function gamesCard(page, pager) {
  const { items, results, total = 0, is_complete: isComplete } = /** @type {MyGames} */ (page);
  const rows = [...items.map(tableRow), ...results.map(resultRow)];
  if (isComplete && !total && !rows.length) return null;
  const extent = total > items.length && muted(`You have ${total} games, most urgent first.`);
  return card("Your games", extent, h("ul", { class: "rows" }, rows), pager);
}

/** @param {MyTable} table */
export function opponents({ others }) {
  const people = others.filter((each) => each.kind !== "bot");
  const bots = others.length - people.length;
  return list([...people.map(markedName), ...(bots ? [count(bots, "bot")] : [])]);
}

/** @param {MyTable} table */
function tableRow(table) {
  const { id, challenged } = table;
  const end = performance.now() + 1000 * (table.seconds_left ?? 0);
  const left = () => (end - performance.now()) / 1000;
  const link = {
    class: table.your_turn ? "button primary" : "button",
    href: pathOf("table", id),
    "data-key": `mine ${id}`,
    "data-intent": challenged && "sit",
  };
  const out = { class: "quiet", "data-key": `out ${id}` };
  const how = wayOut(table);
  const detail = muted(
    table.others.length ? `With ${opponents(table)}` : "Nobody else is seated",
    "seconds_left" in table && [" · ", countdown(left), " left"],
  );
  return entry(
    [h("strong", {}, table.game), " ", turnTag(table), detail],
    buttons(
      h("a", link, challenged ? "Accept" : "Return"),
      challenged
        ? actionButton("Decline", () => ask("decline_challenge", { table: id }), out)
        : button(WAYS_OUT[how][0], () => askToLeave(table, how), out),
    ),
  );
}

/** They wrap together on a narrow screen. @param {...HTMLElement} each */
const buttons = (...each) => h("span", { class: "row" }, each);

/** @param {MyTable} table */
function turnTag({ state, challenged, your_turn: isWaitedFor }) {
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

/** @param {MyTable} table @param {keyof typeof WAYS_OUT} how */
function askToLeave(table, how) {
  const [verb, confirmation, words] = WAYS_OUT[how];
  const leave = () => ask("leave_table", { table: table.id, how });
  askFor(`${verb} ${table.game}?`, confirmation, leave, h("p", {}, words));
}

/** @param {PastGame} game */
function resultRow(game) {
  const dismiss = () => ask("dismiss_result", { parlor: game.parlor, game_id: game.game_id });
  const detail = muted(`${outcomeOf(game)} ${when(game.end_time)}`);
  return entry(
    [h("strong", {}, game.game), " ", tag("Over"), detail],
    buttons(
      replayLink(game),
      actionButton("Dismiss", dismiss, { class: "quiet", "data-key": `seen ${game.game_id}` }),
    ),
  );
}
