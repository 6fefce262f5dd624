// A game's rules, for someone who has never played it.

import { h } from "./dom.js";
import { gameText, t } from "./i18n.js";
import { button, dialog } from "./parts.js";
import { ask } from "./session.js";
import { attempt } from "./toast.js";

/** @typedef {string | [tag: string, attributes: object, children: any[]]} Part */

/**
 * @param {{name: string, rules_of: string | null}} game
 * @returns {HTMLElement | null} Nothing, for a game with no rules.md
 */
export function rulesButton({ name, rules_of: id }) {
  const show = async () => {
    const parts = (await ask("rules", { game: id })).map(build);
    const page = h("article", { class: "rules", tabindex: 0, autofocus: true }, parts);
    // The dialog has a title of its own.
    if (page.firstChild?.tagName === "H1") page.firstChild.remove();
    dialog(t("How to play {game}", { game: gameText(name) }), page).classList.add("wide");
  };
  const attributes = {
    class: "quiet",
    "data-key": `rules ${id}`,
    "aria-label": t("Rules of {game}", { game: gameText(name) }),
  };
  return id ? button(t("Rules"), () => attempt(show()), attributes) : null;
}

/**
 * @param {Part} part
 * @returns {string | HTMLElement}
 */
const build = (part) => (typeof part === "string" ? part : h(part[0], part[1], part[2].map(build)));
