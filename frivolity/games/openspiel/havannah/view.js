import { drawSpielGrid } from "/static/grid/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t } = await wordsOf(import.meta.url);

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const first = table.view.recent[0]?.[1];
  return drawSpielGrid(table, {
    hex: "hexagon",
    side: table.options.board_size,
    ghost: table.seat,
    button: ([, text]) => table.view.recent.length === 1 && text === first && t("Swap"),
  });
}
