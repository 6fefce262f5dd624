// A game that ended while the visitor was away: its result, final board, last words and Rematch.

import { outcomeOf, replayLink } from "../club/games.js";
import { rowOf } from "../club/layout.js";
import { markedName } from "../club/people.js";
import { changesOf } from "../club/ratings.js";
import { actionButton } from "../club/widgets.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { card } from "../parts.js";
import { finalBoard } from "../replay.js";
import { go, pathOf } from "../router.js";
import { ask, Refused } from "../session.js";

/** Each part is there if it can be had. @param {AbortSignal} signal @param {PastGame} game */
export async function finishedGame(signal, game) {
  const shown = await finalBoard(game, signal).catch(unlessRefused);
  return {
    changes: changesOf(signal, game),
    buttons: rowOf(shown && rematch(game, shown), replayLink(game)),
    board: shown && h("section", { class: "card", "aria-label": t("Final position") }, shown.box),
    words: outcomeOf(game),
  };
}

/** Of a table that has closed. @param {string} table */
export async function lastWords(table) {
  /** @type {Page<{speaker: Person, words: string}> | null} */
  const page = await ask("last_chat", { table }).catch(unlessRefused);
  const lines = page?.items.map(({ speaker, words }) =>
    h("p", {}, h("bdi", { class: "speaker" }, markedName(speaker)), " ", h("bdi", {}, words)),
  );
  const log = { class: "chat", role: "log", tabindex: 0, "aria-label": t("Messages") };
  return Boolean(lines?.length) && card(t("Chat"), h("div", log, lines));
}

/** A challenge to the same people on the same terms, from the next seat unless it was aborted.
 * @param {PastGame} game @param {{seats: string[], sides: string[][], options: object}} played */
function rematch(game, { seats, sides, options }) {
  const mine = seats.findIndex((seat) => game.seats[seat].is_mine);
  const others = seats.filter((_, n) => n !== mine).map((seat) => game.seats[seat].people[0]);
  const cannotBeAsked = others.some((each) => ["bot", "deleted"].includes(each.kind));
  if (mine < 0 || !others.length || cannotBeAsked) return null;
  const ally = sides.find((side) => side.includes(seats[mine]))?.find((it) => it !== seats[mine]);
  const partner = ally ? game.seats[ally].people[0].account : "";
  const challenge = {
    parlor: game.parlor,
    who: others.map((each) => each.account).filter((account) => account !== partner),
    partner,
    terms: game.terms ?? {},
    seat: seats[(mine + (game.aborted ? 0 : 1)) % seats.length],
    options,
    visibility: game.hidden ? "hidden" : "listed",
  };
  const send = async () => go(pathOf("table", await ask("challenge", challenge)));
  return actionButton(t("Rematch"), send, { class: "primary" });
}

/** @param {Error} error */
function unlessRefused(error) {
  if (!(error instanceof Refused)) throw error;
  return null;
}
