// What a table's page says of other games: the last one played here, and the next that waits.

import { outcomeOf, replayLink } from "../club/games.js";
import { h } from "../dom.js";
import { opponents } from "../my-games.js";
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

export class OtherGames {
  #panel = new Panel({ class: "stack other-games" });
  box = this.#panel.box;
  #occasion = "";
  #signal;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  /** Call it at each update. It asks the host only when the turn or the game has changed. */
  async follow(/** @type {any} */ table) {
    const isFree = table.isSlow && !table.isMyTurn && Boolean(table.me.seat || table.game?.seat);
    const hasMissedEnd = !table.game && table.state === "setup";
    const occasion = JSON.stringify([isFree, hasMissedEnd, table.game?.over]);
    if (occasion === this.#occasion) return;
    this.#occasion = occasion;
    if (table.game?.over && table.isSlow) this.#dismissOnceSeen(table, table.game.id);
    /** @type {[PastGame | null | undefined, MyGames | null]} */
    const [last, mine] = await Promise.all([
      hasMissedEnd ? lastGame(table.id) : null,
      isFree ? ask("my_games").catch(() => null) : null,
    ]);
    if (occasion !== this.#occasion) return;
    if (last) this.#dismissOnceSeen(table, last.game_id);
    const next = mine?.items.find((each) => each.your_turn && each.id !== table.id);
    this.#panel.show([last, next?.id], () => [
      last && row(`The last game here is over. ${outcomeOf(last)}`, replayLink(last)),
      next &&
        row(
          `${next.game} with ${opponents(next)} is waiting for you.`,
          h("a", { class: "button primary", href: pathOf("table", next.id) }, "Next game"),
        ),
    ]);
  }

  /** An open tab is no sign that anyone has seen a result, but a touch or a key is. */
  #dismissOnceSeen(/** @type {any} */ table, /** @type {string} */ gameId) {
    const seen = new AbortController();
    const dismiss = () => {
      seen.abort();
      ask("dismiss_result", { parlor: table.rules.parlor, game_id: gameId }).catch(console.warn);
    };
    const signal = AbortSignal.any([seen.signal, this.#signal]);
    for (const name of ["pointerdown", "keydown"]) addEventListener(name, dismiss, { signal });
  }
}

/** @type {(words: string, link: HTMLElement) => HTMLElement} */
const row = (words, link) => h("div", { class: "banner" }, h("p", {}, words), link);
