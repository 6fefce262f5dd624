// What a table's page says to those for whom its seats are kept, and to those who may be.

import { askToSignIn } from "../account.js";
import { actions, onChallenge, sentence } from "../club/challenges.js";
import { rowOf } from "../club/layout.js";
import { me } from "../club/people.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button, notice, Panel } from "../parts.js";
import { ask } from "../session.js";
import { toast } from "../toast.js";

/** @import { Challenge } from "../club/challenges.js" */

/** @type {(id: string) => Promise<Challenge | null>} */
const challengeAt = (id) => ask("challenge_at", { table: id }).catch(() => null);

/** For a table that has closed without its game, if that was the visitor's. @param {string} id */
export async function endedChallenge(id) {
  const it = await challengeAt(id);
  if (!it || ["open", "accepted"].includes(it.state)) return null;
  ask("dismiss_challenge", { parlor: it.parlor, table: id }).catch(console.warn);
  if (it.kind === "challenge" || it.kind === "pairing") {
    return notice(t("No game here"), sentence(it), actions(it));
  }
  toast(sentence(it)); // The table's last game keeps its page.
  return null;
}

/** For a guest, who may be a member on a new device. */
export const signInButton = () =>
  me()?.is_guest && button(t("Sign in to play"), askToSignIn, { class: "primary" });

/** @param {AbortSignal} signal @param {any} table @param {() => void} redraw */
export function challengePanel(signal, table, redraw) {
  const panel = new Panel({ class: "stack", role: "status" });
  let latest = "";
  let changes = 0;
  onChallenge((it) => {
    if (it.table !== table.id || !table.state) return;
    changes++;
    follow();
  }, signal);
  return { box: panel.box, follow };

  /** Call it at each update. It asks the host only while a seat is kept for the visitor. */
  async function follow() {
    const isMine = table.state === "setup" && Boolean(table.keptSeat);
    const isKept = Object.keys(table.reserved).length > 0 || (table.isSlow && table.isAfoot);
    const mayBeTheirs = isKept && !table.me.seat && !table.keptSeat && me()?.is_guest;
    const occasion = JSON.stringify([isMine && table.people, mayBeTheirs, changes]);
    if (occasion === latest) return;
    latest = occasion;
    const it = isMine ? await challengeAt(table.id) : null;
    if (occasion !== latest) return;
    table.isChallenge = it?.state === "open" && it.kind !== "invitation";
    redraw();
    panel.show([it, mayBeTheirs], () => [
      it?.state === "open" && row(sentence(it), actions(it)),
      mayBeTheirs &&
        row(t("You are here as a guest. Is one of these seats yours?"), signInButton()),
    ]);
  }
}

/** @type {(words: string, buttons: unknown) => HTMLElement} */
const row = (words, buttons) =>
  h("div", { class: "banner request" }, h("p", {}, words), rowOf(buttons));
