// /players: the ladders, and everyone who has a name here.

import { h } from "../dom.js";
import { card, field, select, tag } from "../parts.js";
import { pathOf, setTitle } from "../router.js";
import { ask } from "../session.js";
import { PACES, wholeLadder } from "./ladder.js";
import { columnsOf, entry, headingOf, rowOf } from "./layout.js";
import { listOf, liveBox, pagedList } from "./loading.js";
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
    const ladder = ladders(signal, parlor, pace);
    const draw = listOf(row, "Nobody has joined yet.", "No name begins so.");
    const everyone = pagedList(signal, "people", findPlayers, draw);
    const search = searchField("Find a player", (text) => {
      ladder.search(text);
      everyone.search(text);
    });
    return [
      headingOf(h("h1", {}, "Players"), search),
      columnsOf(card("Ladder", ladder.box), card("Members", everyone.box)),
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
    return [rowOf(menus), ladder.box];
  });
  return { box, search: (/** @type {string} */ text) => choose({}, text) };
}

/** @type {(after: number, search: string) => Promise<any>} */
const findPlayers = (after, search) => ask("find_players", { search, after });

/** @param {Profile} person */
const row = (person) => entry(personLink(person), person.is_here && tag("here", "good"));
