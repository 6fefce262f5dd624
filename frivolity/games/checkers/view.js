import { h, svg } from "/static/dom.js";
import { drawGrid } from "/static/grid.js";
import { wordsOf } from "/static/i18n.js";
import { drawMatch, matchStatus, played } from "/static/match.js";

/**
 * As docs/games/checkers.md gives it.
 * @typedef {{board: string, last: number[], moves: string}} Position
 * @typedef {import("/static/types.js").Table<Position & import("/static/match.js").MatchView>} Table
 */

const { t } = await wordsOf(import.meta.url);
/** @type {Record<string, string>} */
const LABELS = { b: t("black man"), B: t("black king"), w: t("white man"), W: t("white king") };
/** The dark cells, which notation numbers from 1. */
const SQUARES = [...Array(64).keys()].filter((cell) => (cell + (cell >> 3)) % 2);

export const offersPremoves = true;

/** @param {Table} table */
export function draw(table) {
  const { seat, view } = table;
  const cells = [...view.board].map((each) => each.replace(".", ""));
  const board = drawGrid(table, {
    ...{ columns: 8, look: "checks", coordinates: false, flipped: seat !== "white", cells },
    last: view.last,
    piece: (piece) => ({ label: LABELS[piece], picture: drawPiece(piece) }),
    marks: (cell) => ({
      numbered: SQUARES.includes(cell) && t("square {number}", { number: (cell >> 1) + 1 }),
    }),
    path: ([, squares]) => pathOf(squares),
    after: ([, squares]) => after(cells, pathOf(squares)),
    premoves: (pieces) => premoves(pieces, seat?.[0]).map((squares) => ["move_piece", squares]),
  });
  const mustCapture = table.moves.expected.some(([, squares]) => squares.includes("x"));
  return drawMatch(table, {
    class: seat === "white" ? "checkers" : "checkers flipped",
    board,
    status: matchStatus(table, {
      before: [played(table, view.moves.split(" ").at(-1))],
      after: [mustCapture && t("You must capture.")],
    }),
    badge: (side) => drawPiece(side[0]),
  });
}

/** @param {string} piece */
function drawPiece(piece) {
  const crown = svg("path", { d: "M3 15 1 4l5.5 4.5L10 1l3.5 7.5L19 4l-2 11z" });
  return h(
    "span",
    { class: `stone ${piece.toLowerCase() === "b" ? "black" : "white"}` },
    "BW".includes(piece) && svg("svg", { viewBox: "0 0 20 16", "aria-hidden": "true" }, crown),
  );
}

/** @param {string} squares */
const pathOf = (squares) => squares.split(/[-x]/).map((number) => SQUARES[Number(number) - 1]);

/** @param {string[]} cells @param {number[]} path */
function after(cells, [start, ...landings]) {
  const moved = [...cells];
  let from = start;
  for (const to of landings) {
    if (Math.abs(to - from) > 9) moved[(from + to) / 2] = "";
    [moved[to], moved[from], from] = [moved[from], "", to];
  }
  return moved;
}

/** Each step and single jump that could become legal. @param {string[]} cells @param {string} [man] */
function premoves(cells, man) {
  return SQUARES.filter((cell) => cells[cell].toLowerCase() === man).flatMap((from) =>
    SQUARES.flatMap((to) => {
      const [down, across] = [(to >> 3) - (from >> 3), Math.abs((to % 8) - (from % 8))];
      const mayGo = cells[from] !== man || down > 0 === (man === "b");
      const sign = mayGo && across === Math.abs(down) && ["", "-", "x"][across];
      return sign ? `${(from >> 1) + 1}${sign}${(to >> 1) + 1}` : [];
    }),
  );
}
