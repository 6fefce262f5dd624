// Choosing one of the site's games in a dialog.

import { h } from "../dom.js";
import { gameText, t } from "../i18n.js";
import { askToChoose, button, dialog } from "../parts.js";
import { swap } from "../swap.js";
import { FIND, inMenuOrder, MANY, search } from "./search.js";

/**
 * @template {import("./search.js").Listed} Game
 * @param {string} title @param {Game[]} games @param {(game: Game) => unknown} choose
 */
export function askForGame(title, games, choose) {
  if (games.length <= MANY) return askToChoose(title, games, choose);
  const list = h("div", { class: "stack game-menu" });
  const offer = (/** @type {Game} */ game) =>
    button(gameText(game.name), () => {
      box.close();
      choose(game);
    });
  const show = () => {
    const found = search(inMenuOrder(games), input.value).map(offer);
    swap(list, found.length ? found : h("p", { role: "alert" }, t("No game matches.")));
  };
  const named = { placeholder: FIND, "aria-label": FIND };
  const input = h("input", { type: "search", autofocus: true, oninput: show, ...named });
  const box = dialog(title, input, list);
  show();
}
