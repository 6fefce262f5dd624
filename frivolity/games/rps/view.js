// Rock Paper Scissors: the hands last shown, the three to choose from, and the earlier rounds.

/** @import { Table } from "/static/types.js" */

import { h, svg } from "/static/dom.js";
import { drawStatus, turnOrResult } from "/static/duel.js";

/**
 * @typedef {{number: number, hands: Record<string, string>, winner: string}} Round
 * @typedef {object} View
 * @property {string} hand
 * @property {string[]} yet_to_choose
 * @property {Round[]} rounds
 * @property {Record<string, number>} points
 * @property {string[]} winners
 * @typedef {Table<View>} Rps
 */

/** @type {Record<string, string>} */
const SHAPES = {
  rock: "M9 30l4-14 13-7 13 7 3 15-9 9H17zM13 16l10 8 16-8M23 24l-6 16M23 24l10 16",
  paper: "M12 6h17l9 9v27H12zM29 6v9h9M18 23h14M18 29h14M18 35h8",
  scissors:
    "M14 6l16 27M34 6L18 33M19 37a5 5 0 1 1-10 0 5 5 0 0 1 10 0M39 37a5 5 0 1 1-10 0 5 5 0 0 1 10 0",
};
/** @type {Record<string, string>} */
const VERDICTS = {
  rock: "Rock beats scissors.",
  paper: "Paper beats rock.",
  scissors: "Scissors beat paper.",
};

/** @param {Rps} table */
export function draw(table) {
  const { options, seats } = table;
  return h(
    "div",
    { class: "rps" },
    drawStatus(table, status(table)),
    h(
      "div",
      { class: "rps-sides" },
      seats.map((seat) => drawSide(table, seat)),
    ),
    options.best_of > 1 && h("p", { class: "muted" }, `Best of ${options.best_of}`),
    table.seat && !table.over && drawChoices(table),
    drawRounds(table),
  );
}

/** @param {Rps} table */
function status(table) {
  const { view, moves } = table;
  const isDraw = view.winners.length > 1;
  if (table.over)
    return turnOrResult(table, { turn: "", winner: !isDraw && view.winners[0], isDraw });
  if (moves.optional.length) return "Waiting for the other hand. You can still change yours.";
  const next = moves.expected.length ? "Choose your hand." : "The players are choosing.";
  const last = view.rounds.at(-1);
  return last ? `${VERDICTS[last.hands[last.winner]] ?? "A tie."} ${next}` : next;
}

/** @param {Rps} table @param {string} seat */
function drawSide({ view, names, over }, seat) {
  const last = view.rounds.at(-1);
  return h(
    "div",
    { class: last?.winner === seat && "won" },
    h(
      "div",
      {
        class: "rps-shown",
        role: "img",
        "aria-label": last?.hands[seat] ?? "nothing yet",
        "data-motion": last && `${last.number}-${seat}`,
      },
      last ? picture(last.hands[seat]) : "?",
    ),
    h("bdi", {}, names[seat]),
    h("strong", {}, view.points[seat], h("span", { class: "visually-hidden" }, " points")),
    !over &&
      h("small", { class: "muted" }, view.yet_to_choose.includes(seat) ? "choosing" : "has chosen"),
  );
}

/** @param {Rps} table */
function drawChoices({ view, moves, play }) {
  const buttons = Object.keys(SHAPES).map((hand) =>
    h(
      "button",
      {
        "data-key": hand,
        "aria-pressed": String(hand === view.hand),
        disabled: !(moves.expected.length || moves.optional.length),
        onclick: () => play("choose_hand", hand),
      },
      picture(hand),
      hand,
    ),
  );
  return h("div", { class: "rps-hands" }, buttons);
}

/** @param {Rps} table */
function drawRounds({ view, seats, names }) {
  if (!view.rounds.length) return null;
  const rows = view.rounds.toReversed().map(({ number, hands, winner }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, number),
      seats.map((seat) =>
        h(
          "td",
          { class: seat === winner && "won" },
          picture(hands[seat]),
          hands[seat],
          seat === winner && h("span", { class: "visually-hidden" }, ", won"),
        ),
      ),
    ),
  );
  const titles = ["Round", ...seats.map((seat) => names[seat])];
  return h(
    "table",
    { class: "rps-rounds", "aria-label": "Rounds, latest first" },
    h(
      "tr",
      {},
      titles.map((title) => h("th", { scope: "col" }, title)),
    ),
    rows,
  );
}

/** @param {string} hand */
const picture = (hand) =>
  svg("svg", { viewBox: "0 0 48 48", "aria-hidden": "true" }, svg("path", { d: SHAPES[hand] }));
