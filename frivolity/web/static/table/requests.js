// What the visitor is asked to agree to: sharing a seat, a suspension, a takeback or resigning.

import { rowOf } from "../club/layout.js";
import { h } from "../dom.js";
import { button, dialog } from "../parts.js";
import { label, list } from "../sentences.js";
import { ask } from "../session.js";
import { attempt } from "../toast.js";

/** @import { Table } from "./model.js" */

/** @param {Table} table */
export const requests = (table) => [suspension(table), takeback(table), sharing(table)];

/** @param {Table} table */
function takeback(table) {
  const seats = table.asking.takeBack;
  if (!(seats.length && table.isInPlay)) return null;
  const decline = () => table.tell("frivolity.decline_takeback");
  if (seats.includes(table.me.seat)) {
    return request("The move is taken back if everyone agrees.", [
      button("Withdraw", decline, { "data-key": "withdraw takeback" }),
    ]);
  }
  return request(
    `${table.nameOf(seats[0])} would like to take back their last move.`,
    table.isPlaying && [
      button("Allow it", () => table.tell("frivolity.take_back")),
      button("Let it stand", decline),
    ],
  );
}

/** @param {Table} table */
function suspension(table) {
  const seats = table.asking.suspend;
  if (!(seats.length && table.isInPlay)) return null;
  const decline = () => table.tell("frivolity.decline_suspension");
  if (seats.includes(table.me.seat)) {
    return request("The game goes on until everyone agrees to suspend it.", [
      button("Withdraw", decline),
    ]);
  }
  const who = list(seats.map((/** @type {string} */ seat) => table.nameOf(seat)));
  return request(
    `${who} would like to suspend the game.`,
    table.isPlaying && [
      button("Agree", () => table.tell("volity.suspend_game")),
      button("Play on", decline),
    ],
  );
}

/** @param {Table} table */
function sharing(table) {
  const { me } = table;
  return Object.entries(table.asking.share).map(([jid, seat]) => {
    if (jid === me.jid) {
      return request(`You have asked to share ${label(seat)}.`, [
        button("Withdraw", () => table.tell("frivolity.take_seat", "")),
      ]);
    }
    const isBots = table.occupants(seat).every((each) => each.kind === "bot");
    if (!(me.seat === seat || (me.seat && isBots))) return null;
    const name = table.people.find((each) => each.jid === jid)?.name;
    /** @type {(text: string, agreed: boolean) => HTMLElement} */
    const answer = (text, agreed) =>
      button(text, () => table.tell("frivolity.answer_share", jid, agreed), {
        "data-key": `${text} ${jid}`,
      });
    const which = me.seat === seat ? "your seat" : label(seat);
    return request(`${name} asks to share ${which}, and would see and move for it.`, [
      answer("Allow", true),
      answer("Refuse", false),
    ]);
  });
}

/** @type {(words: string, actions: HTMLElement[] | false) => HTMLElement} */
const request = (words, actions) =>
  h("div", { class: "banner request" }, h("p", {}, words), rowOf(actions));

/** @param {Table} table */
export function askToResign(table) {
  const { id } = table.game;
  const resign = () => {
    box.close();
    if (table.isAfoot && table.game.id === id) attempt(ask("resign", { table: table.id }));
  };
  const actions = rowOf(
    button("Yes, resign", resign, { class: "primary" }),
    button("Keep playing", () => box.close(), { autofocus: true }),
  );
  const box = dialog(
    "Resign?",
    h("p", {}, "You give up this game, and cannot take that back."),
    actions,
  );
}
