// The table's talk, and the referee's messages among it.

import { h } from "../dom.js";
import { card, form, tag } from "../parts.js";
import { translate } from "../sentences.js";
import { ask } from "../session.js";

const MOST_LINES = 200;

export class Chat {
  #log = h("div", { class: "chat", role: "log", tabindex: 0, "aria-label": "Messages" });
  #table;

  constructor(table) {
    this.#table = table;
    const input = h("input", { name: "words", required: true, maxlength: 1000, autocomplete: "off", placeholder: "Say something", "aria-label": "Message" });
    const send = async ({ words }) => {
      input.value = "";
      if (!(await table.attempt(ask("say", words)))) input.value ||= words;
    };
    this.box = card("Chat", this.#log, form({ class: "inline" }, send, input, h("button", {}, "Send")));
  }

  /** After a restart the gateway has no lines, and ours are better than none. */
  restore(lines) {
    if (lines.length) this.#log.replaceChildren();
    for (const line of lines) this.add(line);
  }

  add(line) {
    const log = this.#log;
    const follows = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(this.#draw(line));
    if (log.children.length > MOST_LINES) log.firstChild.remove();
    if (follows) log.scrollTop = log.scrollHeight;
  }

  #draw({ name, kind, words, tokens, suspended_by: by }) {
    if (words && kind !== "referee") {
      // A guest can take any name, an account's included.
      return h("p", {}, h("bdi", { class: "speaker" }, name), " ", kind === "guest" && [tag(kind), " "], h("bdi", {}, words));
    }
    const suspension = by ? `${by} suspended the game.` : "The referee suspended the game.";
    return h("p", { class: "official" }, words ?? (tokens ? translate(tokens, this.#table.rules) : suspension));
  }
}
