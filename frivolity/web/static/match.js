// A board between Black and White, beside the move list and the offers. See docs/views.md.

import { h } from "./dom.js";
import { drawStatus, forfeit, turnOrResult } from "./duel.js";
import { t } from "./i18n.js";
import { download, NOTATIONS } from "./notation.js";

/** @import { Table } from "./types.js" */

/**
 * The keys of a game's view that are read here.
 * @typedef {object} MatchView
 * @property {string} turn
 * @property {string} [moves] With spaces between
 * @property {number} [first_move]
 * @property {string} [offer_by]
 * @property {string} [declined_by]
 * @property {string} [result]
 * @property {string} [winner]
 * @property {string} [reason]
 * @property {string} [forfeited_by]
 *
 * @typedef {Table<MatchView, any>} MatchTable
 * @typedef {string | false | undefined} Sentence
 *
 * @typedef {object} Match
 * @property {string} class
 * @property {Element} board
 * @property {string} status
 * @property {string} [near] The seat under the board. By default the viewer's, or the first
 * @property {(seat: string) => Element} badge
 * @property {(seat: string) => Node | Sentence} [figure]
 * @property {(Element | false)[]} [buttons]
 */

/** @param {MatchTable} table @param {Match} match */
export function drawMatch(table, match) {
  const near = match.near ?? table.seat ?? table.seats[0];
  const far = near === "black" ? "white" : "black";
  const [above, below] = [far, near].map((seat) => drawPlayer(table, seat, match));
  return h(
    "div",
    { class: `match ${match.class}` },
    drawStatus(table, match.status),
    h("div", { class: "play" }, above, match.board, below),
    h("div", { class: "margin" }, drawButtons(table, match), drawMoves(table.view)),
  );
}

/**
 * Whose move it is, with any offer of a draw; or how the game ended.
 * @param {MatchTable} table
 * @param {{before?: Sentence[], after?: Sentence[], ending?: Sentence}} [words]
 */
export function matchStatus(table, { before = [], after = [], ending } = {}) {
  const { names, seat, view } = table;
  const { turn, winner, reason, offer_by: offerer, declined_by: decliner } = view;
  const outlook = turnOrResult(table, { turn, winner, isDraw: Boolean(reason) });
  if (reason) {
    const lost = view.forfeited_by && forfeit(table, view.forfeited_by, reason);
    return `${ending || (lost ? t("{forfeit}.", { forfeit: lost }) : table.sentence(reason))} ${outlook}`;
  }
  if (table.over) return outlook;
  const sentences = [
    ...[...before, outlook, ...after],
    offerer === seat && t("You offered a draw."),
    offerer && offerer !== seat && t("{name} offers a draw.", { name: names[offerer] }),
    decliner && decliner !== seat && t("{name} declined the draw.", { name: names[decliner] }),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Such as "Ada played e4.", unless the viewer did.
 * @param {MatchTable} table @param {Sentence} move @param {string} [mover] */
export function played(table, move, mover = table.view.turn === "white" ? "black" : "white") {
  const name = table.names[mover];
  return move && mover !== table.seat && t("{name} played {move}.", { name, move });
}

/** @type {(key: string, label: string, onclick: () => unknown, kind?: string) => Element} */
export const button = (key, label, onclick, kind) =>
  h("button", { class: kind, "data-key": key, onclick }, label);

/** A button for a move with no arguments, while that is listed.
 * @param {MatchTable} table @param {string} name @param {string} label @param {string} [kind] */
export function moveButton(table, name, label, kind, key = name) {
  const isListed = [...table.moves.expected, ...table.moves.optional].some(([it]) => it === name);
  return isListed && button(key, label, () => table.play(name), kind);
}

/** @param {MatchTable} table @param {string} seat @param {Match} match */
function drawPlayer(table, seat, { badge, figure }) {
  const shown = figure?.(seat);
  return h(
    "div",
    { class: seat === (table.over ? table.view.winner : table.view.turn) ? "side active" : "side" },
    h("span", { class: "badge" }, badge(seat)),
    h("bdi", { class: "name" }, table.names[seat]),
    h("span", { class: "muted" }, seat === "white" ? t("White") : t("Black")),
    shown && h("span", { class: "figure" }, shown),
  );
}

/** @param {MatchTable} table @param {Match} match */
function drawButtons(table, { buttons }) {
  const files = Object.entries(table.final_view ?? table.view).filter(([key]) => key in NOTATIONS);
  return h(
    "div",
    { class: "choices" },
    moveButton(table, "accept_draw", t("Accept draw"), "primary", "accept"),
    moveButton(table, "decline_draw", t("Decline"), undefined, "draw"),
    buttons,
    moveButton(table, "offer_draw", t("Offer draw"), undefined, "draw"),
    files.map(([kind, text]) =>
      button(kind, t("Download {format}", { format: kind.toUpperCase() }), () =>
        download(table, kind, String(text)),
      ),
    ),
  );
}

/** @param {MatchView} view */
function drawMoves({ moves, first_move: first = 1, result }) {
  if (moves === undefined) return null;
  const names = moves.split(" ").filter(Boolean);
  const plies = names.map((name, ply) =>
    h("span", { "aria-current": ply === names.length - 1 && "step" }, name),
  );
  const rows = [];
  for (let ply = 0; ply < plies.length; ply += 2) {
    rows.push(h("li", { value: first + ply / 2 }, plies.slice(ply, ply + 2)));
  }
  return h(
    "div",
    {
      class: "scoresheet",
      role: "group",
      "aria-label": t("Moves"),
      tabindex: 0,
      "data-key": "moves",
    },
    h(
      "div",
      {},
      rows.length ? h("ol", {}, rows) : h("p", { class: "muted" }, t("No moves yet")),
      result && h("p", { class: "result" }, result.replaceAll("1/2", "½").replace("-", "–")),
    ),
  );
}
