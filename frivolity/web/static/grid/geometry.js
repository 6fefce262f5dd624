// Where a grid's cells are, and what they are called. They are numbered as `Grid` numbers them.

/** @import { Shape } from "./types.js" */

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** The distance between two rows of hexagons that are 1 wide. */
const HEX_ROW = Math.sqrt(3) / 2;

/** @param {number} length */
const range = (length) => Array.from({ length }, (_, index) => index);

export class Geometry {
  /** @param {Shape} shape */
  constructor({ hex, side = 0, aspect = 1, flipped = false, ...shape }) {
    const span = hex === "hexagon" ? 2 * side - 1 : side;
    const { columns = span, rows = columns } = shape;
    const cut = hex === "hexagon" ? side - 1 : 0;
    const most = hex === "triangle" ? side - 1 : columns + rows - 2 - cut;
    /** Each cell's column and row. */
    this.places = range(rows)
      .flatMap((row) => range(columns).map((column) => [column, row]))
      .filter(([column, row]) => column + row >= cut && column + row <= most);
    this.files = shape.files ?? LETTERS;
    this.ranks = shape.ranks ?? range(rows).map((row) => rows - row);
    this.isHex = Boolean(hex);
    this.rows = rows;
    this.rowHeight = hex ? HEX_ROW : aspect;
    this.sign = flipped ? -1 : 1;

    const lefts = this.places.map(([column, row]) => column + (hex ? (row - cut) / 2 : 0));
    const least = Math.min(...lefts);
    this.width = Math.max(...lefts) - least + 1;
    this.height = rows * this.rowHeight;
    /** Each cell's left edge and row, as they are shown. */
    this.shown = this.places.map(([, row], cell) => {
      const left = lefts[cell] - least;
      return flipped ? [this.width - 1 - left, rows - 1 - row] : [left, row];
    });
    /** The cells, as they are read on the screen. */
    this.order = flipped ? range(lefts.length).reverse() : range(lefts.length);
  }

  /** @param {number} cell */
  name(cell) {
    const [column, row] = this.places[cell];
    return `${this.files[column]}${this.ranks[row]}`;
  }

  /** @param {number} cell @returns {[number, number]} */
  centre(cell) {
    const [left, row] = this.shown[cell];
    return [left + 0.5, (row + 0.5) * this.rowHeight];
  }

  /** The next cell on the screen, if any. @param {number} cell @param {number[]} way */
  beside(cell, [across, down]) {
    const [column, row] = this.places[cell];
    const at = (/** @type {number} */ right) =>
      this.places.findIndex(
        ([x, y]) => x === column + right * this.sign && y === row + down * this.sign,
      );
    return [at(across), this.isHex && down ? at(-down) : -1].find((other) => other >= 0);
  }

  /** Each rank by its leftmost cell, and each file by its lowest. */
  get coordinates() {
    const ranks = new Map(this.order.toReversed().map((cell) => [this.places[cell][1], cell]));
    const files = new Map(this.order.map((cell) => [this.places[cell][0], cell]));
    const [left, right, down] = this.isHex ? [0.7, 0.35, 0.72] : [0.5, 0, this.rowHeight / 2];
    return [
      ...[...ranks].map(([row, cell]) => {
        const [x, y] = this.centre(cell);
        return { kind: "rank", text: this.ranks[row], x: x - left, y };
      }),
      ...[...files].map(([column, cell]) => {
        const [x, y] = this.centre(cell);
        return { kind: "file", text: this.files[column], x: x + right, y: y + down };
      }),
    ];
  }
}
