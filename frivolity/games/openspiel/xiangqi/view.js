import { h, svg } from "/static/dom.js";
import { ball, CHESSMEN, drawChessman } from "/static/grid/chessmen.js";
import { drawSpielGrid } from "/static/grid/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t } = await wordsOf(import.meta.url);

/** By their letters: capitals are Red's. @type {Record<string, string>} */
const NAMES = {
  ...{ G: t("red general"), A: t("red advisor"), E: t("red elephant"), H: t("red horse") },
  ...{ R: t("red chariot"), C: t("red cannon"), S: t("red soldier") },
  ...{ g: t("black general"), a: t("black advisor"), e: t("black elephant"), h: t("black horse") },
  ...{ r: t("black chariot"), c: t("black cannon"), s: t("black soldier") },
};

/** @type {typeof CHESSMEN} */
const OUTLINES = {
  ...{ g: CHESSMEN.k, h: CHESSMEN.n, r: CHESSMEN.r, s: CHESSMEN.p },
  a: {
    parts: ["M50 14l24 8v24c0 14-10 24-24 31-14-7-24-17-24-31V22z"],
    marks: "M41 34l18 20M59 34 41 54",
  },
  e: {
    parts: ["M44 77l2-20-16-3v16c0 9-17 9-17 0V42c0-14 11-23 26-23h22c16 0 25 12 25 28l-6 30z"],
    marks: "M48 28c18-2 20 24 2 24M29 36h1",
  },
  c: {
    parts: ["M14 52l60-36 10 16-56 40c-12 4-20-12-14-20z", ball(50, 60, 17)],
    marks: ball(50, 60, 8),
  },
};

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  /** @type {import("/static/grid/types.js").Looks} */
  const looks = { look: "lines", piece, backdrop };
  const badge = (/** @type {string} */ seat) => piece(seat === "red" ? "G" : "g").picture;
  const board = { class: "xiangqi", columns: 9, rows: 10, flipped: table.seat === "black", badge };
  return drawSpielGrid(table, { ...board, ...looks }, (text) =>
    [...text.matchAll(/(\d),(\d)/g)].map(([, row, column]) => 9 * Number(row) + Number(column)),
  );
}

/** @param {string} letter */
function piece(letter) {
  const kind = letter.toLowerCase();
  const colour = kind === letter ? "black" : "red";
  const picture = h("span", { class: `disc ${colour}` }, drawChessman(OUTLINES[kind], colour));
  return { label: NAMES[letter], picture };
}

/** The river, and the two palaces. */
const backdrop = () => [
  svg("path", { class: "line river", d: "M.5 4.5h8v1h-8z" }),
  svg("path", { class: "line", d: "M3.5 .5l2 2m0-2l-2 2M3.5 7.5l2 2m0-2l-2 2" }),
];
