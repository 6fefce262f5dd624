// Backgammon: the board between its two players, and the latest turns in standard notation.

import { h } from "/static/dom.js";
import { Board } from "./board.js";
import { drawDice } from "./dice.js";
import { BAR, OFF, OPPONENT, read } from "./match.js";

const DECISIONS = { roll: "Roll", double: "Double", take: "Take", drop: "Drop" };
const AWAITED = { roll: "roll or double", answer: "take or drop", move: "move" };

export function draw(table) {
  const match = read(table.calls);
  const board = new Board(table, match);
  return h(
    "div",
    { class: "backgammon" },
    h(
      "p",
      { class: table.moves.expected.length ? "status yours" : "status", role: "status" },
      status(table, match, board),
    ),
    drawPlayer(table, match, board, board.far),
    board.draw(drawDecisions(table)),
    drawPlayer(table, match, board, board.near),
    h(
      "div",
      { class: "terms" },
      h("span", { class: "muted" }, terms(table, match)),
      drawResign(table),
    ),
    drawStory(table, match),
  );
}

const nameOf = (table, seat) => (seat === table.seat ? "You" : (table.names[seat] ?? seat));

function status(table, match, board) {
  const { end, turn, decision, offer, score } = match;
  if (end) {
    const won = `${nameOf(table, end.winner)} won the match`;
    if (end.reason !== "points") return `${table.sentence(end.reason)} ${won}.`;
    return `${won}, ${score[end.winner]}–${score[OPPONENT[end.winner]]}.`;
  }
  if (table.over) return "The match ended without a result.";
  if (!turn) return "The dice are being rolled.";
  const prompts = {
    roll: "Your turn: roll or double.",
    answer: `${nameOf(table, OPPONENT[turn])} doubles to ${offer}. Take or drop?`,
    move: board.from ? "Your move: choose where it goes." : "Your move: choose a checker.",
  };
  const waiting = `${table.names[turn]} to ${AWAITED[decision]}.`;
  return [...news(table, match), table.moves.expected.length ? prompts[decision] : waiting].join(
    " ",
  );
}

/** What is easy to miss, because the referee goes straight on: a game's end, or a lost turn. */
function news(table, { story, rolls, decision }) {
  const result = story.findLast((entry) => entry.reason);
  const fresh = !rolls.some(({ seat, steps }) => steps.length && seat === (table.seat ?? seat));
  if (result && fresh) return [`${nameOf(table, result.seat)} ${result.deed}. New game.`];
  return rolls
    .slice(decision === "move" ? -3 : -2)
    .filter(({ stuck, steps }) => stuck && !steps.length)
    .map(
      ({ seat, roll }) => `${nameOf(table, seat)} had no play for the last ${roll[0]}-${roll[1]}.`,
    );
}

function terms(table, { number, crawford }) {
  const length = `Match to ${table.options.match_length}`;
  return [length, number && `Game ${number}`, crawford && "Crawford"].filter(Boolean).join(" · ");
}

function drawPlayer(table, match, board, seat) {
  const active = table.over ? match.end?.winner === seat : match.turn === seat;
  const pips = match.position[seat].reduce((sum, count, place) => sum + count * place, 0);
  return h(
    "div",
    { class: active ? "side active" : "side" },
    h("span", {
      class: `checker ${seat}`,
      role: "img",
      "aria-label": seat,
    }),
    h("bdi", { class: "name" }, table.names[seat]),
    h("span", { class: "figures muted" }, `score ${match.score[seat]} · ${pips} pips`),
    board.drawTray(seat),
  );
}

function drawDecisions(table) {
  const calls = table.moves.expected.map(([name]) => name).filter((name) => name in DECISIONS);
  return calls.map((call, index) =>
    h(
      "button",
      { class: index === 0 && "primary", "data-key": call, onclick: () => table.play(call) },
      DECISIONS[call],
    ),
  );
}

function drawResign(table) {
  if (!table.moves.optional.some(([name]) => name === "resign")) return null;
  const { resigning } = table.ui;
  const toggle = () => {
    table.ui.resigning = !resigning;
    table.redraw();
  };
  const confirm = { class: "grave", "data-key": "confirm", onclick: () => table.play("resign") };
  return [
    resigning && h("button", confirm, "Yes, resign the match"),
    h("button", { "data-key": "resign", onclick: toggle }, resigning ? "Play on" : "Resign"),
  ];
}

function drawStory(table, { story }) {
  const drawEntry = ({ seat, roll, steps, stuck, deed, reason }) =>
    h(
      "li",
      { class: reason && "outcome" },
      h("bdi", { class: "name" }, nameOf(table, seat)),
      roll && drawDice(seat, roll.slice(0, 2)),
      h(
        "span",
        {},
        roll ? notation(steps, stuck) : `${deed}. ${reason ? table.sentence(reason) : ""}`,
      ),
    );
  return h(
    "ol",
    { class: "story", "aria-label": "Turns, latest first", tabindex: 0, "data-key": "story" },
    story.toReversed().map(drawEntry),
  );
}

function notation(steps, stuck) {
  const place = (number) => ({ [BAR]: "bar", [OFF]: "off" })[number] ?? number;
  const played = steps.map(
    ({ start, end, hit }) => `${place(start)}/${place(end)}${hit ? "*" : ""}`,
  );
  if (stuck) played.push(steps.length ? `(no play for the ${stuck[0]})` : "no legal move");
  return played.join(" ");
}
