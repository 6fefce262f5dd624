import { h } from "/static/dom.js";
import { drawSpielGrid } from "/static/grid/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { tn } = await wordsOf(import.meta.url);

/** The pit that each cell shows. A store takes up both rows. */
const PITS = [0, 13, 12, 11, 10, 9, 8, 7, 0, 1, 2, 3, 4, 5, 6, 7];
const MOST_SHOWN = 19;

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const { pits } = table.view;
  const flipped = table.seat === table.seats[1];
  /** @param {number} cell */
  function label(cell) {
    const pit = PITS[cell];
    const values = { name: table.names[table.seats[pit > 0 && pit < 8 ? 0 : 1]], number: pit % 7 };
    return pit % 7
      ? tn(
          "Pit {number} of {name}: {count} seed",
          "Pit {number} of {name}: {count} seeds",
          pits[pit],
          values,
        )
      : tn("Store of {name}: {count} seed", "Store of {name}: {count} seeds", pits[pit], values);
  }
  return drawSpielGrid(
    table,
    {
      ...{ class: "mancala", columns: 8, rows: 2, aspect: 1.7, coordinates: false, flipped, label },
      cells: PITS.map((pit, cell) => (pit % 7 || cell < 8 !== flipped ? `${pit}` : "")),
      piece: (pit) => ({ label: "", picture: drawPit(pits[pit], Number(pit) % 7 === 0) }),
      badge: (seat) => h("b", {}, pits[seat === table.seats[0] ? 7 : 0]),
    },
    (text) => [PITS.indexOf(Number(text))],
  );
}

/** Seeds lie in a spiral. @param {number} count @param {boolean} isStore */
function drawPit(count, isStore) {
  const seeds = Array.from({ length: Math.min(count, MOST_SHOWN) }, (_, index) =>
    h("i", { style: { "--index": index } }),
  );
  return h("span", { class: isStore ? "pit store" : "pit" }, seeds, h("b", {}, count));
}
