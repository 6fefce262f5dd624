import { h, svg } from "/static/dom.js";
import { ball, CHESSMEN, drawChessman } from "/static/grid/chessmen.js";
import { drawSpielGrid } from "/static/grid/openspiel.js";
import { wordsOf } from "/static/i18n.js";

const { t } = await wordsOf(import.meta.url);

/** @type {Record<string, string>} */
const NAMES = {
  ...{ k: t("king"), r: t("rook"), b: t("bishop"), g: t("gold general"), s: t("silver general") },
  ...{ n: t("knight"), l: t("lance"), p: t("pawn"), "+r": t("dragon"), "+b": t("dragon horse") },
  ...{ "+s": t("promoted silver"), "+n": t("promoted knight") },
  ...{ "+l": t("promoted lance"), "+p": t("promoted pawn") },
};

/** @type {typeof CHESSMEN} */
const OUTLINES = {
  ...CHESSMEN,
  g: { parts: [ball(50, 47, 27)], marks: `${ball(50, 47, 16)}${ball(50, 47, 3)}` },
  s: { parts: ["M68 20a29 29 0 1 0 8 46 25 25 0 0 1-8-46z"] },
  l: { parts: ["M50 8l17 36H55v33H45V44H33z"] },
};
const RANKS = "abcdefghi";

/** @param {import("/static/types.js").Table} table */
export function draw(table) {
  const { cells, hands, turn } = table.view;
  const flipped = table.seat === "white";
  const listed = new Set(table.moves.expected.map(([, text]) => text));
  const isBlacks = (table.seat ?? turn[0]) === "black";

  /** Such as `7g7f`, `8h2b+` or `P*5e`. @param {string} text */
  function stepsOf(text) {
    const squares = [...text.matchAll(/(\d)([a-i])/g)].map(
      ([, file, rank]) => 9 * RANKS.indexOf(rank) + 9 - Number(file),
    );
    if (text[1] === "*")
      return [isBlacks ? text[0].toUpperCase() : text[0].toLowerCase(), ...squares];
    const plain = text.slice(0, 4);
    const mayChoose = listed.has(plain) && listed.has(`${plain}+`);
    return mayChoose ? [...squares, text.slice(4) + cells[squares[0]]] : squares;
  }

  /** A piece points away from its owner. @param {string} content */
  function piece(content) {
    const kind = content.toLowerCase();
    const isWhite = kind === content;
    const values = { piece: NAMES[kind] };
    const picture = h(
      "span",
      { class: isWhite === flipped ? "wedge" : "wedge far", "aria-hidden": "true" },
      svg("svg", { viewBox: "0 0 100 100" }, svg("path", { d: "M50 3l33 13 11 81H6l11-81z" })),
      drawChessman(OUTLINES[kind.slice(-1)], kind[0] === "+" ? "red" : "black"),
    );
    return {
      label: isWhite ? t("White's {piece}", values) : t("Black's {piece}", values),
      picture,
    };
  }

  return drawSpielGrid(
    table,
    {
      ...{ class: "shogi", columns: 9, files: "987654321", ranks: RANKS, flipped, piece },
      reserves: flipped ? [hands.black, hands.white] : [hands.white, hands.black],
      badge: (seat) => piece(seat === "black" ? "K" : "k").picture,
    },
    stepsOf,
  );
}
