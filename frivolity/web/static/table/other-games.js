// What a table's page says of other games: the last one played here, and the next that waits.

import { opponents, outcomeOf, replayLink } from "../club/games.js";
import { h } from "../dom.js";
import { notice, Panel } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";

/** `undefined` if it is not known. @type {(id: string) => Promise<PastGame | null | undefined>} */
const lastGame = (id) => ask("last_game", { table: id }).catch(() => undefined);

/** For a table that has closed. @param {string} id */
export async function closedNotice(id) {
  const game = await lastGame(id);
  const none = game === null ? "You can open another." : "Its last game could not be looked up.";
  const words = game ? `Its last game is over. ${outcomeOf(game)}` : none;
  return notice("This table has closed", words, game && replayLink(game));
}

/** @param {AbortSignal} signal @param {any} table */
export function otherGames(signal, table) {
  const panel = new Panel({ class: "stack other-games" });
  let latest = "";
  return { box: panel.box, follow };

  /** Call it at each update. It asks the host only when the turn or the game has changed. */
  async function follow() {
    const isFree = table.isSlow && !table.isMyTurn && Boolean(table.me.seat || table.game?.seat);
    const hasMissedEnd = !table.game && table.state === "setup";
    const occasion = JSON.stringify([isFree, hasMissedEnd, table.game?.over]);
    if (occasion === latest) return;
    latest = occasion;
    if (table.game?.over && table.isSlow) dismissOnceSeen(table.game.id);
    /** @type {[PastGame | null | undefined, MyGames | null]} */
    const [last, mine] = await Promise.all([
      hasMissedEnd ? lastGame(table.id) : null,
      isFree ? ask("my_games").catch(() => null) : null,
    ]);
    if (occasion !== latest) return;
    if (last) dismissOnceSeen(last.game_id);
    const next = mine?.items.find((each) => each.your_turn && each.id !== table.id);
    panel.show([last, next?.id], () => [
      last && row(`The last game here is over. ${outcomeOf(last)}`, replayLink(last)),
      next &&
        row(
          `${next.game} with ${opponents(next)} is waiting for you.`,
          h("a", { class: "button primary", href: pathOf("table", next.id) }, "Next game"),
        ),
    ]);
  }

  /** An open tab is no sign that anyone has seen a result, but a touch or a key is. */
  function dismissOnceSeen(/** @type {string} */ gameId) {
    const seen = new AbortController();
    const dismiss = () => {
      seen.abort();
      ask("dismiss_result", { parlor: table.rules.parlor, game_id: gameId }).catch(console.warn);
    };
    const options = { signal: AbortSignal.any([seen.signal, signal]) };
    for (const name of ["pointerdown", "keydown"]) addEventListener(name, dismiss, options);
  }
}

/** @type {(words: string, link: HTMLElement) => HTMLElement} */
const row = (words, link) => h("div", { class: "banner" }, h("p", {}, words), link);
