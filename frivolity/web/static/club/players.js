// /players: the ladders, and everyone who has a name here.

import { h } from "../dom.js";
import { button, card, field, Panel, select, tag } from "../parts.js";
import { pathOf, setTitle } from "../router.js";
import { ask } from "../session.js";
import { swap } from "../swap.js";
import { attempt } from "../toast.js";
import { PACES, wholeLadder } from "./ladder.js";
import { drawForVisitor, signInNotice } from "./page.js";
import { me, personLink } from "./people.js";
import { keepFresh, muted, searchField } from "./widgets.js";

/** @import { Route } from "./page.js" */
/** @import { Profile } from "./people.js" */
/** @import { Page } from "./widgets.js" */

const PAGE = 25;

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
      h("div", { class: "columns" }, ladder.box, everyone.box),
    ];
  });
}

/** @param {AbortSignal} signal @param {string} parlor @param {string} pace */
function ladders(signal, parlor, pace) {
  const [choices, place] = [h("div", { class: "row" }), h("div")];
  const chosen = { parlor, pace: Object.hasOwn(PACES, pace) ? pace : "live" };
  let showing = new AbortController();
  let wanted = "";
  /** @type {ReturnType<typeof wholeLadder> | undefined} */
  let ladder;
  /** @param {Partial<typeof chosen>} change */
  const show = (change) => {
    Object.assign(chosen, change);
    history.replaceState(null, "", pathOf("players", chosen.parlor, chosen.pace));
    showing.abort();
    showing = new AbortController();
    ladder = wholeLadder(AbortSignal.any([signal, showing.signal]), chosen.parlor, chosen.pace);
    if (wanted) ladder.search(wanted);
    swap(place, ladder.box);
  };
  /** @param {Page<{parlor: string, name: string}>} page */
  const offer = ({ items: games }) => {
    if (!games.length || signal.aborted) return;
    show({ parlor: (games.find((each) => each.parlor === parlor) ?? games[0]).parlor });
    /** @type {(title: string, key: "parlor" | "pace", options: string[][]) => HTMLElement} */
    const menu = (title, key, options) =>
      field(
        title,
        select(options, chosen[key], (/** @type {string} */ value) => show({ [key]: value })),
      );
    const names = games.map((each) => [each.parlor, each.name]);
    swap(choices, menu("Game", "parlor", names), menu("Pace", "pace", Object.entries(PACES)));
  };
  attempt(ask("games").then(offer));
  return {
    box: card("Ladder", choices, place),
    search: (/** @type {string} */ text) => {
      wanted = text;
      ladder?.search(text);
    },
  };
}

/** @param {AbortSignal} signal */
function directory(signal) {
  const panel = new Panel({ class: "stack" });
  let [start, search] = [0, ""];
  /** @param {number} to @param {string} text */
  const turn = (to, text = search) => {
    [start, search] = [to, text];
    refresh();
  };
  /** @param {Profile} person */
  const row = (person) =>
    h("li", {}, h("div", {}, personLink(person)), person.is_here && tag("here", "good"));
  /** @param {Page<Profile>} page */
  const draw = ({ items: people, next }) => [
    people.length
      ? h("ul", { class: "rows" }, people.map(row))
      : muted(search ? "No name begins so." : "Nobody has joined yet."),
    h(
      "div",
      { class: "row" },
      start > 0 && button("Earlier names", () => turn(start - PAGE)),
      next && button("More names", () => turn(next)),
    ),
  ];
  const refresh = keepFresh(
    signal,
    () => ask("find_players", { search, after: start }),
    (page) => panel.show([page, start, search], () => draw(page)),
  );
  return { box: card("Members", panel.box), search: (/** @type {string} */ text) => turn(0, text) };
}
