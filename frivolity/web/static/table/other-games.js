// What a table's page says of other games: the last one played here, and the next that waits.

import { opponents } from "../club/games.js";
import { h } from "../dom.js";
import { gameText, t } from "../i18n.js";
import { notice, Panel } from "../parts.js";
import { pathOf } from "../router.js";
import { ask } from "../session.js";
import { finishedGame, lastWords } from "./finished.js";

/** `undefined` if it is not known. @type {(id: string) => Promise<PastGame | null | undefined>} */
const lastGame = (id) => ask("last_game", { table: id }).catch(() => undefined);

/** For a table that has closed. @param {AbortSignal} signal @param {string} id */
export async function closedNotice(signal, id) {
  const game = await lastGame(id);
  const none =
    game === null ? t("You can open another.") : t("Its last game could not be looked up.");
  if (!game) return notice(t("This table has closed"), none);
  const [it, chat] = await Promise.all([finishedGame(signal, game), lastWords(id)]);
  dismissOnceSeen(signal, game.parlor, game.game_id);
  const result = row(t("The game is over. {result}", { result: it.words }), it.changes, it.buttons);
  const play = h("div", { class: "stack" }, result, it.board);
  return [
    h("h1", {}, gameText(game.game)),
    h("h2", { class: "muted" }, t("This table has closed")),
    h("div", { class: "table-page" }, play, chat),
  ];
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
    if (table.game?.over && table.isSlow)
      dismissOnceSeen(signal, table.rules.parlor, table.game.id);
    /** @type {[PastGame | null | undefined, MyGames | null]} */
    const [last, mine] = await Promise.all([
      hasMissedEnd ? lastGame(table.id) : null,
      isFree ? ask("my_games").catch(() => null) : null,
    ]);
    const it = last && (await finishedGame(signal, last));
    if (occasion !== latest) return;
    if (last) dismissOnceSeen(signal, last.parlor, last.game_id);
    const next = mine?.items.find((each) => each.your_turn && each.id !== table.id);
    panel.show([last, next?.id], () => [
      it && [
        row(
          t("The last game here is over. {result}", { result: it.words }),
          it.changes,
          it.buttons,
        ),
        it.board,
      ],
      next &&
        row(
          t("{game} with {names} is waiting for you.", {
            game: gameText(next.game),
            names: opponents(next),
          }),
          h("a", { class: "button primary", href: pathOf("table", next.id) }, t("Next game")),
        ),
    ]);
  }
}

/** An open tab is no sign that anyone has seen a result, but a touch or a key is.
 * @param {AbortSignal} signal @param {string} parlor @param {string} gameId */
function dismissOnceSeen(signal, parlor, gameId) {
  const seen = new AbortController();
  const dismiss = () => {
    seen.abort();
    ask("dismiss_result", { parlor, game_id: gameId }).catch(console.warn);
  };
  const options = { signal: AbortSignal.any([seen.signal, signal]) };
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, dismiss, options);
}

/** @type {(words: string, ...more: unknown[]) => HTMLElement} */
const row = (words, ...more) => h("div", { class: "banner" }, h("p", {}, words), more);
