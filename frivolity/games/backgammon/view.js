// Backgammon: the board between its two players, and the latest turns.

/** @import { Table } from "/static/types.js" */
/** @import { Entry } from "./words.js" */

import { h } from "/static/dom.js";
import { classes } from "/static/duel.js";
import { drawButton, drawPicture, drawPlate, drawTabletop, remember } from "/static/tabletop.js";
import { Board } from "./board.js";
import { Turn } from "./turn.js";
import { account, COLOURS, drawDice, drawStory, status, t, tn } from "./words.js";

/** For each decision, and each way to resign a game. @type {Record<string, string>} */
const LABELS = {
  roll: t("Roll"),
  double: t("Double"),
  take: t("Take"),
  drop: t("Drop"),
  accept: t("Accept"),
  decline: t("Decline"),
  single: t("Lose a single game"),
  gammon: t("Lose a gammon"),
  backgammon: t("Lose a backgammon"),
};

/** @param {Table} table */
export function draw(table) {
  const ended = endedGame(table);
  const turn = new Turn(ended ?? table);
  const board = new Board(turn);
  const words = ended ? account(table, ended.view.story.at(-1)) : status(turn);
  const goOn = () => remember(table, { begun: table.view.game });
  const next = table.seat && drawButton("next", t("Next game"), goOn, { class: "primary next" });
  const middle = [drawThrow(turn), drawDecisions(turn), drawCube(turn)];
  return drawTabletop(table, "backgammon sideways", words, [
    drawPlayer(board, turn.far),
    board.draw(ended ? h("div", { class: "buttons decision" }, next) : middle),
    drawPlayer(board, turn.near),
    h("div", { class: "buttons terms" }, drawTerms(turn.table), drawResigning(turn.table)),
    drawStory(table),
  ]);
}

/** The referee goes straight on to a match's next game. The last one stays on the board until the
 * player goes on too, or for a watcher until a checker moves. @param {Table} table */
function endedGame(table) {
  const { view, ui } = table;
  const at = view.story.findLastIndex(
    (/** @type {Entry} */ it) =>
      it.reason || (it.steps?.length && it.seat === (table.seat ?? it.seat)),
  );
  if (table.over || ui.begun === view.game || !view.story[at]?.reason) return;
  const story = view.story.slice(0, at + 1);
  const then = { position: view.last_position, game: view.game - 1, turn: story[at].seat, story };
  const moves = { expected: [], optional: [] };
  return { ...table, moves, view: { ...view, ...then, crawford: false } };
}

/** @param {Table} table */
function drawTerms({ options, view }) {
  const terms = [t("Match to {match_length}", options), t("Game {game}", { game: view.game })];
  if (view.crawford) terms.push(t("Crawford: no doubling"));
  else if (options.jacoby && options.doubling) terms.push(t("Jacoby rule"));
  return h("p", { class: "muted" }, terms.join(" · "));
}

/** Two presses, so that no slip gives a game away. @param {Table} table */
function drawResigning(table) {
  const offers = table.moves.optional.filter(([name]) => name === "resign_game");
  const moment = JSON.stringify([table.view.rolls, offers]);
  const isOpen = table.ui.resigning === moment;
  const label = isOpen ? t("Play on") : t("Give up this game");
  const toggle = offers.length > 0 && (() => remember(table, { resigning: !isOpen && moment }));
  return [
    table.can_move && drawButton("give-up", label, toggle, { class: "quiet" }),
    isOpen && offers.map((move) => drawButton(move[1], LABELS[move[1]], () => table.play(...move))),
  ];
}

/** @param {Board} board @param {string} seat */
function drawPlayer(board, seat) {
  const { table, position } = board.turn;
  const { winner, turn, score } = table.view;
  const pips = position[seat].reduce((sum, count, place) => sum + count * place, 0);
  const look = classes({ side: true, active: seat === (table.over ? winner : turn) });
  const badge = drawPicture(`checker ${seat}`, COLOURS[seat], null);
  const points = { score: score[seat] };
  const figures = tn("score {score} · {count} pip", "score {score} · {count} pips", pips, points);
  return drawPlate(look, badge, table.names[seat], figures, board.drawTray(seat));
}

/** @param {Turn} turn */
function drawThrow({ table, dice, story }) {
  const { seat = "", roll } = story.findLast((entry) => entry.roll) ?? {};
  if (!roll || table.view.decision !== "move") return null;
  const playable = roll[0] === roll[1] ? [...roll, ...roll] : roll;
  return drawDice(seat, playable, table.over ? [] : dice, `roll-${table.view.rolls}`);
}

/** @param {Turn} turn */
function drawDecisions(turn) {
  const { moves, play } = turn.table;
  const primary = { class: "primary" };
  if (turn.isMine) {
    return h("div", { class: "buttons draft" }, [
      drawButton("undo", t("Undo"), turn.canUndo && (() => turn.undo())),
      drawButton("confirm", t("Confirm"), turn.canConfirm && (() => turn.confirm()), primary),
    ]);
  }
  const buttons = moves.expected.map(([call], index) =>
    drawButton(call, LABELS[call], () => play(call), index ? {} : primary),
  );
  return h("div", { class: "buttons decision" }, buttons);
}

/** @param {Turn} turn */
function drawCube({ table, near }) {
  const { cube, decision, crawford } = table.view;
  if (!table.options.doubling || crawford) return null;
  const it = { value: cube.value * (decision === "answer" ? 2 : 1), colour: COLOURS[cube.owner] };
  /** @param {string} where @param {string} label */
  const at = (where, label) => drawPicture(`cube ${where}`, label, it.value, "cube");
  if (decision === "answer") return at("centred offered", t("Cube at {value}, offered", it));
  if (!cube.owner) return at("centred", t("Cube at {value}, in the middle", it));
  return at(cube.owner === near ? "near" : "far", t("Cube at {value}, owned by {colour}", it));
}
