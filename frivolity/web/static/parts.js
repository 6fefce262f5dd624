// Small pieces that several pages use.

import { h } from "./dom.js";
import { gameText, t } from "./i18n.js";
import { swap } from "./swap.js";
import { guardChanges } from "./tap-guard.js";

export const card = (title, ...children) =>
  h("section", { class: "card", "aria-label": title }, h("h2", {}, title), children);

export const field = (text, control) => h("label", { class: "field" }, h("span", {}, text), control);

export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

export const notice = (title, words, ...actions) =>
  h("section", { class: "card notice" }, h("h1", {}, title), h("p", { class: "muted" }, words),
    h("div", { class: "row" }, actions, h("a", { class: "button", href: "/" }, t("Back to the games"))));

export const button = (text, onclick, attributes) =>
  h("button", { type: "button", "data-key": text, onclick, ...attributes }, text);

/** A game without a picture has its initials, on a colour that follows from its name. */
export function icon(game) {
  if (game.icon) return h("img", { class: "icon", src: game.icon, alt: "", loading: "lazy" });
  const initials = gameText(game.name).split(/[\s-]+/).slice(0, 2).map(([first]) => first).join("");
  const hue = [...game.name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  return h("span", { class: "icon", "aria-hidden": "true", "data-initials": initials.toUpperCase(), style: { "--hue": hue } });
}

/** `choices` are `[value, text]`, and the value reaches `onchange` in its own type. */
export function select(choices, chosen, onchange, attributes) {
  const options = choices.map(([value, text]) => h("option", { selected: value === chosen }, text));
  return h("select", { ...attributes, onchange: ({ target }) => onchange(choices[target.selectedIndex][0]) }, options);
}

/** The change is undone unless `set` resolves to true. */
export function checkbox(key, checked, set) {
  const onchange = async ({ target }) => (await set(target.checked)) || (target.checked = !target.checked);
  return h("input", { type: "checkbox", "data-key": key, checked, onchange });
}

export function form(attributes, onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit(Object.fromEntries(new FormData(event.target)));
  };
  return h("form", { ...attributes, onsubmit: submit }, children);
}

export function dialog(title, ...children) {
  const close = button("✕", () => box.close(), { class: "quiet", "aria-label": t("Close") });
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() },
    h("div", { class: "spread" }, h("h2", {}, title), close), children);
  guardChanges();
  document.body.append(box);
  box.showModal();
  return box;
}

export function untilClosed(box) {
  const open = new AbortController();
  box.addEventListener("close", () => open.abort());
  return open.signal;
}

/** A dialog with a button for each game or bot, by its `name`. */
export function askToChoose(title, items, choose) {
  const pick = (item) => {
    box.close();
    choose(item);
  };
  const box = dialog(title, h("div", { class: "stack" },
    items.map((item, index) => button(gameText(item.name), () => pick(item), { autofocus: !index }))));
}

/**
 * A box that is redrawn only when what it shows has changed, so that news elsewhere on the page
 * takes away neither a half-typed value nor the button under a finger.
 */
export class Panel {
  #shown;

  constructor(attributes) {
    this.box = h("div", attributes);
  }

  show(facts, draw) {
    const shown = JSON.stringify(facts);
    if (shown === this.#shown) return;
    this.#shown = shown;
    swap(this.box, draw());
  }
}
