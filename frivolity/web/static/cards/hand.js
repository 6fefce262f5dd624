// The cards that the viewer can handle: playing one, picking several, dragging, and premoves.

/** @import { Call } from "../types.js" */
/** @import { CardsTable, Layout } from "../cards.js" */

import { h } from "../dom.js";
import { canDrag, drag } from "../drag.js";
import { classes } from "../duel.js";
import { t, tn } from "../i18n.js";
import { drawButton, remember } from "../tabletop.js";
import { cardName, drawCard, suitOf } from "./faces.js";

/** A press that strays this many pixels becomes a drag. Until then it is a button's own. */
const DRAG_AFTER = 8;

/** @param {unknown} one @param {unknown} other */
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Hands {
  /** @param {CardsTable} table @param {Layout} layout */
  constructor(table, layout) {
    this.table = table;
    this.layout = layout;
    const shown = [layout, ...(layout.openHands ?? [])].flatMap(({ hand }) => hand ?? []);
    const cardsOf = layout.cardsOf ?? (([, ...args]) => args.flat());
    const offers = table.moves.expected.map((move) => ({
      move,
      cards: cardsOf(move).filter((card) => shown.includes(card)),
    }));
    this.offers = offers.filter(({ cards }) => cards.length);
    const isOnPile = (/** @type {Call} */ move) =>
      layout.piles?.some((pile) => isSame(pile.move, move));
    this.others = offers.filter(({ move, cards }) => !cards.length && !isOnPile(move));

    const used = this.offers.flatMap(({ cards }) => cards);
    this.usable = new Set(used);
    this.most = Math.max(0, ...this.offers.map(({ cards }) => cards.length));
    /** A press cannot make the move if that takes several cards, or if a card has several. */
    this.isPicking = this.most > 1 || this.usable.size < used.length;
    this.picked = table.ui.picked?.filter((card) => this.usable.has(card)) ?? [];
    this.premoves = this.#premoves();
  }

  /** Once a trick is led, a player who has yet to follow knows what they may play. */
  #premoves() {
    const { hand = [], trick = [], premove } = this.layout;
    const { can_premove, moves, seat } = this.table;
    const isToFollow = trick.length > 0 && trick.every(([each]) => each !== seat);
    if (!(premove && can_premove && isToFollow) || moves.expected.length) return new Map();
    const following = hand.filter((card) => suitOf(card) === suitOf(trick[0][1]));
    return new Map((following.length ? following : hand).map((card) => [card, premove(card)]));
  }

  /** @param {string} card */
  #isPremoved(card) {
    return this.premoves.has(card) && isSame(this.premoves.get(card), this.table.premove);
  }

  /** @param {string} card */
  #use(card) {
    const { table, picked } = this;
    const offer = this.offers.find(({ cards }) => cards.includes(card));
    if (!offer) {
      table.set_premove(...(this.#isPremoved(card) ? [] : this.premoves.get(card)));
      table.redraw();
    } else if (this.isPicking) {
      // One card too many puts back the one that was picked first.
      const rest = picked.filter((each) => each !== card);
      remember(table, { picked: picked.includes(card) ? rest : [...rest, card].slice(-this.most) });
    } else {
      table.play(...offer.move);
    }
  }

  /** @param {string} label @param {string[]} hand */
  draw(label, hand) {
    const attributes = { role: "group", "aria-label": label, style: { "--held": hand.length } };
    return h(
      "div",
      { class: classes({ hand: true, long: hand.length > 14 }), ...attributes },
      hand.map((card) => this.#drawHeld(card)),
    );
  }

  /** @param {string} card */
  #drawHeld(card) {
    const { table, layout } = this;
    const isUsable = this.usable.has(card) || this.premoves.has(card);
    const isChoice = this.isPicking || this.premoves.has(card);
    const premoved = this.#isPremoved(card);
    const giver = layout.received?.[card];
    const name = cardName(card);
    const plain = giver ? t("{card}, passed to you", { card: name }) : name;
    return h(
      "button",
      {
        class: classes({ held: true, received: giver, premoved, dragged: card === table.ui.held }),
        "data-key": card,
        "data-motion": `${layout.deal}-${card}`,
        "data-motion-from": giver ?? "deck",
        "aria-label": this.premoves.has(card) ? t("{card}, as a premove", { card: name }) : plain,
        "aria-pressed": isChoice && String(premoved || this.picked.includes(card)),
        "aria-disabled": String(!isUsable),
        tabindex: this.usable.size && !isUsable ? -1 : 0,
        onclick: (/** @type {Event} */ { currentTarget }) => {
          if (!isUsable) return;
          // The card is about to leave the hand, so its neighbour takes over the focus.
          if (!isChoice) focus(currentTarget, "ArrowRight") || focus(currentTarget, "ArrowLeft");
          this.#use(card);
        },
        onkeydown: (/** @type {KeyboardEvent} */ event) =>
          focus(event.currentTarget, event.key) && event.preventDefault(),
        ...(isUsable && !this.isPicking && this.#dragging(card)),
      },
      drawCard(card),
    );
  }

  /** The listeners by which a card is dragged onto the cloth. @param {string} card */
  #dragging(card) {
    /** @type {PointerEvent | undefined} */
    let down;
    const follow = (/** @type {PointerEvent} */ { type, buttons, clientX, clientY, target }) => {
      if (!down || !buttons) return;
      const distance = Math.hypot(clientX - down.clientX, clientY - down.clientY);
      if (distance < DRAG_AFTER && type === "pointermove") return;
      drag(down, /** @type {Element} */ (target), (key, hasMoved) => {
        remember(this.table, { held: undefined });
        // The turn may have come, or gone, while the card was held.
        const now = this.table.ui.hands ?? this;
        const isDropped = hasMoved ? key === "cloth" || key?.startsWith("pile-") : key === card;
        if (isDropped && (now.usable.has(card) || now.premoves.has(card))) now.#use(card);
      });
      down = undefined;
      remember(this.table, { held: card });
    };
    const onpointerdown = (/** @type {PointerEvent} */ event) => {
      down = canDrag(event) ? event : undefined;
    };
    return { onpointerdown, onpointermove: follow, onpointerleave: follow };
  }

  /** A button for each move that takes no card, and for each that takes those picked. */
  drawButtons() {
    const { table, picked } = this;
    const label = this.layout.label ?? ((move) => move.join(" "));
    /** @param {Call} move @param {string} key @param {string | false} look */
    const button = (move, key, look) => {
      const make = () => {
        table.ui.picked = [];
        table.play(...move);
      };
      return drawButton(key, label(move), make, { class: look });
    };
    const ready = this.offers.filter(
      ({ cards }) => cards.length === picked.length && cards.every((it) => picked.includes(it)),
    );
    const missing = Math.max(this.most - picked.length, 1);
    const prompt = picked.length
      ? tn("Pick {count} more card", "Pick {count} more cards", missing)
      : tn("Pick {count} card", "Pick {count} cards", missing);
    return h(
      "div",
      { class: "buttons" },
      ready.map(({ move }, index) => button(move, `use-${index}`, "primary use")),
      this.isPicking && !ready.length && drawButton("use-0", prompt, false, { class: "use" }),
      this.others.map(({ move }) => button(move, move.join("-"), false)),
    );
  }
}

/** Move the focus along a hand. @param {EventTarget | null} target @param {string} key */
function focus(target, key) {
  const card = /** @type {HTMLElement} */ (target);
  const next = {
    ArrowLeft: card.previousElementSibling,
    ArrowRight: card.nextElementSibling,
    Home: card.parentElement?.firstElementChild,
    End: card.parentElement?.lastElementChild,
  }[key];
  if (next instanceof HTMLElement) next.focus();
  return Boolean(next);
}
