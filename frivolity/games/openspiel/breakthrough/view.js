import { CHESSMEN, drawChessman } from "/static/grid/chessmen.js";
import { drawSpielGrid } from "/static/grid/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t } = await wordsOf(import.meta.url);
/** @type {Record<string, string>} */
const NAMES = { white: t("white pawn"), black: t("black pawn") };

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  return drawSpielGrid(table, {
    columns: table.options.columns,
    rows: table.options.rows,
    look: "checks",
    flipped: table.seat === "black",
    piece: (colour) => ({ label: NAMES[colour], picture: drawChessman(CHESSMEN.p, colour) }),
  });
}
