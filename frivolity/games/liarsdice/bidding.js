// Bids in words, and the controls with which a player builds one or challenges the last.

/** @import { Table } from "/static/types.js" */
/** @typedef {{count: number, face: number}} Claim */

import { h } from "/static/dom.js";
import { wordsOf } from "/static/i18n.js";
import { drawButton, drawDie, offered, remember } from "/static/tabletop.js";

const { t, tn } = await wordsOf(import.meta.url);
const FACES = [t("ones"), t("twos"), t("threes"), t("fours"), t("fives"), t("sixes")];

/** Such as "3 fours". @param {Claim} claim */
export const inWords = ({ count, face }) =>
  [
    tn("{count} one", "{count} ones", count),
    tn("{count} two", "{count} twos", count),
    tn("{count} three", "{count} threes", count),
    tn("{count} four", "{count} fours", count),
    tn("{count} five", "{count} fives", count),
    tn("{count} six", "{count} sixes", count),
  ][face - 1];

/** They stay in place between turns, so that nothing moves under a finger. @param {Table} table */
export function drawBidding(table) {
  const { view, ui } = table;
  /** Lowest first. @type {Claim[]} */
  const allowed = offered(table, "bid").map(([count, face]) => ({ count, face }));
  const position = JSON.stringify([view.round, view.bids]);
  /** @type {Claim | undefined} */
  const draft = allowed.length && ui.position === position ? ui.draft : allowed[0];

  /** @param {Claim | undefined} claim */
  const choose = (claim) => claim && (() => remember(table, { draft: claim, position }));
  /** @param {number} step */
  const stepped = (step) =>
    choose(allowed.find(({ count, face }) => face === draft?.face && count === draft.count + step));
  const faces = FACES.map((label, index) => {
    const face = index + 1;
    const claim = allowed.find((it) => it.face === face && it.count >= (draft?.count ?? 0));
    const state = { "aria-label": label, "aria-pressed": String(face === draft?.face) };
    return drawButton(`face-${face}`, drawDie(face), choose(claim), state);
  });
  const bid = draft && (() => table.play("bid", draft.count, draft.face));
  const bidLabel = draft ? t("Bid {claim}", { claim: inWords(draft) }) : t("Bid");
  const challenge = offered(table, "challenge").length > 0 && (() => table.play("challenge"));

  return h("div", { class: "bidding", role: "group", "aria-label": t("Your bid") }, [
    h("div", { class: "count" }, [
      drawButton("fewer", "−", stepped(-1), { "aria-label": t("Fewer") }),
      h("span", {}, draft?.count ?? "–"),
      drawButton("more", "+", stepped(1), { "aria-label": t("More") }),
    ]),
    h("div", { class: "faces" }, faces.slice(view.wild_ones ? 1 : 0)),
    drawButton("bid", bidLabel, bid, { class: "primary" }),
    drawButton("challenge", t("Liar!"), challenge, { class: challenge && "challenge" }),
  ]);
}
