// Each game's ladders, and /players: those, and everyone who has a name here.

import { h } from "../dom.js";
import { inMenuOrder } from "../finder/search.js";
import { gameText, t, tn } from "../i18n.js";
import { card, field, select, tag } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";
import { columnsOf, entry, headingOf, rowOf } from "./layout.js";
import { listOf, liveBox, pagedList } from "./loading.js";
import { page, signInNotice } from "./page.js";
import { me, personLink } from "./people.js";
import { muted, searchField } from "./widgets.js";

export const playersPage = page(t("Players"), (signal, [parlor, pace]) => {
  if (!me()) return signInNotice(t("Players"));
  const ladder = ladders(signal, parlor, pace);
  const draw = listOf(memberRow, t("Nobody has joined yet."), t("No name begins so."));
  const everyone = pagedList(signal, "people", findPlayers, draw);
  const search = searchField(t("Find a player"), (text) => {
    ladder.search(text);
    everyone.search(text);
  });
  return [
    headingOf(h("h1", {}, t("Players")), search),
    columnsOf(card(t("Ladder"), ladder.box), card(t("Members"), everyone.box)),
  ];
});

/** @param {AbortSignal} signal @param {string} parlor @param {string} pace */
function ladders(signal, parlor, pace) {
  const chosen = { parlor: "", pace: Object.hasOwn(PACES, pace) ? pace : "live" };
  /** @type {(after: number, search: string) => Promise<Ladder | null>} */
  const fetch = async (after, search) =>
    chosen.parlor ? ((await ask("ladder", { ...chosen, after, search })) ?? UNRATED) : null;
  const ladder = pagedList(signal, "results", fetch, ladderPage);
  /** @param {Partial<typeof chosen>} change */
  const choose = (change) => {
    Object.assign(chosen, change);
    history.replaceState(null, "", pathOf("players", chosen.parlor, chosen.pace));
    ladder.search();
  };
  /** @type {(key: "parlor" | "pace", options: string[][]) => HTMLElement} */
  const menu = (key, options) =>
    select(options, chosen[key], (/** @type {string} */ it) => choose({ [key]: it }));
  /** @returns {Promise<string[][]>} */
  const games = async () =>
    inMenuOrder(/** @type {Offer[]} */ ((await ask("games")).items)).map((each) => [
      each.parlor,
      gameText(each.name),
    ]);
  const { box } = liveBox(signal, null, games, (names) => {
    if (!names.length) return null;
    choose({ parlor: (names.find(([jid]) => jid === (chosen.parlor || parlor)) ?? names[0])[0] });
    const paces = field(t("Pace"), menu("pace", Object.entries(PACES)));
    return [rowOf(field(t("Game"), menu("parlor", names)), paces), ladder.box];
  });
  return { box, search: ladder.search };
}

/** @type {(after: number, search: string) => Promise<any>} */
const findPlayers = (after, search) => ask("find_players", { search, after });

/** @param {Profile} person */
const memberRow = (person) => entry(personLink(person), person.is_here && tag(t("here"), "good"));

export const PACES = { live: t("Live"), slow: t("Slow"), open: t("No clock"), bots: t("Bots") };
const LEADERS = 5;
const UNRATED = { items: [], next: null, is_complete: true };

/** @param {Rating} rating */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

/** The top of each ladder, for a game's page. @param {AbortSignal} signal @param {string} parlor */
export function leaders(signal, parlor) {
  const paces = Object.entries(PACES);
  /** @param {Ladder} ladder @param {number} n */
  const top = ({ total: size, items: entries }, n) =>
    Boolean(size) && [
      h("h3", {}, h("a", { href: pathOf("players", parlor, paces[n][0]) }, paces[n][1])),
      rungs(entries.slice(0, LEADERS)),
    ];
  const fetch = () => Promise.all(paces.map(([pace]) => ask("ladder", { parlor, pace })));
  /** @param {Ladder[]} all */
  const draw = (all) =>
    all.every(Boolean) &&
    card(t("Ladder"), all.some((each) => each.total) ? all.map(top) : nobody());
  return liveBox(signal, "results", fetch, draw).box;
}

/** @type {(ladder: Ladder, pager: unknown) => unknown} */
function ladderPage({ total, items }, pager) {
  if (total === undefined) return muted(t("There are no ratings here."));
  if (!items.length) return [total ? muted(t("Nobody of that name is on it.")) : nobody(), pager];
  const words = tn(
    "{count} in all. A rating with ? is provisional, and is listed after the others.",
    "{count} in all. A rating with ? is provisional, and is listed after the others.",
    total,
  );
  return [rungs(items), pager, muted(words)];
}

const nobody = () =>
  muted(t("Nobody has a rating yet. A game with a clock counts only if it is rated."));

/** @param {Rung[]} entries */
function rungs(entries) {
  const titles = ["#", t("Player"), t("Games"), t("Rating")];
  /** @param {Rung} rung */
  const row = (rung) =>
    h(
      "tr",
      { class: rung.player.account === me().account && "mine" },
      h("td", {}, rung.rank),
      h("td", { class: "wide" }, personLink(rung.player)),
      h("td", {}, rung.games),
      h("td", { title: `± ${rung.deviation}` }, ratingText(rung)),
    );
  const head = titles.map((title) => h("th", {}, title));
  const parts = [h("thead", {}, h("tr", {}, head)), h("tbody", {}, entries.map(row))];
  return h("table", { class: "grid ladder" }, parts);
}
