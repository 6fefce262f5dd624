// Backgammon: the board between its two players, and the latest turns in standard notation.

import { h } from "/static/dom.js";
import { drawStatus, forfeit, nameOrYou } from "/static/duel.js";
import { Board } from "./board.js";
import { drawDice } from "./dice.js";
import { BAR, OFF } from "./steps.js";
import { Turn } from "./turn.js";

/**
 * @typedef {{start: number, end: number, hit?: boolean}} Moved
 *
 * @typedef {object} Entry
 * @property {string} seat
 * @property {string} event
 * @property {number[]} [roll]
 * @property {Moved[]} [steps]
 * @property {number[]} [unplayed]
 * @property {number} [value]
 * @property {string} [reason]
 *
 * @typedef {object} View As docs/games/backgammon.md gives it
 * @property {Record<string, number[]>} position
 * @property {string} turn
 * @property {"roll" | "answer" | "move"} decision
 * @property {number[]} dice
 * @property {{value: number, owner: string}} cube
 * @property {Record<string, number>} score
 * @property {number} game
 * @property {boolean} crawford
 * @property {number} rolls
 * @property {Entry[]} story
 * @property {Record<string, number[]>} [last_position]
 * @property {string} [winner]
 * @property {string} [reason]
 *
 * @typedef {object} Ui
 * @property {number} from The place that is picked
 * @property {number} dragged
 * @property {number} begun The latest game to which the player has gone on
 * @property {{roll: number, steps: Moved[], isSent: boolean}} draft
 *
 * @typedef {import("/static/types.js").Table<View, Ui>} BackgammonTable
 */

/** @type {Record<string, string>} */
const DECISIONS = { roll: "Roll", double: "Double", take: "Take", drop: "Drop" };
const AWAITED = { roll: "roll or double", answer: "take or drop", move: "move" };

/** @param {BackgammonTable} table */
export function draw(table) {
  const ended = endedGame(table);
  const turn = new Turn(ended ?? table);
  const board = new Board(turn);
  const middle = ended ? [drawNext(table)] : [drawThrow(turn), drawDecisions(turn), drawCube(turn)];
  return h(
    "div",
    { class: "backgammon" },
    drawStatus(table, ended ? result(ended) : status(turn)),
    drawPlayer(board, turn.far),
    board.draw(...middle),
    drawPlayer(board, turn.near),
    h("p", { class: "muted" }, terms(turn.table)),
    drawStory(table),
  );
}

/**
 * The referee goes straight on to a match's next game. The last one stays on the board until the
 * player goes on too, or for a watcher until a checker moves.
 * @param {BackgammonTable} table @returns {BackgammonTable | undefined}
 */
function endedGame(table) {
  const { view, ui } = table;
  const at = view.story.findLastIndex(
    ({ seat, steps, reason }) => reason || (steps?.length && seat === (table.seat ?? seat)),
  );
  if (table.over || ui.begun === view.game || !view.last_position || !view.story[at]?.reason)
    return;
  const story = view.story.slice(0, at + 1);
  const then = { position: view.last_position, game: view.game - 1, turn: story[at].seat, story };
  const moves = { expected: [], optional: [] };
  return { ...table, moves, view: { ...view, ...then, crawford: false } };
}

/** @param {BackgammonTable} table */
function result(table) {
  const won = table.view.story[table.view.story.length - 1];
  return `${nameOrYou(table, won.seat)} ${deed(won)}. ${table.sentence(won.reason ?? "")}`;
}

/** @param {BackgammonTable} table */
function drawNext(table) {
  const onclick = () => {
    table.ui.begun = table.view.game;
    table.redraw();
  };
  const button = h("button", { class: "primary next", "data-key": "next", onclick }, "Next game");
  return h("div", { class: "decision" }, table.seat && button);
}

/** @param {string} seat */
const opponent = (seat) => (seat === "white" ? "black" : "white");

/** @param {Turn} turn */
function status({ table, from, steps }) {
  const { winner, reason, turn, decision, cube, score } = table.view;
  if (winner && reason) {
    const [won, loser] = [`${nameOrYou(table, winner)} won the match`, opponent(winner)];
    if (reason !== "points") return `${forfeit(table, loser, reason)}. ${won}.`;
    return `${won}, ${score[winner]}–${score[loser]}.`;
  }
  if (table.over) return "The match is over.";
  const next = from ? "choose its place" : steps.length ? "choose a checker" : "confirm or undo";
  const prompts = {
    roll: "Your turn: roll or double.",
    answer: `${nameOrYou(table, opponent(turn))} doubles to ${cube.value * 2}. Take or drop?`,
    move: `Your move: ${next}.`,
  };
  const waiting = `${table.names[turn]} to ${AWAITED[decision]}.`;
  const prompt = table.moves.expected.length ? prompts[decision] : waiting;
  return [...news(table).map((each) => `${each} `), h("span", {}, prompt)];
}

