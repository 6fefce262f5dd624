// A tournament's games: those in play, or those of one round.

import { pagedList, rows } from "../club/loading.js";
import { markedName, me } from "../club/people.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button, card, field, Panel, select } from "../parts.js";
import { pathOf } from "../router.js";
import { label } from "../sentences.js";
import { ask } from "../session.js";
import { askForResult } from "./organiser.js";
import { pointsText } from "./words.js";

/** @import { Board, Tournament } from "./types.js" */

/** An arena has a round for each moment at which it paired, so only the latest are offered. */
const MOST_ROUNDS = 200;

/** @param {AbortSignal} signal @param {() => Tournament} event */
export function boardsCard(signal, event) {
  /** @type {number | null} Until one is chosen, those in play, or else the latest round. */
  let chosen = null;
  const menu = new Panel({ class: "controls" });
  /** @param {number} after */
  const fetch = (after) => ask("tournament_boards", { id: event().id, round: shown(), after });
  const shown = () => chosen ?? (event().in_play ? 0 : event().rounds);
  /** @type {(page: Page<Board>, pager: unknown) => unknown} */
  const draw = (page, pager) => [
    rows(page, (board) => boardRow(event(), board), t("No game is being played.")),
    pager,
  ];
  const boards = pagedList(signal, "tournaments", fetch, draw);
  const box = card(t("Boards"), menu.box, boards.box);
  let asked = shown();
  const update = () => {
    const { rounds } = event();
    const numbers = Array.from({ length: rounds }, (_, n) => rounds - n).slice(0, MOST_ROUNDS);
    const choices = [
      [0, t("In play")],
      ...numbers.map((n) => [n, t("Round {round}", { round: n })]),
    ];
    /** @param {number} round */
    const choose = (round) => {
      chosen = round;
      update();
    };
    box.hidden = !rounds;
    menu.show([rounds, shown()], () =>
      field(t("Show"), select(choices, shown(), choose, { "data-key": "round" })),
    );
    if (asked !== shown()) boards.search();
    asked = shown();
  };
  return { box, update };
}

/** @param {Tournament} event @param {Board} board */
function boardRow(event, board) {
  const { table, result, points, game_id: gameId } = board;
  const seats = Object.entries(board.seats);
  /** @param {[string, Person]} seated */
  const side = ([seat, person]) =>
    h(
      "p",
      { class: "spread" },
      h("span", {}, h("bdi", {}, markedName(person)), " ", h("small", {}, label(seat))),
      result &&
        h("strong", {}, result.absent?.includes(person.account) ? "–" : pointsText(points[seat])),
    );
  const name = t("round {round}, board {board}", { round: board.round, board: board.board });
  /** @param {string} text */
  const named = (text) => ({ "data-key": `${text} ${name}`, "aria-label": `${text}: ${name}` });
  /** @type {(text: string, href: string) => HTMLElement} */
  const link = (text, href) => h("a", { class: "button", href, ...named(text) }, text);
  const isMine = seats.some(([, person]) => person.account === me().account);
  return h(
    "li",
    {},
    h("span", { class: "board-number" }, board.board),
    h("div", {}, seats.map(side)),
    h(
      "span",
      { class: "row controls" },
      !result && table ? link(isMine ? t("Play") : t("Watch"), pathOf("table", table)) : null,
      result && gameId ? link(t("Replay"), pathOf("replay", event.parlor, gameId)) : null,
      event.may_organise &&
        button(t("Result"), () => askForResult(event, board), named(t("Result"))),
    ),
  );
}
