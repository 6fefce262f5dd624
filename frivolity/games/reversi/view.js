import { drawGrid, stone } from "/static/grid.js";
import { formatNumber, wordsOf } from "/static/i18n.js";
import { drawMatch, matchStatus, played } from "/static/match.js";

/**
 * As docs/games/reversi.md gives it.
 * @typedef {{board: string, last: number[], moves: string, discs: Record<string, number>}} Position
 * @typedef {import("/static/types.js").Table<Position & import("/static/match.js").MatchView>} Table
 */

const { t } = await wordsOf(import.meta.url);
/** @type {Record<string, string>} */
const COLOURS = { b: "black", w: "white", ".": "" };
/** @type {Record<string, string>} */
const LABELS = { black: t("black disc"), white: t("white disc") };

export const offersPremoves = true;

/** @param {Table} table */
export function draw(table) {
  const { last, discs, turn } = table.view;
  const cells = [...table.view.board].map((each) => COLOURS[each]);
  const board = drawGrid(table, {
    ...{ columns: 8, ranks: "12345678", cells, last: last.slice(0, 1) },
    ghost: table.seat ?? turn,
    hints: table.moves.expected.length > 0,
    piece: (colour) => ({ ...stone(colour), label: LABELS[colour] }),
    marks: (cell) => ({ turned: last.indexOf(cell) > 0 && t("just turned") }),
    premoves: (shown) => shown.flatMap((disc, cell) => (disc ? [] : [["place", cell]])),
  });
  return drawMatch(table, {
    ...{ class: "reversi", board, status: status(table) },
    badge: (seat) => stone(seat).picture,
    figure: (seat) => formatNumber(discs[seat]),
  });
}

/** @param {Table} table */
function status(table) {
  const { moves, turn, discs, reason } = table.view;
  const [before, latest] = ["", ...moves.split(" ")].slice(-2);
  const passer = turn === "black" ? "white" : "black";
  const pass =
    passer === table.seat
      ? t("You have no move, and pass.")
      : t("{name} has no move, and passes.", { name: table.names[passer] });
  return matchStatus(table, {
    before: latest === "--" ? [played(table, before, turn), pass] : [played(table, latest)],
    ending: reason === "no_moves" && t("Black has {black}, and White {white}.", discs),
  });
}
