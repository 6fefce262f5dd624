// What the visitor is asked to agree to: sharing a seat, a suspension, a takeback or resigning.

import { rowOf } from "../club/layout.js";
import { h } from "../dom.js";
import { formatList, t, tn } from "../i18n.js";
import { button, dialog } from "../parts.js";
import { label } from "../sentences.js";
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
    return request(t("The move is taken back if everyone agrees."), [
      button(t("Withdraw"), decline, { "data-key": "withdraw takeback" }),
    ]);
  }
  return request(
    t("{name} would like to take back their last move.", { name: table.nameOf(seats[0]) }),
    table.isPlaying && [
      button(t("Allow it"), () => table.tell("frivolity.take_back")),
      button(t("Let it stand"), decline),
    ],
  );
}

/** @param {Table} table */
function suspension(table) {
  const seats = table.asking.suspend;
  if (!(seats.length && table.isInPlay)) return null;
  const decline = () => table.tell("frivolity.decline_suspension");
  if (seats.includes(table.me.seat)) {
    return request(t("The game goes on until everyone agrees to suspend it."), [
      button(t("Withdraw"), decline),
    ]);
  }
  const who = formatList(seats.map((/** @type {string} */ seat) => table.nameOf(seat)));
  return request(
    tn(
      "{names} would like to suspend the game.",
      "{names} would like to suspend the game.",
      seats.length,
      { names: who },
    ),
    table.isPlaying && [
      button(t("Agree"), () => table.tell("volity.suspend_game")),
      button(t("Play on"), decline),
    ],
  );
}

/** @param {Table} table */
function sharing(table) {
  const { me } = table;
  return Object.entries(table.asking.share).map(([jid, seat]) => {
    if (jid === me.jid) {
      return request(t("You have asked to share {seat}.", { seat: label(seat, table.rules) }), [
        button(t("Withdraw"), () => table.tell("frivolity.take_seat", "")),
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
    const words =
      me.seat === seat
        ? t("{name} asks to share your seat, and would see and move for it.", { name })
        : t("{name} asks to share {seat}, and would see and move for it.", {
            name,
            seat: label(seat, table.rules),
          });
    return request(words, [answer(t("Allow"), true), answer(t("Refuse"), false)]);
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
    button(t("Yes, resign"), resign, { class: "primary" }),
    button(t("Keep playing"), () => box.close(), { autofocus: true }),
  );
  const box = dialog(
    t("Resign?"),
    h("p", {}, t("You give up this game, and cannot take that back.")),
    actions,
  );
}
