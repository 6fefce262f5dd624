// The viewer's cards: playing one, or picking those to pass.

import { h } from "/static/dom.js";
import { drawCard, nameOf } from "./cards.js";

/** How many seats on, round the table, sits the one who passes to the viewer. */
const GIVER = { left: 3, right: 1, across: 2 };

export function drawHand(table) {
  const { view } = table;
  if (!table.seat || table.over) return null;
  if (!view.hand) return h("p", { class: "muted" }, "Your cards are hidden until play resumes.");

  const offered = (call) =>
    table.moves.expected.filter(([name]) => name === call).map(([, what]) => what);
  const [plays, passes] = [offered("play_card"), offered("pass_cards")];
  const usable = new Set([...plays, ...passes.flat()]);
  const picked = table.ui.picked?.filter((card) => usable.has(card)) ?? [];
  const isNew = (card) => view.received.includes(card) && view.last_trick?.deal !== view.deal;
  const giver = table.seats[(table.seats.indexOf(table.seat) + GIVER[view.direction]) % 4];

  /** One card too many puts back the one that was picked first. */
  function pick(card) {
    const others = picked.filter((each) => each !== card);
    table.ui.picked = picked.includes(card) ? others : [...others, card].slice(-view.pass_count);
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
        "data-motion": `${view.deal}-${card}`,
        "data-motion-from": isNew(card) ? giver : "deck",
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
    h("div", { class: "hand", role: "group", "aria-label": "Your hand" }, view.hand.map(drawHeld)),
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
          ? `Pass ${view.pass_count} cards ${view.direction}`
          : `Pick ${view.pass_count - picked.length}${picked.length ? " more" : ""} to pass`,
      ),
  ];
}

function steer({ key, currentTarget: card }) {
  ({ ArrowLeft: card.previousElementSibling, ArrowRight: card.nextElementSibling })[key]?.focus();
}
