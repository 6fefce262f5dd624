// Resigning, after a confirmation.

import { h } from "../dom.js";
import { button, dialog } from "../parts.js";
import { ask } from "../session.js";

/** @param {import("./model.js").Table} table */
export function askToResign(table) {
  const { id } = table.game;
  const resign = () => {
    box.close();
    if (table.isAfoot && table.game.id === id) table.attempt(ask("resign", { table: table.id }));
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
