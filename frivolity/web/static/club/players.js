// /players: the ladders, and everyone who has a name here.

import { h } from "../dom.js";
import { card, field, select, tag } from "../parts.js";
import { pathOf, setTitle } from "../router.js";
import { ask } from "../session.js";
import { PACES, wholeLadder } from "./ladder.js";
import { liveBox, pagedList, rows } from "./loading.js";
import { drawForVisitor, signInNotice } from "./page.js";
import { me, personLink } from "./people.js";
import { searchField } from "./widgets.js";

/** @import { Route } from "./page.js" */
/** @import { Profile } from "./people.js" */

/** @param {HTMLElement} main @param {Route} route */
export function playersPage(main, { parts: [parlor, pace], signal }) {
  setTitle("Players");
  drawForVisitor(main, signal, (signal) => {
    if (!me()) return signInNotice("Players");
    const [ladder, everyone] = [ladders(signal, parlor, pace), directory(signal)];
    const search = searchField("Find a player", (text) => {
      ladder.search(text);
      everyone.search(text);
    });
    return [
      h("div", { class: "heading" }, h("div", {}, h("h1", {}, "Players")), search),
      h("div", { class: "columns" }, card("Ladder", ladder.box), card("Members", everyone.box)),
    ];
  });
}

/** @param {AbortSignal} signal @param {string} parlor @param {string} pace */
function ladders(signal, parlor, pace) {
  const chosen = { parlor, pace: Object.hasOwn(PACES, pace) ? pace : "live" };
  /** @type {ReturnType<typeof wholeLadder> | undefined} */
  let ladder;
  let wanted = "";
  /** @param {Partial<typeof chosen>} change */
  const choose = (change, text = wanted) => {
    Object.assign(chosen, change);
    history.replaceState(null, "", pathOf("players", chosen.parlor, chosen.pace));
    wanted = text;
    ladder?.search(text);
  };
  /** @type {(title: string, key: "parlor" | "pace", options: string[][]) => HTMLElement} */
  const menu = (title, key, options) =>
    field(
      title,
      select(options, chosen[key], (/** @type {string} */ it) => choose({ [key]: it })),
    );
  /** @returns {Promise<string[][]>} */
  const games = async () =>
    (await ask("games")).items.map((/** @type {any} */ each) => [each.parlor, each.name]);
  const { box } = liveBox(signal, null, games, (names) => {
    if (!names.length) return null;
    if (!names.some(([jid]) => jid === chosen.parlor)) chosen.parlor = names[0][0];
    ladder ??= wholeLadder(signal, chosen);
    choose({});
    const menus = [menu("Game", "parlor", names), menu("Pace", "pace", Object.entries(PACES))];
    return [h("div", { class: "row" }, menus), ladder.box];
  });
  return { box, search: (/** @type {string} */ text) => choose({}, text) };
}

/** @param {AbortSignal} signal */
const directory = (signal) =>
  pagedList(
    signal,
    "people",
    (after, search) => ask("find_players", { search, after }),
    (page, pager, search) => [
      rows(page, row, search ? "No name begins so." : "Nobody has joined yet."),
      pager,
    ],
  );

/** @param {Profile} person */
const row = (person) =>
  h("li", {}, h("div", {}, personLink(person)), person.is_here && tag("here", "good"));
