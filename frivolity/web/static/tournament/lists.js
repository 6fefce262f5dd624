// Lists of tournaments: /tournaments, the front page's, and a player's places.

import { columnsOf, entry, headingOf } from "../club/layout.js";
import { listOf, liveBox, pagedList, rows } from "../club/loading.js";
import { page, signInNotice } from "../club/page.js";
import { me } from "../club/people.js";
import { muted, when } from "../club/widgets.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { card } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";
import { newTournament } from "./form.js";
import { outline, stateTag } from "./words.js";

/** @import { Summary } from "./types.js" */

const ON_FRONT_PAGE = 4;
const TOPIC = "tournaments";

export const tournamentsPage = page(t("Tournaments"), (signal, [part]) => {
  if (!me()) return signInNotice(t("Tournaments"));
  if (part === "new") return newTournament(signal);
  /** @type {(isOver: boolean, none: string) => HTMLElement} */
  const list = (isOver, none) => {
    /** @param {number} after */
    const fetch = (after) => ask("tournaments", { is_over: isOver, after });
    return pagedList(signal, TOPIC, fetch, listOf(eventRow, none)).box;
  };
  const make = h("a", { class: "button primary", href: "/tournaments/new" }, t("New tournament"));
  return [
    headingOf(h("h1", {}, t("Tournaments")), me().is_organiser && make),
    columnsOf(
      card(t("Coming and in play"), list(false, t("No event is planned."))),
      card(t("Past events"), list(true, t("None has been played yet."))),
    ),
  ];
});

/** With none to come, it is only a link. @param {AbortSignal} signal */
export function comingEvents(signal) {
  /** @param {string} text */
  const link = (text) => h("p", {}, h("a", { href: "/tournaments", "data-key": "all" }, text));
  /** @param {Page<Summary>} found */
  const draw = ({ items }) =>
    items.length
      ? card(
          t("Tournaments"),
          h("ul", { class: "rows" }, items.slice(0, ON_FRONT_PAGE).map(eventRow)),
          link(t("All tournaments")),
        )
      : link(t("Tournaments"));
  return liveBox(signal, TOPIC, () => ask("tournaments"), draw).box;
}

/** @param {AbortSignal} signal @param {string} account */
export function placesOf(signal, account) {
  /** @param {{tournament: Summary, rank: number}} place */
  const row = ({ tournament, rank }) =>
    entry(
      about(tournament),
      h("strong", {}, t("Place {rank} of {players}", { rank, players: tournament.players })),
    );
  /** @param {number} after */
  const fetch = (after) => ask("tournament_places", { account, after });
  /** @type {(found: Page<any>, pager: unknown) => unknown} */
  const draw = (found, pager) =>
    found.items.length > 0 && card(t("Tournaments"), rows(found, row, ""), pager);
  return pagedList(signal, TOPIC, fetch, draw).box;
}

/** @param {Summary} event */
const eventRow = (event) => entry(about(event), stateTag(event));

/** @param {Summary} event */
const about = (event) => [
  h("a", { href: pathOf("tournament", event.id), "data-key": event.id }, h("bdi", {}, event.name)),
  muted(outline(event), event.time && ` · ${when(event.time)}`),
];
