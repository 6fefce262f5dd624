// Choosing the page's language. The host reads the choice from a cookie, and a member's is stored.

import { h, svg } from "./dom.js";
import { language, t } from "./i18n.js";
import { field, select } from "./parts.js";
import { ask, on, session, whenConnected } from "./session.js";
import { swap } from "./swap.js";
import { attempt } from "./toast.js";

const COOKIE = "frivolity-language";
const YEAR_SECONDS = 365 * 86400;

const remembered = () => document.cookie.match(`(?:^|; )${COOKIE}=([\\w-]+)`)?.[1] ?? "";

/** Words are looked up as modules load, so the page loads again. @param {string} chosen */
function switchTo(chosen) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `${COOKIE}=${chosen}; Path=/; SameSite=Lax; Max-Age=${chosen ? YEAR_SECONDS : 0}`;
  if (chosen !== language && remembered() === chosen) location.reload();
}

/** A member's choice follows them to each browser. */
export function followMembersLanguage() {
  on("hello", () => {
    const chosen = session.me?.language;
    if (chosen !== remembered() && session.languages.includes(chosen)) switchTo(chosen);
  });
}

/** @param {AbortSignal} signal */
export function languagePicker(signal) {
  const box = h("div", { class: "language-picker" });
  /** @param {string} chosen */
  const choose = async (chosen) => {
    const isMember = session.me && !session.me.is_guest;
    if (!isMember || (await attempt(ask("set_language", { language: chosen })))) switchTo(chosen);
  };
  whenConnected(() => {
    /** @type {string[]} */
    const tags = session.languages;
    const choices = [["", t("As in the browser")], ...tags.map((tag) => [tag, ownName(tag)])];
    /** @type {HTMLSelectElement} */
    const menu = select(choices, remembered(), choose, { "data-key": "language" });
    for (const [n, tag] of tags.entries()) menu.options[n + 1].lang = tag;
    swap(box, field([globe(), " ", t("Language")], menu));
  }, signal);
  return box;
}

/** @param {string} tag */
const ownName = (tag) => new Intl.DisplayNames(tag, { type: "language" }).of(tag);

/** For someone who cannot read the label. It is drawn, since not every device has emoji. */
const globe = () =>
  svg(
    "svg",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("circle", { cx: 8, cy: 8, r: 7 }),
    svg("ellipse", { cx: 8, cy: 8, rx: 3, ry: 7 }),
    svg("path", { d: "M1 8h14" }),
  );
