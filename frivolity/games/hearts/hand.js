// The viewer's cards: playing one, or picking those to pass.

import { h } from "/static/dom.js";
import { drawCard, nameOf } from "./cards.js";

export function drawHand(table, deal) {
  if (!table.seat || table.over) return null;
  if (!deal.hand) return h("p", { class: "muted" }, "Your cards are hidden until play resumes.");

  const offered = (call) =>
    table.moves.expected.filter(([name]) => name === call).map(([, what]) => what);
  const [plays, passes] = [offered("play_card"), offered("pass_cards")];
  const usable = new Set([...plays, ...passes.flat()]);
  const picked = table.ui.picked?.filter((card) => usable.has(card)) ?? [];
  const isNew = (card) => deal.received.includes(card) && !Object.keys(deal.taken).length;

  /** One card too many puts back the one that was picked first. */
  function pick(card) {
    const others = picked.filter((each) => each !== card);
    table.ui.picked = picked.includes(card) ? others : [...others, card].slice(-deal.count);
    table.redraw();
  }

  /** The card is about to leave the hand, so its neighbour takes over the focus. */
  function play(card, button) {
    (button.nextElementSibling ?? button.previousElementSibling)?.focus();
    table.play("play_card", card);
  }

  const drawHeld = (card) =>
    h(
      "button",
      {
        class: isNew(card) ? "held received" : "held",
        "data-key": card,
        "aria-label": nameOf(card) + (isNew(card) ? ", passed to you" : ""),
        "aria-pressed": passes.length > 0 && String(picked.includes(card)),
        "aria-disabled": String(!usable.has(card)),
        tabindex: usable.size && !usable.has(card) ? -1 : 0,
        onclick: (event) =>
          usable.has(card) && (passes.length ? pick : play)(card, event.currentTarget),
        onkeydown: steer,
      },
      drawCard(card),
    );

  const pass = passes.find((cards) => cards.every((card) => picked.includes(card)));
  return [
    h("div", { class: "hand", role: "group", "aria-label": "Your hand" }, deal.hand.map(drawHeld)),
    passes.length > 0 &&
      h(
        "button",
        {
          class: "primary pass",
          "data-key": "pass",
          disabled: !pass,
          onclick() {
            table.ui.picked = [];
            table.play("pass_cards", pass);
          },
        },
        pass
          ? `Pass ${deal.count} cards ${deal.direction}`
          : `Pick ${deal.count - picked.length}${picked.length ? " more" : ""} to pass`,
      ),
  ];
}

function steer({ key, currentTarget: card }) {
  ({ ArrowLeft: card.previousElementSibling, ArrowRight: card.nextElementSibling })[key]?.focus();
}
