// The table's talk, and the referee's messages among it.

import { showAnnouncement } from "../club/announcement.js";
import { markOf, personButton } from "../club/people.js";
import { h } from "../dom.js";
import { t, tc } from "../i18n.js";
import { card, form, tag } from "../parts.js";
import { translate } from "../sentences.js";
import { ask } from "../session.js";
import { attempt } from "../toast.js";
import { news } from "./news.js";

const MOST_LINES = 200;
const NEWS_FOLLOWS_MS = 1500;

export class Chat {
  #log = h("div", { class: "chat", role: "log", tabindex: 0, "aria-label": t("Messages") });
  #table;
  /** The referee says some of its news aloud too, before or after. */
  #said = new Set();
  #latestNews = -1;

  constructor(table) {
    this.#table = table;
    const input = h("input", { name: "words", required: true, maxlength: 1000, autocomplete: "off", placeholder: t("Say something"), "aria-label": t("Message") });
    const send = async ({ words }) => {
      input.value = "";
      if (!(await attempt(ask("say", { table: table.id, words })))) input.value ||= words;
    };
    this.box = card(t("Chat"), this.#log, form({ class: "inline" }, send, input, h("button", {}, t("Send"))));
  }

  /** After a restart the gateway has no lines, and ours are better than none. */
  restore(lines) {
    if (lines.length) {
      this.#log.replaceChildren();
      this.#latestNews = -1;
    }
    for (const line of lines) this.add(line);
  }

  /** A line that is new. What the referee says that turns out to be no news is an announcement. */
  hear(line) {
    this.add(line);
    if (line.kind === "referee") setTimeout(() => this.#said.has(line.words) || showAnnouncement(line.words), NEWS_FOLLOWS_MS);
  }

  add(line) {
    const log = this.#log;
    if (line.kind === "referee" && this.#said.has(line.words)) return;
    if (line.news) {
      if (line.news.number <= this.#latestNews) return;
      this.#latestNews = line.news.number;
      this.#said.add(line.news.said);
      for (const each of log.querySelectorAll(".official")) if (each.textContent === line.news.said) each.remove();
      if (!news(line.news, this.#table)) return;
    }
    const follows = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(this.#draw(line));
    if (log.children.length > MOST_LINES) log.firstChild.remove();
    if (follows) log.scrollTop = log.scrollHeight;
  }

  #draw({ account, name, kind, words, tokens, news: item, is_out: isOut }) {
    if (words && kind !== "referee") {
      return h("p", {}, h("span", { class: "speaker" }, personButton(this.#table, { account, name, kind }, words)), " ", markOf({ kind }) && [tag(markOf({ kind })), " "], isOut && [tag(tc("of the game", "out"), "warn"), " "], h("bdi", {}, words));
    }
    return h("p", { class: "official" }, words ?? (tokens ? translate(tokens, this.#table.rules) : news(item, this.#table)));
  }
}
