// Rock Paper Scissors: the hands last shown, the three to choose from, and the earlier rounds.

/** @import { Table } from "/static/types.js" */
/** @typedef {{number: number, hands: Record<string, string>, winner: string}} Round */

import { h } from "/static/dom.js";
import { turnOrResult } from "/static/duel.js";
import { wordsOf } from "/static/i18n.js";
import { drawButton, drawPicture, drawShape, drawSheet, drawTabletop } from "/static/tabletop.js";

const { t, tn } = await wordsOf(import.meta.url);

/** @type {Record<string, {name: string, verdict: string, shape: string}>} */
const HANDS = {
  rock: {
    name: t("rock"),
    verdict: t("Rock beats scissors."),
    shape: "M9 30l4-14 13-7 13 7 3 15-9 9H17zM13 16l10 8 16-8M23 24l-6 16M23 24l10 16",
  },
  paper: {
    name: t("paper"),
    verdict: t("Paper beats rock."),
    shape: "M12 6h17l9 9v27H12zM29 6v9h9M18 23h14M18 29h14M18 35h8",
  },
  scissors: {
    name: t("scissors"),
    verdict: t("Scissors beat paper."),
    shape:
      "M14 6l16 27M34 6L18 33M19 37a5 5 0 1 1-10 0 5 5 0 0 1 10 0M39 37a5 5 0 1 1-10 0 5 5 0 0 1 10 0",
  },
};

/** @param {string} hand */
const picture = (hand) => drawShape("", "0 0 48 48", HANDS[hand].shape);

/** @param {Table} table */
export function draw(table) {
  const { options, seats, view } = table;
  const sides = seats.map((seat) => drawSide(table, seat));
  const choices = Object.keys(HANDS).map((hand) => drawChoice(table, hand));
  return drawTabletop(table, "rps", status(table), [
    h("div", { class: "sides" }, sides),
    options.best_of > 1 && h("p", { class: "muted" }, t("Best of {best_of}", options)),
    table.seat && !table.over && h("div", { class: "hands" }, choices),
    view.rounds.length > 0 && drawRounds(table),
  ]);
}

/** @param {Table} table */
function status(table) {
  const { winners, rounds } = table.view;
  const { expected, optional } = table.moves;
  const isDraw = winners.length > 1;
  if (table.over) return turnOrResult(table, { turn: "", winner: !isDraw && winners[0], isDraw });
  if (optional.length) return t("Waiting for the other hand. You can still change yours.");
  const next = expected.length ? t("Choose your hand.") : t("The players are choosing.");
  const last = rounds.at(-1);
  return last ? `${HANDS[last.hands[last.winner]]?.verdict ?? t("A tie.")} ${next}` : next;
}

/** @param {Table} table @param {string} seat */
function drawSide({ view, names, over }, seat) {
  const last = view.rounds.at(-1);
  const [hand, points] = [last?.hands[seat], view.points[seat]];
  const progress = view.yet_to_choose.includes(seat) ? t("choosing") : t("has chosen");
  return h("div", { class: last?.winner === seat && "won" }, [
    hand
      ? drawPicture("shown", HANDS[hand].name, picture(hand), `${last.number}-${seat}`)
      : drawPicture("shown", t("nothing yet"), "?"),
    h("bdi", {}, names[seat]),
    drawPicture("points", tn("{count} point", "{count} points", points), points),
    !over && h("small", { class: "muted" }, progress),
  ]);
}

/** @param {Table} table @param {string} hand */
function drawChoice({ view, moves, play }, hand) {
  const canChoose = moves.expected.length + moves.optional.length > 0;
  const choose = canChoose && (() => play("choose_hand", hand));
  const state = { "aria-pressed": String(hand === view.hand) };
  return drawButton(hand, [picture(hand), HANDS[hand].name], choose, state);
}

/** @param {Table} table */
function drawRounds({ view, seats, names }) {
  /** @param {string} hand @param {boolean} hasWon */
  const cell = (hand, hasWon) => {
    const content = [picture(hand), HANDS[hand].name];
    return hasWon ? drawPicture("won", t("{name}, won", HANDS[hand]), content) : content;
  };
  return drawSheet({
    caption: t("Rounds, latest first"),
    titles: [t("Round"), ...seats.map((seat) => names[seat])],
    rows: view.rounds.toReversed().map((/** @type {Round} */ { number, hands, winner }) => {
      return [number, ...seats.map((seat) => cell(hands[seat], seat === winner))];
    }),
  });
}
