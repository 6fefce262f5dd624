// The points, the bar and the trays. Places are numbered as the near seat numbers them.

import { h } from "/static/dom.js";
import { canDrag, drag } from "/static/drag.js";
import { classes } from "/static/duel.js";
import { drawButton, drawPicture } from "/static/tabletop.js";
import { BAR, OFF } from "./steps.js";
import { COLOURS, t } from "./words.js";

/** @import { Turn } from "./turn.js" */
/** @import { Entry } from "./words.js" */

const TALLEST = 5;
/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export class Board {
  /** @param {Turn} turn */
  constructor(turn) {
    this.turn = turn;
    const latest = turn.story.findLast((each) => each.steps?.length || each.reason);
    /** What is marked: this turn's steps, or else the last turn's. @type {Partial<Entry> | undefined} */
    this.lastPlay = turn.unsent.length ? { seat: turn.near, steps: turn.draft.steps } : latest;
  }

  /** `middle` lies across the felt, between the two rows of points. @param {unknown} middle */
  draw(middle) {
    const { turn } = this;
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && turn.pick(OFF);
    return h("div", { class: "felt", role: "group", "aria-label": t("Board"), onkeydown }, [
      h("div", { class: "bar" }),
      this.drawBar(turn.far),
      this.drawBar(turn.near),
      times(24, (index) => this.drawPoint(24 - index)),
      middle,
    ]);
  }

  /** @param {number} point */
  drawPoint(point) {
    const { near, far, position } = this.turn;
    const [seat, place] = position[far][BAR - point] ? [far, BAR - point] : [near, point];
    const count = position[seat][place];
    const column = point > 12 ? point - 12 : 13 - point;
    const held = t("Point {point}, {count} {colour}", { point, count, colour: COLOURS[seat] });
    const look = `point ${point > 12 ? "upper" : "lower"} ${point % 2 ? "odd" : "even"}`;
    const mark = this.turn.isTarget(point) ? "landing" : this.wasLeft(point) && "ghost";
    const button = this.drawPlace(
      point,
      look,
      count ? held : t("Point {point}, empty", { point }),
      [
        h("span", { class: "number", "data-number": point }),
        this.drawStack(seat, place, TALLEST),
        mark && h("span", { class: `checker ${mark}` }),
      ],
    );
    button.style.gridColumn = `${column > 6 ? column + 1 : column}`;
    return button;
  }

  /** @param {string} seat */
  drawBar(seat) {
    const count = this.turn.position[seat][BAR];
    const label = t("Bar, {count} {colour}", { count, colour: COLOURS[seat] });
    const stack = this.drawStack(seat, BAR, 3);
    if (seat === this.turn.near) return this.drawPlace(BAR, "barred upper", label, stack);
    return drawPicture("barred lower", label, stack);
  }

  /** @param {string} seat */
  drawTray(seat) {
    const count = this.turn.position[seat][OFF];
    const label = t("Tray, {count} off, {colour}", { count, colour: COLOURS[seat] });
    const contents = [
      times(count, (index) => h("span", { class: `edge ${seat}`, ...motion(seat, OFF, index) })),
      h("span", { class: "count" }, t("{count} off", { count })),
    ];
    if (seat === this.turn.near) return this.drawPlace(OFF, "tray", label, contents);
    return drawPicture("tray", label, contents);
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

  /** Every place is a button, so that it keeps the focus; only those of use are tab stops.
   * A press on a lit place moves there, whatever stands on it.
   * @param {number} place @param {string} look @param {string} label @param {unknown} content */
  drawPlace(place, look, label, content) {
    const { turn } = this;
    const { from } = turn;
    const [target, movable] = [turn.isTarget(place), turn.starts.has(place)];
    const use = target ? t("move here") : movable && t("can move");
    const press = () =>
      target && from ? turn.step(from, place) : turn.pick(place === from ? undefined : place);
    return drawButton(`place-${place}`, content, press, {
      class: `place ${look} ${classes({ target, movable })}`,
      "aria-label": use ? `${label}, ${use}` : label,
      "aria-pressed": place === from && "true",
      "aria-disabled": !use && "true",
      tabindex: use ? 0 : -1,
      onpointerdown: movable && this.pickUp.bind(this, place),
    });
  }

  /** @param {number} place @param {PointerEvent} event */
  pickUp(place, event) {
    const { turn } = this;
    const { ui } = turn.table;
    const checker = /** @type {Element} */ (event.target).closest(".stack.mine")?.lastElementChild;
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

/** @param {string} seat @param {number} place @param {number} index */
const motion = (seat, place, index) => ({
  "data-motion": `${seat}-${place}-${index}`,
  "data-motion-kind": seat,
});
