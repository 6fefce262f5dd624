// The elements of a grid board, for pointers, the keyboard and screen readers.

import { h, svg } from "../dom.js";
import { classes } from "../duel.js";
import { t } from "../i18n.js";
import { Geometry } from "./geometry.js";
import { keyOf, MoveInput } from "./input.js";

/** @import { Table } from "../types.js" */
/** @import { GridBoard, Piece, Step } from "./types.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** The outline of one that is 1 wide, from its centre. */
const HEXAGON = "m0 -.577l.5 .289v.577l-.5 .289l-.5 -.289v-.577z";

/** @param {string} colour @returns {Piece} */
export function stone(colour) {
  const labels = { black: t("black stone"), white: t("white stone") };
  return {
    label: labels[/** @type {"black"} */ (colour)] ?? colour,
    picture: h("span", { class: `stone ${colour}` }),
  };
}

export class Drawing {
  /** @param {Table} table @param {GridBoard} board */
  constructor(table, board) {
    this.board = board;
    this.geometry = new Geometry(board);
    this.input = new MoveInput(table, board);
    this.piece = board.piece ?? stone;
    const [first] = [...this.input.next].filter((step) => typeof step === "number");
    this.cursor = this.input.memory.cursor ?? first ?? this.geometry.order[0];
  }

  draw() {
    const { board, geometry, input } = this;
    const { width, height, rows } = geometry;
    const { look = "plain", coordinates = true, hints, reserves } = board;
    const kinds = { hex: board.hex, numbered: coordinates, premoving: input.isPremoving, hints };
    const field = h(
      "div",
      { class: "field" },
      this.#drawBackdrop(),
      h(
        "div",
        {
          class: "cells",
          role: "group",
          "aria-label": t("Board. The arrow keys go from place to place."),
        },
        geometry.order.map((cell) => this.#drawCell(cell)),
      ),
      coordinates && this.#drawCoordinates(),
      this.#drawChoices(),
      this.#drawConfirmation(),
    );
    return h(
      "div",
      {
        class: `grid-board ${look} ${classes(kinds)}`,
        style: { "--width": width, "--height": height, "--halves": 2 * width, "--rows": rows },
        onkeydown: (/** @type {KeyboardEvent} */ event) => this.#steer(event),
        onpointerdown: (/** @type {PointerEvent} */ event) => {
          input.memory.isFinger = event.pointerType === "touch";
        },
      },
      reserves && this.#drawReserve(reserves[0]),
      field,
      reserves && this.#drawReserve(reserves[1]),
    );
  }

  #drawBackdrop() {
    const { width, height, rowHeight, shown } = this.geometry;
    const { look = "plain", hex } = this.board;
    // Lines run through the cells' centres, or else along their top and left sides.
    const [x, y] = look === "lines" ? [0.5, rowHeight / 2] : [0, 0];
    const lines = shown.flatMap(([column, row]) => [
      row ? "" : `M${column + x} ${y}V${height - y}`,
      column ? "" : `M${x} ${row * rowHeight + y}H${width - x}`,
    ]);
    if (look === "plain") lines.push(`M${width} 0V${height}H0`);
    const hexagon = (/** @type {number} */ cell) => `M${this.geometry.centre(cell)}${HEXAGON}`;
    return svg(
      "svg",
      { class: "backdrop", viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
      !hex && look !== "checks" && svg("path", { class: "line", d: lines.join("") }),
      this.board.backdrop?.((cell) => this.geometry.centre(cell)),
      hex && svg("path", { class: "line hexagons", d: this.geometry.order.map(hexagon).join("") }),
    );
  }

  #drawCoordinates() {
    return h(
      "div",
      { class: "coordinates", "aria-hidden": "true" },
      this.geometry.coordinates.map(({ kind, text, x, y }) =>
        h("span", { class: kind, style: { "--x": x, "--y": y } }, text),
      ),
    );
  }

