// What the club's pages do first: wait to know who is looking.

import { askToSignIn } from "../account.js";
import { t } from "../i18n.js";
import { button, notice } from "../parts.js";
import { setTitle } from "../router.js";
import { ask, whenConnected } from "../session.js";
import { swap } from "../swap.js";
import { me } from "./people.js";

/**
 * A page that is drawn again only for someone else, so that a reconnection loses nothing typed.
 * @param {string} title
 * @param {(signal: AbortSignal, parts: string[]) => unknown} draw Its signal aborts at a redraw.
 * @returns {(main: HTMLElement, route: {parts: string[], signal: AbortSignal}) => void}
 */
export const page =
  (title, draw) =>
  (main, { parts, signal }) => {
    let drawnFor = "";
    let drawing = new AbortController();
    setTitle(title);
    whenConnected(() => {
      ask("look_away").catch(console.warn);
      const who = JSON.stringify([me()?.account, me()?.kind, me()?.is_moderator]);
      if (who === drawnFor) return;
      drawnFor = who;
      drawing.abort();
      drawing = new AbortController();
      swap(main, draw(AbortSignal.any([signal, drawing.signal]), parts));
    }, signal);
  };

/** @param {string} title @param {string} [words] */
export const signInNotice = (title, words = t("Sign in to see this page.")) =>
  notice(title, words, button(t("Sign in"), askToSignIn, { class: "primary" }));
