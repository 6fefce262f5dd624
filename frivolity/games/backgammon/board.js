// The points, the bar and the trays. Places are numbered as the near seat numbers them.

import { h } from "/static/dom.js";
import { drawDice } from "./dice.js";
import { BAR, OFF, OPPONENT } from "./match.js";

const TALLEST = 5;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export class Board {
  constructor(table, match) {
    this.table = table;
    this.match = match;
    this.near = table.seat ?? "white";
    this.far = OPPONENT[this.near];
    this.steps = table.moves.expected.filter(([name]) => name === "move_checker");
    this.starts = new Set(this.steps.map(([, start]) => start));
    // When only one checker can move, it is picked up already.
    const [only] = this.starts.size === 1 ? this.starts : [];
    this.from = this.starts.has(table.ui.from) ? table.ui.from : only;
    this.lastPlay = match.rolls.findLast((roll) => roll.steps.length);
  }

  /** `buttons` lie in the middle of the felt. */
  draw(buttons) {
    const { rolls, decision, offer } = this.match;
    const roll = rolls.at(-1);
    const showsRoll = roll && (decision === "move" || this.table.over);
    return h(
      "div",
      { class: "felt", role: "group", "aria-label": "Board" },
      h("div", { class: "bar" }),
      this.drawBar(this.far),
      this.drawBar(this.near),
      times(24, (index) => this.drawPoint(24 - index)),
      showsRoll && h("div", { class: "throw" }, drawDice(roll.seat, roll.roll, roll.left)),
      h("div", { class: "decision" }, offer && drawCube(offer, "offered"), buttons),
      this.table.options.doubling && !this.match.crawford && !offer && this.drawOwnedCube(),
    );
  }

  drawPoint(point) {
    const { near, far } = this;
    const [seat, place] = this.match.position[far][BAR - point]
      ? [far, BAR - point]
      : [near, point];
    const count = this.match.position[seat][place];
    const column = point > 12 ? point - 12 : 13 - point;
    return this.drawPlace(
      point,
      `Point ${point}, ${count ? `${count} ${seat}` : "empty"}`,
      {
        class: `point ${point > 12 ? "upper" : "lower"} ${point % 2 ? "odd" : "even"}`,
        style: { "--column": column > 6 ? column + 1 : column },
      },
      h("span", { class: "number" }, point),
      this.drawStack(seat, place, TALLEST),
      this.wasLeft(point) && count < TALLEST && h("span", { class: "checker ghost" }),
    );
  }

  drawBar(seat) {
    const label = `Bar, ${this.match.position[seat][BAR]} ${seat}`;
    const stack = this.drawStack(seat, BAR, 3);
    return seat === this.near
      ? this.drawPlace(BAR, label, { class: "barred upper" }, stack)
      : h("div", { class: "barred lower", role: "img", "aria-label": label }, stack);
  }

  drawTray(seat) {
    const count = this.match.position[seat][OFF];
    const label = `Borne off, ${count} ${seat}`;
    const contents = [
      times(count, () => h("span", { class: `edge ${seat}` })),
      h("span", { class: "count" }, `${count} off`),
    ];
    return seat === this.near
      ? this.drawPlace(OFF, label, { class: "tray" }, contents)
      : h("div", { class: "tray", role: "img", "aria-label": label }, contents);
  }

  /** A stack taller than `room` shows its size on its top checker. */
  drawStack(seat, place, room) {
    const count = this.match.position[seat][place];
    const shown = Math.min(count, room);
    const steps = this.lastPlay?.seat === seat ? this.lastPlay.steps : [];
    const arrivals = steps.filter(({ end }) => end === place).length;
    return times(shown, (index) =>
      h(
        "span",
        { class: `checker ${seat}${index >= shown - arrivals ? " arrived" : ""}` },
        index === shown - 1 && count > room && count,
      ),
    );
  }

  wasLeft(point) {
    const place = this.lastPlay?.seat === this.near ? point : BAR - point;
    const steps = this.lastPlay?.steps ?? [];
    return steps.some(({ start }) => start === place) && !steps.some(({ end }) => end === place);
  }

  /** Every place is a button, so that it keeps the focus; only those of use are tab stops. */
  drawPlace(place, label, attributes, ...children) {
    const { table, from } = this;
    const target = this.steps.some(([, start, end]) => start === from && end === place);
    const use = target ? "target" : this.starts.has(place) && "movable";
    const onclick = () => {
      table.ui.from = target || place === from ? null : place;
      if (target) table.play("move_checker", from, place);
      table.redraw();
    };
    return h(
      "button",
      {
        ...attributes,
        class: `place ${attributes.class} ${use || ""}`,
        "data-key": `place-${place}`,
        "aria-label": label + ({ target: ", move here", movable: ", can move" }[use] ?? ""),
        "aria-pressed": place === from && "true",
        "aria-disabled": !use && "true",
        tabindex: use ? 0 : -1,
        onclick,
      },
      children,
    );
  }

  drawOwnedCube() {
    const { value, owner } = this.match.cube;
    if (!owner) return drawCube(value, "in the middle", "centred");
    return drawCube(value, `owned by ${owner}`, owner === this.near ? "near" : "far");
  }
}

function drawCube(value, whose, where = "") {
  const label = `Cube at ${value}, ${whose}`;
  return h("span", { class: `cube ${where}`, role: "img", "aria-label": label }, value);
}
