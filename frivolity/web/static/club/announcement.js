// The bar across the top of every page: the moderators' announcement, or word of a ban.

import { h } from "../dom.js";
import { button } from "../parts.js";
import { on, session } from "../session.js";
import { swap } from "../swap.js";

const bar = /** @type {HTMLElement} */ (document.getElementById("announcement"));

/** @param {string} words @param {() => void} [ondismiss] */
export function showAnnouncement(words, ondismiss) {
  const dismiss = () => {
    bar.hidden = true;
    ondismiss?.();
  };
  bar.hidden = !words;
  swap(bar, h("p", {}, words), button("Dismiss", dismiss));
}

export function followAnnouncements() {
  const isBanned = () => /** @type {any} */ (session).is_banned;
  /** @param {{id: number, words: string}} announcement */
  const show = ({ id, words }) => {
    if (isBanned() || dismissed() === String(id)) return;
    showAnnouncement(words, () => remember(id));
  };
  on("announcement", show);
  on("connected", () => isBanned() && showAnnouncement("You are banned from this site."));
}

function dismissed() {
  try {
    return localStorage.getItem("announcement");
  } catch {
    return null; // The visitor has turned storage off.
  }
}

/** @param {number} id */
function remember(id) {
  try {
    localStorage.setItem("announcement", String(id));
  } catch {
    // It shows again after a reload.
  }
}