  /** @param {number} cell */
  #drawCell(cell) {
    const { board, geometry, input } = this;
    const content = input.cells[cell];
    const piece = content ? this.piece(content) : undefined;
    const isOpen = input.isOpen(cell);
    const marks = {
      ...this.#marksOf(cell),
      open: isOpen && (!board.hints || t("move here")),
      last: input.last.includes(cell) && t("last move"),
      ...(input.memory.sent ? {} : board.marks?.(cell)),
    };
    const notes = Object.values(marks).filter((note) => note && note !== true);
    const usual = [geometry.name(cell), piece?.label ?? t("empty"), ...notes].join(", ");
    const [column, row] = geometry.places[cell];
    const [left, top] = geometry.shown[cell];
    const shade = (column + geometry.rows - row) % 2 ? "dark" : "light";
    // A piece that is put down comes from nowhere, so it must not glide.
    const motion = {
      "data-motion": `${content}-${cell}`,
      "data-motion-kind": !board.ghost && content,
    };
    return h(
      "button",
      {
        ...this.#control(cell),
        class: `cell ${shade} ${classes({ ...marks, aimed: cell === input.memory.aim })}`,
        style: { "grid-area": `${top + 1} / ${2 * left + 1} / auto / span 2` },
        tabindex: cell === this.cursor ? 0 : -1,
        "aria-label": board.label?.(cell) ?? usual,
      },
      piece && this.#drawMan(cell, piece, motion),
      isOpen &&
        !piece &&
        board.ghost &&
        h("span", { class: "ghost" }, this.piece(board.ghost).picture),
    );
  }

  /** Each class that tells of the move being chosen, with its words. @param {Step} step */
  #marksOf(step) {
    const { input } = this;
    return {
      movable: input.canPickUp(step) && (input.isPremoving ? t("can premove") : t("can move")),
      target: input.isTarget(step) && (input.isPremoving ? t("premove here") : t("move here")),
      premove: input.premove.includes(step) && t("premove"),
    };
  }

  /** The attributes of a button that takes a step. @param {Step} step */
  #control(step) {
    const { input } = this;
    const cancels = input.path.length > 0 || input.premove.length > 0;
    return {
      "data-key": keyOf(step),
      "aria-pressed": input.path.includes(step) && "true",
      "aria-disabled": String(!(input.next.has(step) || cancels)),
      onclick: (/** @type {MouseEvent} */ event) => {
        const box = boxOf(event);
        input.press(step, event);
        const [choice] = input.memory.latest?.choices ?? [];
        if (choice) focus(box, `choose-${choice}`);
      },
      onpointerdown: input.canPickUp(step) && input.pickUp.bind(input, step),
    };
  }

  /** @param {Step} step @param {Piece} piece @param {object} [attributes] */
  #drawMan(step, { picture }, attributes) {
    const dragged = step === this.input.memory.dragged;
    return h("span", { class: classes({ man: true, dragged }), ...attributes }, picture);
  }

  /** @param {Record<string, number>} counts */
  #drawReserve(counts) {
    const buttons = Object.entries(counts).map(([content, count]) => {
      const piece = this.piece(content);
      const label = t("{piece}: {count} in hand", { piece: piece.label, count });
      return h(
        "button",
        {
          ...this.#control(content),
          class: `cell ${classes(this.#marksOf(content))}`,
          "aria-label": label,
        },
        this.#drawMan(content, piece),
        count > 1 && h("span", { class: "count" }, count),
      );
    });
    return h("div", { class: "reserve" }, buttons);
  }

  #drawChoices() {
    const { input } = this;
    /** @param {string} key @param {Step[]} path */
    const choosing = (key, path) => ({
      "data-key": key,
      onclick: (/** @type {Event} */ event) => {
        focus(boxOf(event), keyOf(this.cursor));
        input.follow(path);
      },
    });
    const buttons = input.choices.map((content) => {
      const { label, picture } = this.piece(content);
      const attributes = choosing(`choose-${content}`, [...input.path, content]);
      return h("button", { ...attributes, "aria-label": label }, picture);
    });
    const cancel = h("button", { ...choosing("cancel", []), class: "quiet" }, t("Cancel"));
    const group = { role: "group", "aria-label": t("Choose a piece") };
    return buttons.length > 0 && h("div", { class: "chooser" }, h("div", group, buttons, cancel));
  }

  /** Lines that show the cell under a finger, and a button in the other half of the board. */
  #drawConfirmation() {
    const { geometry, input } = this;
    const { aim } = input.memory;
    if (aim === undefined) return null;
    const [x, y] = geometry.centre(aim);
    const half = y > geometry.height / 2 ? "high" : "low";
    return [
      h("div", { class: "crosshair", style: { "--x": x, "--y": y } }),
      h(
        "button",
        {
          class: `primary confirm ${half}`,
          "data-key": "confirm",
          onclick: () => input.press(aim),
        },
        t("Play at {place}", { place: geometry.name(aim) }),
      ),
    ];
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const { geometry, input } = this;
    const [box, { key }] = [boxOf(event), /** @type {HTMLElement} */ (event.target).dataset];
    const cell = geometry.order.find((each) => keyOf(each) === key);
    if (event.key === "Escape") {
      if (input.choices.length) focus(box, keyOf(this.cursor));
      input.follow([]);
    }
    if (!(event.key in ARROWS) || cell === undefined) return;
    event.preventDefault();
    input.memory.cursor = geometry.beside(cell, ARROWS[event.key]) ?? cell;
    input.table.redraw();
    focus(box, keyOf(input.memory.cursor));
  }
}

/** It outlasts a redraw, and a page may have several. @param {Event} event */
const boxOf = ({ target }) => /** @type {Element} */ (target).closest(".board-box");

/** @param {Element | null} box @param {string} key */
function focus(box, key) {
  const element = box?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (element instanceof HTMLElement) element.focus();
}
