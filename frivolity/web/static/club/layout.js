// The arrangements that the style sheets provide.

import { h } from "../dom.js";

/** @type {(name: string) => (...children: unknown[]) => HTMLElement} */
const boxOf =
  (name) =>
  (...children) =>
    h("div", { class: name }, children);

export const [rowOf, stackOf, columnsOf] = ["row", "stack", "columns"].map(boxOf);

/** @type {(title: unknown, ...actions: unknown[]) => HTMLElement} */
export const headingOf = (title, ...actions) => boxOf("heading")(h("div", {}, title), actions);

/** One of a list's `rows`. @type {(main: unknown, ...beside: unknown[]) => HTMLElement} */
export const entry = (main, ...beside) => h("li", {}, h("div", {}, main), beside);
