// Resigning, after a confirmation.

import { h } from "../dom.js";
import { button, dialog } from "../parts.js";

/** @param {import("./model.js").Table} table */
export function askToResign(table) {
  const { id } = table.game.facts;
  const resign = () => {
    box.close();
    if (table.isAfoot && table.game.facts.id === id) table.tell("frivolity.resign");
  };
  const box = dialog(
    "Resign?",
    h("p", {}, "You give up this game, and cannot take that back."),
    h(
      "div",
      { class: "row" },
      button("Yes, resign", resign, { class: "primary" }),
      button("Keep playing", () => box.close(), { autofocus: true }),
    ),
  );
}
