// Choosing a move on a grid, one step of its path at a time. Out of turn it is a premove.

import { canDrag, drag } from "../drag.js";
import { noteMove } from "../tap-guard.js";

/** @import { Call, Table } from "../types.js" */
/** @import { Position, Step } from "./types.js" */

/**
 * What lasts from one draw to the next.
 * @typedef {object} Memory
 * @property {Step[]} [path] The start of a move
 * @property {number} [aim] A cell that a finger has yet to confirm
 * @property {number} [cursor] The cell that Tab reaches
 * @property {Step} [dragged]
 * @property {boolean} [isFinger] Whether the latest press was by touch
 * @property {{move: Call, from: string}} [sent] A move that the referee has yet to answer
 * @property {MoveInput} [latest] That of the latest draw
 */

/** A finger must confirm its move on a cell that is narrower than this many pixels. */
const TINY = 24;

/** @param {Step} step */
export const keyOf = (step) => (typeof step === "number" ? `cell-${step}` : `piece-${step}`);

export class MoveInput {
  /** @param {Table} table @param {Position} position */
  constructor(
    table,
    { cells, last = [], moves = table.moves.expected, path, premoves, after, confirms = true },
  ) {
    this.confirms = confirms;
    table.ui.grid ??= {};
    /** @type {Memory} */
    const memory = table.ui.grid;
    memory.latest = this;
    this.table = table;
    this.memory = memory;
    /** @param {Call} move @returns {Step[]} */
    const stepsOf = (move) => (path ? path(move) : move.slice(1).flat()) || [];

    /** What a move is sent from, if the board shows it as made meanwhile. */
    this.position = after && String(cells);
    if (memory.sent?.from !== this.position || table.over) memory.sent = undefined;
    const sent = memory.sent?.move;
    this.cells = sent && after ? after(sent) : [...cells];
    this.last = sent ? stepsOf(sent) : last;
    this.premove = table.premove ? stepsOf(table.premove) : [];

    const listed = sent ? [] : moves;
    const ahead = !listed.length && table.can_premove && premoves?.(this.cells);
    this.isPremoving = Boolean(ahead);
    this.offered = (ahead || listed).map((move) => ({ move, steps: stepsOf(move) }));
    /** @type {Step[]} */
    this.path = memory.path && this.#after(memory.path).size ? memory.path : [];
    memory.path = this.path;
    const firsts = this.#after([]);
    /** The first steps of the moves that have more than one. */
    this.movable = new Set(this.offered.flatMap(({ steps }) => (steps.length > 1 ? steps[0] : [])));
    // A piece that has just moved, and alone may move on, stays picked.
    const [only] = this.movable;
    if (!(ahead || this.path.length) && firsts.size === 1 && this.last.includes(only))
      this.path = [only];
    /** The steps that take the move further. */
    this.next = this.#after(this.path);
    if (memory.aim !== undefined && !this.next.has(memory.aim)) memory.aim = undefined;

    /** Where the picked piece has got to. */
    this.tip = this.path.at(-1);
    const [from] = this.path;
    if (typeof from === "number" && typeof this.tip === "number") {
      [this.cells[from], this.cells[this.tip]] = ["", this.cells[from]];
    }
  }

  /** The pieces to choose from, if the move needs that now. */
  get choices() {
    return this.path.length ? [...this.next].filter((step) => typeof step === "string") : [];
  }

  /** @param {Step} step */
  isTarget(step) {
    return this.path.length > 0 && this.next.has(step);
  }

  /** Whether a press there is a whole move. @param {Step} step */
  isOpen(step) {
    return !this.path.length && this.next.has(step) && !this.movable.has(step);
  }

  /** @param {Step} step */
  canPickUp(step) {
    return (
      !this.isTarget(step) &&
      (step === this.tip || (this.path.length < 2 && this.movable.has(step)))
    );
  }

  /** @param {Step} step @param {MouseEvent} [click] */
  press(step, click) {
    const path = this.isTarget(step) ? [...this.path, step] : step === this.tip ? [] : [step];
    if (typeof step === "number") {
      this.memory.cursor = step;
      const isTiny =
        click?.currentTarget instanceof HTMLElement && click.currentTarget.offsetWidth < TINY;
      const isUnsure = isTiny && click.detail && this.memory.isFinger && this.memory.aim !== step;
      if (this.confirms && isUnsure && this.#moveAlong(path)) {
        this.memory.aim = step;
        noteMove();
        return this.table.redraw();
      }
    }
    this.follow(path);
  }

  /** A piece that is let go where it stood stays picked, until it is pressed again.
   * @param {Step} step @param {PointerEvent} event */
  pickUp(step, event) {
    if (!canDrag(event)) return;
    const wasPicked = step === this.tip;
    drag(event, /** @type {Element} */ (event.currentTarget), (key, hasMoved) => {
      // The opponent may have moved meanwhile.
      const latest = this.memory.latest ?? this;
      const target = [...latest.next].find((each) => keyOf(each) === key);
      this.memory.dragged = undefined;
      if (hasMoved && target !== undefined && latest.isTarget(target)) latest.press(target);
      else latest.follow(key === keyOf(step) && !wasPicked ? [step] : []);
    });
    this.memory.dragged = step;
    if (typeof step === "number") this.memory.cursor = step;
    this.follow(wasPicked ? this.path : [step]);
  }

  /** Take a path as far as it goes: it is a whole move, the start of one, or nothing.
   * @param {Step[]} path */
  follow(path) {
    const { table, memory } = this;
    const move = this.#moveAlong(path);
    [memory.path, memory.aim] = [move ? [] : path, undefined];
    if (table.premove) table.set_premove();
    if (move) noteMove();
    if (move && this.isPremoving) table.set_premove(...move);
    else if (move) this.#send(move);
    table.redraw();
  }

  /** @param {Call} move */
  async #send(move) {
    const { table, memory, position } = this;
    if (position) memory.sent = { move, from: position };
    if ((await table.play(...move)) !== false) return;
    memory.sent = undefined;
    table.redraw();
  }

  /** @param {Step[]} path */
  #beginning(path) {
    return this.offered.filter(({ steps }) => path.every((step, index) => steps[index] === step));
  }

  /** @param {Step[]} path */
  #after(path) {
    return new Set(this.#beginning(path).flatMap(({ steps }) => steps[path.length] ?? []));
  }

  /** @param {Step[]} path */
  #moveAlong(path) {
    return this.#beginning(path).find(({ steps }) => path.length && steps.length === path.length)
      ?.move;
  }
}
