// Pieces that the club's pages share: forms that act once, fields and dates.

import { h } from "../dom.js";
import { formatDate, t } from "../i18n.js";
import { button, dialog, field, form } from "../parts.js";
import { attempt } from "../toast.js";

/**
 * A form that cannot be sent again while it waits, and says why it was refused.
 * @param {string} verb
 * @param {(fields: Fields) => Promise<unknown>} submit
 * @param {...unknown} children
 */
export function actionForm(verb, submit, ...children) {
  const problem = h("p", { class: "problem", role: "alert" });
  const send = h("button", { class: "primary" }, verb);
  /** @param {Fields} fields */
  const onsubmit = async (fields) => {
    if (send.ariaBusy) return;
    [send.ariaBusy, problem.textContent] = ["true", ""];
    await submit(fields).catch((error) => {
      problem.textContent = error.message;
    });
    send.ariaBusy = null;
  };
  return form({ class: "stack" }, onsubmit, children, problem, send);
}

/**
 * An `actionForm` in a dialog, which closes once it has succeeded.
 * @param {string} title
 * @param {string} verb
 * @param {(fields: Fields) => Promise<unknown>} submit
 * @param {...unknown} children
 * @returns {HTMLDialogElement}
 */
export function askFor(title, verb, submit, ...children) {
  const box = dialog(
    title,
    actionForm(verb, (fields) => submit(fields).then(() => box.close()), children),
  );
  return box;
}

/** The keys of the buttons whose work is not done. A redrawn button is still the same one. */
const busy = new Set();

/**
 * A button that does nothing more until its request is answered.
 * @param {string} text
 * @param {() => Promise<unknown>} act
 * @param {Fields} [attributes]
 */
export function actionButton(text, act, attributes) {
  const key = attributes?.["data-key"] ?? text;
  const onclick = async () => {
    if (busy.has(key)) return;
    busy.add(key);
    await attempt(act()).finally(() => busy.delete(key));
  };
  return button(text, onclick, attributes);
}

/** @type {(label: string, name: string, attributes?: object) => HTMLElement} */
export const textField = (label, name, attributes) =>
  field(label, h("input", { name, required: true, ...attributes }));

/** @type {(label: string, name: string, kind: "new" | "current") => HTMLElement} */
export const passwordField = (label, name, kind) =>
  textField(label, name, {
    type: "password",
    autocomplete: `${kind}-password`,
    minlength: kind === "new" && 8,
  });

/** @param {...unknown} words */
export const muted = (...words) => h("p", { class: "muted" }, words);

/** @param {...unknown} words */
export const warning = (...words) => h("p", { class: "warning", role: "alert" }, words);

/** @param {number | string} time Unix time, or ISO 8601 */
export const when = (time) =>
  formatDate(typeof time === "number" ? time * 1000 : time, {
    dateStyle: "medium",
    timeStyle: "short",
  });

/** @param {number} time */
export const day = (time) => formatDate(time * 1000);

/** @type {(title: string, link: string, words: string) => void} */
export function showLink(title, link, words) {
  const input = h("input", { readonly: true, value: link, "aria-label": t("Link") });
  dialog(title, h("p", {}, words), input);
  input.select();
}

/** @type {(label: string, onsearch: (text: string) => void) => HTMLElement} */
export function searchField(label, onsearch) {
  let timer = 0;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => onsearch(input.value), 200);
  };
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
  return input;
}
