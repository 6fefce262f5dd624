// The bar across the top of every page: the moderators' announcement, or word of a ban.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../parts.js";
import { on, session } from "../session.js";
import { stored } from "../stored.js";
import { swap } from "../swap.js";
import { when } from "./widgets.js";

const bar = /** @type {HTMLElement} */ (document.getElementById("announcement"));

/** @param {string} words @param {() => void} [ondismiss] */
export function showAnnouncement(words, ondismiss) {
  const dismiss = () => {
    bar.hidden = true;
    ondismiss?.();
  };
  bar.hidden = !words;
  swap(bar, h("p", {}, words), button(t("Dismiss"), dismiss));
}

export function followAnnouncements() {
  /** @param {{id: number, words: string}} announcement */
  const show = ({ id, words }) => {
    if (session.is_banned || stored("announcement") === String(id)) return;
    showAnnouncement(words, () => stored("announcement", String(id)));
  };
  on("announcement", show);
  on("connected", () => session.is_banned && showAnnouncement(banWords()));
}

export const banWords = () =>
  session.banned_until
    ? t("You are banned from this site until {time}.", { time: when(session.banned_until) })
    : t("You are banned from this site. The ban has no end.");