/** A lost turn is easy to miss, so it is told during the turn that follows it, and no longer.
 * @param {BackgammonTable} table */
function news(table) {
  const { story, decision } = table.view;
  const { seat, roll, steps, unplayed } = story.at(decision === "move" ? -2 : -1) ?? {};
  if (!seat || !unplayed?.length || steps?.length) return [];
  return [`${nameOrYou(table, seat)} had no play for the last ${roll?.join("-")}.`];
}

/** @param {BackgammonTable} table */
function terms({ options, view }) {
  const parts = [`Match to ${options.match_length}`, `Game ${view.game}`];
  return [...parts, ...(view.crawford ? ["Crawford: no doubling"] : [])].join(" · ");
}

/** @param {Board} board @param {string} seat */
function drawPlayer(board, seat) {
  const { table, position } = board.turn;
  const { winner, turn, score } = table.view;
  const pips = position[seat].reduce((sum, count, place) => sum + count * place, 0);
  return h(
    "div",
    { class: seat === (table.over ? winner : turn) ? "side active" : "side" },
    h("span", { class: `checker ${seat}`, role: "img", "aria-label": seat }),
    h("bdi", { class: "name" }, table.names[seat]),
    h("span", { class: "figures muted" }, `score ${score[seat]} · ${pips} pips`),
    board.drawTray(seat),
  );
}

/** @param {Turn} turn */
function drawThrow({ table, dice }) {
  const { story, decision, rolls } = table.view;
  const { seat, roll } = story.findLast((entry) => entry.roll) ?? {};
  if (!roll || decision !== "move") return null;
  const playable = roll[0] === roll[1] ? [...roll, ...roll] : roll;
  const shown = drawDice(seat, playable, table.over ? [] : dice);
  return h("div", { class: "throw", "data-motion": `roll-${rolls}` }, shown);
}

/** @param {Turn} turn */
function drawDecisions(turn) {
  const { table } = turn;
  /** @type {(label: string, onclick: () => unknown, isPrimary: boolean, can?: boolean) => Element} */
  const button = (label, onclick, isPrimary, can = true) =>
    h(
      "button",
      { class: isPrimary && "primary", "data-key": label, "aria-disabled": String(!can), onclick },
      label,
    );
  if (turn.isMine) {
    return h(
      "div",
      { class: "draft" },
      button("Undo", () => turn.undo(), false, turn.canUndo),
      button("Confirm", () => turn.confirm(), true, turn.canConfirm),
    );
  }
  const buttons = table.moves.expected.map(([call], index) =>
    button(DECISIONS[call], () => table.play(call), index === 0),
  );
  return h("div", { class: "decision" }, buttons);
}

/** @param {Turn} turn */
function drawCube({ table, near }) {
  const { cube, decision, crawford } = table.view;
  if (!table.options.doubling || crawford) return null;
  const held = [cube.value, `owned by ${cube.owner}`, cube.owner === near ? "near" : "far"];
  const resting = cube.owner ? held : [cube.value, "in the middle", "centred"];
  const [value, whose, where] =
    decision === "answer" ? [cube.value * 2, "offered", "centred offered"] : resting;
  const label = `Cube at ${value}, ${whose}`;
  return h(
    "span",
    { class: `cube ${where}`, role: "img", "aria-label": label, "data-motion": "cube" },
    value,
  );
}

/** @param {BackgammonTable} table */
function drawStory(table) {
  /** @param {Entry} entry */
  function drawEntry(entry) {
    const { seat, roll, reason } = entry;
    const words = roll
      ? notation(entry)
      : `${deed(entry)}. ${reason ? table.sentence(reason) : ""}`;
    return h(
      "li",
      { class: reason && "outcome" },
      h("bdi", { class: "name" }, nameOrYou(table, seat)),
      roll && drawDice(seat, roll),
      h("span", {}, words),
    );
  }
  return h(
    "ol",
    { class: "story", "aria-label": "Turns, latest first", tabindex: 0, "data-key": "story" },
    table.view.story.toReversed().map(drawEntry),
  );
}

/** @param {Entry} entry */
function deed({ event, value }) {
  if (event === "won") return `won ${value} ${value === 1 ? "point" : "points"}`;
  return event === "doubled" ? `doubled to ${value}` : `took the cube at ${value}`;
}

/** @param {Entry} entry */
function notation({ steps = [], unplayed = [] }) {
  /** @param {number} number */
  const place = (number) => (number === BAR ? "bar" : number === OFF ? "off" : number);
  const played = steps.map(
    ({ start, end, hit }) => `${place(start)}/${place(end)}${hit ? "*" : ""}`,
  );
  const stuck = steps.length ? `(no play for the ${unplayed[0]})` : "no legal move";
  return [...played, ...(unplayed.length ? [stuck] : [])].join(" ");
}
