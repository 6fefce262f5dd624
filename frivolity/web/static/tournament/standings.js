// Who stands where: the standings with their crosstable, a knockout's bracket, and the podium.

import { me, personLink } from "../club/people.js";
import { muted } from "../club/widgets.js";
import { h } from "../dom.js";
import { formatList, formatNumber, t, tc, tn } from "../i18n.js";
import { tag } from "../parts.js";
import { pointsText, TIE_BREAKS } from "./words.js";

/** @import { Cell, Match, Row, Standings, Tournament } from "./types.js" */
/** @typedef {[heading: string, cell: (row: Row) => unknown]} Column */

/** Of an arena's games or a long event's rounds, the latest are shown. */
const MOST_CELLS = 30;
/** @type {Record<string, string>} */
const UNPLAYED = {
  bye: t("bye"),
  late: t("late"),
  missed: t("away"),
  absent: t("no show"),
  walkover: t("walkover"),
};

/** @param {Tournament} event @param {Standings} page @param {unknown} pager */
export function standingsTable(event, page, pager) {
  if (!page.items.length) return [muted(t("Nobody has entered yet.")), pager];
  const breaks = event.rounds ? event.tie_breaks.map((each) => TIE_BREAKS[each]) : [];
  /** @type {Column[]} */
  const columns = event.rounds
    ? [
        [t("Points"), (row) => h("strong", {}, pointsText(row.points))],
        ...breaks.map(
          ([heading], n) =>
            /** @type {Column} */ ([
              heading,
              (row) => formatNumber(Number(row.tie_breaks[n].toFixed(2))),
            ]),
        ),
        ...crosstable(event, page),
      ]
    : [[t("Rating"), (row) => row.rating || "–"]];
  /** @param {Row} row */
  const line = (row) =>
    h(
      "tr",
      { class: row.player.account === me().account && "mine" },
      h("td", {}, event.rounds ? row.rank : ""),
      h("td", { class: "who" }, personLink(row.player), row.is_withdrawn && [" ", tag(t("away"))]),
      columns.map(([, cell]) => h("td", {}, cell(row))),
    );
  const head = [
    h("th", {}, "#"),
    h("th", { class: "who" }, t("Player")),
    columns.map(([heading]) => h("th", {}, heading)),
  ];
  const parts = [h("thead", {}, h("tr", {}, head)), h("tbody", {}, page.items.map(line))];
  const key = breaks.map(([, meaning]) => meaning).join(" ");
  return [h("table", { class: "grid standings" }, parts), pager, key.trim() ? muted(key) : null];
}

/**
 * A small round robin has a column for each opponent, and the others one for each round.
 * @param {Tournament} event @param {Standings} page @returns {Column[]}
 */
function crosstable({ format, settings, rounds }, { items, names, total }) {
  if (format === "knockout") return [];
  if (format === "arena") {
    return [
      [t("Games"), (row) => row.cells.slice(-MOST_CELLS).map((it) => [mark(it, names), " "])],
    ];
  }
  if (format === "round-robin" && settings.seats === 2 && total === items.length) {
    return items.map(({ player }) => [
      [...player.name].slice(0, 4).join(""),
      (row) =>
        row.player === player
          ? "×"
          : row.cells
              .filter((it) => it.opponents?.[0] === player.account)
              .map((it) => [mark(it, names), " "]),
    ]);
  }
  /** @param {Cell} [cell] */
  const withOpponent = (cell) => {
    if (!cell) return null;
    const opponent = cell.opponents?.length === 1 && names[cell.opponents[0]];
    return [mark(cell, names), h("small", {}, UNPLAYED[cell.kind] ?? opponent)];
  };
  const numbers = Array.from({ length: rounds }, (_, n) => n + 1).slice(-MOST_CELLS);
  return numbers.map((n) => [
    tc("short for round", "R{round}", { round: n }),
    (row) => withOpponent(row.cells[n - 1]),
  ]);
}

/** @param {Cell} cell @param {Record<string, string>} names */
function mark({ round, kind, points, opponents = [], partner, is_win: isWin }, names) {
  const values = { round, names: formatList(opponents.map((it) => names[it])) };
  const title = partner
    ? t("Round {round}, with {partner} against {names}", { ...values, partner: names[partner] })
    : opponents.length > 0 && t("Round {round}, against {names}", values);
  const text = kind === "playing" ? "…" : pointsText(points);
  return h("span", { class: isWin && "won", title }, text);
}

/** @param {{stages: Match[][], names: Record<string, string>}} bracket */
export function bracketOf({ stages, names }) {
  /** @type {(match: Match, side: number) => HTMLElement} */
  const side = ({ players, points, games, winner, is_decided: isDecided }, n) =>
    players[n]
      ? h(
          "p",
          { class: `spread ${winner === players[n] ? "won" : ""}` },
          h("bdi", {}, names[players[n]]),
          games > 0 && h("span", {}, pointsText(points[n])),
        )
      : muted(isDecided ? t("Bye") : t("To be decided"));
  /** @type {(matches: Match[], n: number) => HTMLElement} */
  const stage = (matches, n) => {
    const name = [t("Final"), t("Semi-finals"), t("Quarter-finals")][stages.length - 1 - n];
    const drawn = matches.map((match) => h("li", {}, side(match, 0), side(match, 1)));
    return h(
      "div",
      {},
      h("h3", {}, name ?? t("Last {players}", { players: 2 * matches.length })),
      h("ol", {}, drawn),
    );
  };
  return h("div", { class: "bracket" }, stages.map(stage));
}

/** @param {Row[]} rows */
export function podium(rows) {
  /** @param {Row} row */
  const step = ({ rank, player, points }) =>
    h(
      "li",
      { class: `place-${rank}` },
      h("strong", {}, personLink(player)),
      muted(tn("{count} point", "{count} points", points, { count: pointsText(points) })),
      h("span", { class: "step" }, rank),
    );
  const steps = h("ol", { class: "podium" }, rows.map(step));
  return h("section", { class: "card", "aria-label": t("Podium") }, steps);
}
