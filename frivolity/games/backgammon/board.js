// The points, the bar and the trays. Places are numbered as the near seat numbers them.

import { h } from "/static/dom.js";
import { canDrag, drag } from "/static/drag.js";
import { classes } from "/static/duel.js";
import { BAR, OFF } from "./steps.js";

/** @import { Turn } from "./turn.js" */

const TALLEST = 5;
/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export class Board {
  /** @param {Turn} turn */
  constructor(turn) {
    this.turn = turn;
    const latest = turn.table.view.story.findLast((each) => each.steps?.length || each.reason);
    /** The steps that are marked: this turn's, once it has any, and else the last turn's. */
    this.lastPlay = turn.unsent.length ? { seat: turn.near, steps: turn.draft.steps } : latest;
  }

  /** `middle` lies across the felt, between the two rows of points. @param {unknown[]} middle */
  draw(...middle) {
    const { turn } = this;
    return h(
      "div",
      {
        class: "felt",
        role: "group",
        "aria-label": "Board",
        onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && turn.pick(OFF),
      },
      h("div", { class: "bar" }),
      this.drawBar(turn.far),
      this.drawBar(turn.near),
      times(24, (index) => this.drawPoint(24 - index)),
      middle,
    );
  }

  /** @param {number} point */
  drawPoint(point) {
    const { near, far, position } = this.turn;
    const [seat, place] = position[far][BAR - point] ? [far, BAR - point] : [near, point];
    const count = position[seat][place];
    const column = point > 12 ? point - 12 : 13 - point;
    return this.drawPlace(
      point,
      `Point ${point}, ${count ? `${count} ${seat}` : "empty"}`,
      {
        class: `point ${point > 12 ? "upper" : "lower"} ${point % 2 ? "odd" : "even"}`,
        style: { "--column": column > 6 ? column + 1 : column },
      },
      h("span", { class: "number", "data-number": point }),
      this.drawStack(seat, place, TALLEST),
      this.turn.isTarget(point)
        ? h("span", { class: "checker landing" })
        : this.wasLeft(point) && h("span", { class: "checker ghost" }),
    );
  }

  /** @param {string} seat */
  drawBar(seat) {
    const label = `Bar, ${this.turn.position[seat][BAR]} ${seat}`;
    const stack = this.drawStack(seat, BAR, 3);
    return seat === this.turn.near
      ? this.drawPlace(BAR, label, { class: "barred upper" }, stack)
      : h("div", { class: "barred lower", role: "img", "aria-label": label }, stack);
  }

  /** @param {string} seat */
  drawTray(seat) {
    const count = this.turn.position[seat][OFF];
    const label = `Tray, ${count} off, ${seat}`;
    const contents = [
      times(count, (index) => h("span", { class: `edge ${seat}`, ...motion(seat, OFF, index) })),
      h("span", { class: "count" }, `${count} off`),
    ];
    return seat === this.turn.near
      ? this.drawPlace(OFF, label, { class: "tray" }, contents)
      : h("div", { class: "tray", role: "img", "aria-label": label }, contents);
  }

  /** Checkers beyond `room` lie on the last, and the top one shows how many there are.
   * @param {string} seat @param {number} place @param {number} room */
  drawStack(seat, place, room) {
    const { position, near, table } = this.turn;
    const count = position[seat][place];
    const steps = (this.lastPlay?.seat === seat && this.lastPlay.steps) || [];
    const arrivals = steps.filter(({ end }) => end === place).length;
    const checkers = times(count, (index) => {
      const isTop = index === count - 1;
      const marks = classes({
        arrived: index >= count - arrivals,
        piled: index >= room,
        dragged: isTop && seat === near && place === table.ui.dragged,
      });
      const attributes = { class: `checker ${seat} ${marks}`, ...motion(seat, place, index) };
      return h("span", attributes, isTop && count > room && count);
    });
    return h("span", { class: classes({ stack: true, mine: seat === near }) }, checkers);
  }

  /** @param {number} point */
  wasLeft(point) {
    const place = this.lastPlay?.seat === this.turn.near ? point : BAR - point;
    const steps = this.lastPlay?.steps ?? [];
    return steps.some(({ start }) => start === place) && !steps.some(({ end }) => end === place);
  }

  /**
   * Every place is a button, so that it keeps the focus; only those of use are tab stops.
   * A press on a lit place moves there, whatever stands on it.
   * @param {number} place @param {string} label @param {{class: string, style?: object}} attributes
   * @param {unknown[]} children
   */
  drawPlace(place, label, attributes, ...children) {
    const { turn } = this;
    const { from } = turn;
    const [target, movable] = [turn.isTarget(place), turn.starts.has(place)];
    const use = target ? ", move here" : movable ? ", can move" : "";
    return h(
      "button",
      {
        ...attributes,
        class: `place ${attributes.class} ${classes({ target, movable })}`,
        "data-key": `place-${place}`,
        "aria-label": label + use,
        "aria-pressed": place === from && "true",
        "aria-disabled": !use && "true",
        tabindex: use ? 0 : -1,
        onclick() {
          if (target && from) turn.step(from, place);
          else turn.pick(place === from ? undefined : place);
        },
        onpointerdown: movable && this.pickUp.bind(this, place),
      },
      children,
    );
  }

  /** @param {number} place @param {PointerEvent} event */
  pickUp(place, event) {
    const { turn } = this;
    const { ui } = turn.table;
    const checker = ownStack(event)?.lastElementChild;
    if (!checker || !canDrag(event)) return;
    drag(event, checker, (key, hasMoved) => {
      const end = Number(key?.replace("place-", ""));
      ui.dragged = undefined;
      if (hasMoved && turn.isTarget(end, place)) turn.step(place, end);
      else if (!hasMoved && key && turn.from && turn.isTarget(place)) turn.step(turn.from, place);
      else turn.pick(end === place && turn.from !== place ? place : undefined);
    });
    ui.dragged = place;
    turn.pick(place);
  }
}

/** @param {Event} event */
const ownStack = ({ target }) => /** @type {Element} */ (target).closest(".stack.mine");

/** @param {string} seat @param {number} place @param {number} index */
const motion = (seat, place, index) => ({
  "data-motion": `${seat}-${place}-${index}`,
  "data-motion-kind": seat,
});
