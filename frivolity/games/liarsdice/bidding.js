// The controls with which a player builds a bid, or challenges the last one.

/** @import { Claim, LiarsDice } from "./types.js" */

import { h } from "/static/dom.js";
import { drawDie, FACES, inWords, plural } from "./dice.js";

/** They stay in place between turns, so that nothing moves under a finger.
 * @param {LiarsDice} table */
export function drawBidding(table) {
  const { view, moves, ui } = table;
  /** Lowest first. @type {Claim[]} */
  const allowed = moves.expected
    .filter(([name]) => name === "bid")
    .map(([, count, face]) => ({ count, face }));
  const position = JSON.stringify([view.round, view.bids]);
  /** @type {Claim | undefined} */
  const draft = allowed.length && ui.draft?.position === position ? ui.draft : allowed[0];

  /** @param {string} label @param {Claim | undefined} claim @param {object} attributes
   * @param {unknown} content */
  const choice = (label, claim, attributes, content) =>
    h(
      "button",
      {
        "data-key": label,
        "aria-label": label,
        disabled: !claim,
        ...attributes,
        onclick() {
          ui.draft = claim && { ...claim, position };
          table.redraw();
        },
      },
      content,
    );
  /** @param {number} step */
  const stepped = (step) =>
    allowed.find(({ count, face }) => face === draft?.face && count === draft.count + step);
  const faces = FACES.filter((face) => face > 1 || !view.wild_ones).map((face) =>
    choice(
      plural(face),
      allowed.find((claim) => claim.face === face && claim.count >= (draft?.count ?? 0)),
      { "aria-pressed": String(face === draft?.face) },
      drawDie(face),
    ),
  );

  return h(
    "div",
    { class: "bidding", role: "group", "aria-label": "Your bid" },
    h(
      "div",
      { class: "count" },
      choice("Fewer", stepped(-1), {}, "−"),
      h("span", {}, draft?.count ?? "–"),
      choice("More", stepped(1), {}, "+"),
    ),
    h("div", { class: "faces" }, faces),
    h(
      "button",
      {
        class: "primary",
        "data-key": "bid",
        disabled: !draft,
        onclick: () => draft && table.play("bid", draft.count, draft.face),
      },
      draft ? `Bid ${inWords(draft)}` : "Bid",
    ),
    h(
      "button",
      {
        class: "challenge",
        "data-key": "challenge",
        disabled: !moves.expected.some(([name]) => name === "challenge"),
        onclick: () => table.play("challenge"),
      },
      "Liar!",
    ),
  );
}
