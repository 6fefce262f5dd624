// What the club's pages do first: wait to know who is looking.

import { askToSignIn } from "../account.js";
import { button, notice } from "../parts.js";
import { ask, session, whenConnected } from "../session.js";
import { swap } from "../swap.js";
import { me } from "./people.js";

/** @typedef {{parts: string[], intent?: unknown, signal: AbortSignal}} Route */

/**
 * Draw a page, and draw it again only for someone else, so that a reconnection loses nothing typed.
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => unknown} draw Its signal aborts when it is drawn again.
 */
export function drawForVisitor(main, signal, draw) {
  let drawnFor = "";
  let drawing = new AbortController();
  whenConnected(() => {
    ask("look_away").catch(console.warn);
    const who = JSON.stringify([me()?.account, me()?.kind, me()?.is_moderator]);
    if (who === drawnFor) return;
    drawnFor = who;
    drawing.abort();
    drawing = new AbortController();
    swap(main, draw(AbortSignal.any([signal, drawing.signal])));
  }, signal);
}

/** @param {string} title @param {string} [words] */
export const signInNotice = (title, words = "Sign in to see this page.") =>
  notice(title, words, button("Sign in", askToSignIn, { class: "primary" }));

/** @returns {string} */
export const joining = () => /** @type {any} */ (session).joining;
