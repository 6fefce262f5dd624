import { svg } from "/static/dom.js";
import { drawGrid, stone } from "/static/grid.js";
import { formatNumber, wordsOf } from "/static/i18n.js";
import { button, drawMatch, matchStatus, moveButton, played } from "/static/match.js";
import { blockAt, ownersOf } from "./area.js";

/**
 * @typedef {object} Position As docs/games/go.md gives it
 * @property {string} board
 * @property {"playing" | "marking" | "playing_out"} phase
 * @property {number[]} last
 * @property {boolean} passed
 * @property {string} moves
 * @property {Record<string, number>} captures
 * @property {number} bonus
 * @property {number[]} dead
 * @property {number} proposals
 * @property {number} disputes
 * @property {Record<string, number>} [scores]
 *
 * @typedef {{marked?: {at: string, dead: number[]}}} Ui Marks that have yet to be proposed
 * @typedef {import("/static/types.js").Table<Position & import("/static/match.js").MatchView, Ui>} Table
 */

const { t, tc, tn } = await wordsOf(import.meta.url);
const FILES = "ABCDEFGHJKLMNOPQRST";
/** @type {Record<string, string>} */
const COLOURS = { b: "black", w: "white", ".": "" };
/** @type {Record<string, string>} */
const TERRITORIES = { black: t("black territory"), white: t("white territory") };

/** @param {Table} table */
export function draw(table) {
  const { view, ui } = table;
  const cells = [...view.board].map((each) => COLOURS[each]);
  const size = Math.sqrt(cells.length);
  const isCounting = Boolean(view.scores) || (view.phase === "marking" && !view.reason);
  const mayMark = table.moves.expected.some(([name]) => name === "propose");
  const at = `${view.disputes} ${view.proposals} ${view.board}`;
  const dead = mayMark && ui.marked?.at === at ? ui.marked.dead : isCounting ? view.dead : [];
  const owners = isCounting ? ownersOf(cells, dead) : [];

  /** @param {string} _ @param {number} point */
  async function toggle(_, point) {
    const { points } = blockAt(cells, point);
    const others = dead.filter((each) => !points.includes(each));
    ui.marked = { at, dead: dead.includes(point) ? others : [...others, ...points] };
    return true;
  }

  /** @type {Partial<import("/static/grid/types.js").GridBoard>} */
  const input = mayMark
    ? { moves: cells.flatMap((it, point) => (it ? [["mark", point]] : [])), confirms: false }
    : { after: ([, point]) => cells.map((it, each) => (each === point ? view.turn : it)) };
  const board = drawGrid(mayMark ? { ...table, play: toggle } : table, {
    ...{ columns: size, look: "lines", files: FILES, cells, last: view.last, ...input },
    ghost: table.seat ?? view.turn,
    path: ([, point]) => typeof point === "number" && [point],
    backdrop: (centre) => starPoints(size).map((point) => drawStar(...centre(point))),
    marks: (point) => ({
      dead: dead.includes(point) && t("dead"),
      [`for-${owners[point]}`]: owners[point] !== cells[point] && TERRITORIES[owners[point] ?? ""],
    }),
  });

  /** @param {string} seat */
  const score = (seat) =>
    owners.filter((owner) => owner === seat).length + (seat === "white" ? view.bonus : 0);
  const isChanged = dead.length !== view.dead.length || dead.some((it) => !view.dead.includes(it));
  return drawMatch(table, {
    ...{ class: "go", board, status: status(table, mayMark) },
    badge: (seat) => stone(seat).picture,
    figure: (seat) =>
      isCounting
        ? tn("{count} point", "{count} points", score(seat))
        : tn("{count} capture", "{count} captures", view.captures[seat]),
    buttons: [
      moveButton(table, "claim_win", t("Claim the win"), "primary"),
      moveButton(table, "pass", tc("in Go", "Pass")),
      mayMark && (isChanged || !view.proposals)
        ? button("propose", t("Propose this count"), () => table.play("propose", dead), "primary")
        : moveButton(table, "accept_count", t("Accept the count"), "primary"),
      moveButton(table, "play_on", t("Play on")),
    ],
  });
}

/** @param {Table} table @param {boolean} mayMark */
function status(table, mayMark) {
  const { phase, turn, last, passed, disputes, proposals, scores, moves } = table.view;
  const name = table.names[turn === "black" ? "white" : "black"];
  if (phase === "marking" && !table.over) {
    if (!table.moves.expected.length) {
      return t("{name} is checking which stones are dead.", { name: table.names[turn] });
    }
    if (!proposals) return t("Both passed. Press any dead stones, then propose the count.");
    return mayMark
      ? t("{name} proposes this count. Accept it, or press stones to change it.", { name })
      : t("{name} proposes this count instead. Accept it, or play on.", { name });
  }
  const point = last.length > 0 && moves.split(" ").at(-1);
  const hasResumed = disputes > 0 && !(point || passed);
  const [black, white] = [scores?.black, scores?.white].map((each) => formatNumber(each ?? 0));
  return matchStatus(table, {
    before: [
      played(table, point),
      passed && (turn === table.seat || !table.seat) && t("{name} passed.", { name }),
      hasResumed && t("Play goes on."),
    ],
    after: [phase === "playing_out" && t("Capture dead stones before you pass: all will count.")],
    ending: scores && t("Black has {black}, and White {white}.", { black, white }),
  });
}

/** @param {number} size */
function starPoints(size) {
  const [near, middle] = [size === 9 ? 2 : 3, (size - 1) / 2];
  const lines = [near, middle, size - 1 - near];
  const all = lines.flatMap((row) => lines.map((column) => row * size + column));
  return size === 19 ? all : all.filter((_, index) => index % 2 === 0);
}

/** @param {number} cx @param {number} cy */
const drawStar = (cx, cy) => svg("circle", { cx, cy, r: 0.11 });
