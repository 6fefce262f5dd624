// The count, worked out in the page so that it follows each stone that a player marks.

/** The connected points that hold the same as this one, and what touches them.
 * @param {string[]} cells @param {number} start */
export function blockAt(cells, start) {
  const size = Math.sqrt(cells.length);
  const [points, border] = [new Set([start]), new Set()];
  for (const point of points) {
    const column = point % size;
    const beside = [column > 0 ? point - 1 : -1, column < size - 1 ? point + 1 : -1];
    for (const other of [...beside, point - size, point + size].filter((each) => each in cells)) {
      if (cells[other] === cells[start]) points.add(other);
      else border.add(cells[other]);
    }
  }
  return { points: [...points], border: [...border] };
}

/** Whose area each point is, or `""`. @param {string[]} cells @param {number[]} dead */
export function ownersOf(cells, dead) {
  const living = cells.map((colour, point) => (dead.includes(point) ? "" : colour));
  /** @type {(string | undefined)[]} */
  const owners = living.map((colour) => colour || undefined);
  for (const start of owners.keys()) {
    if (owners[start] !== undefined) continue;
    const { points, border } = blockAt(living, start);
    for (const point of points) owners[point] = border.length === 1 ? border[0] : "";
  }
  return owners;
}
