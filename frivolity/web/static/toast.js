// Passing messages.

import { h } from "./dom.js";
import { t } from "./i18n.js";
import { Refused } from "./session.js";
import { guardChanges } from "./tap-guard.js";

const MOST = 3;
const box = document.getElementById("toasts");

/** One with an action stays for long enough to take it. */
export function toast(words, action) {
  const close = action && h("button", { class: "quiet" }, t("Dismiss"));
  const note = h("div", { class: "toast", onclick: () => note.remove() }, h("p", {}, words), action, close);
  guardChanges();
  box.append(note);
  if (box.children.length > MOST) box.firstChild.remove();
  setTimeout(() => note.remove(), action ? 60_000 : 5000);
  return note;
}

/** Wait for a request, and say why if it is refused. The result is whether it succeeded. */
export async function attempt(request) {
  try {
    await request;
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    toast(error.message);
    return false;
  }
}

/** For screen readers, which miss changes in an element that is itself replaced. */
export function announce(words) {
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== words) announcer.textContent = words;
}
