import { h, svg } from "/static/dom.js";

// The spots of each face, as cells of a 3 by 3 grid.
const FACES = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A seat's roll, with the dice that are not among those `left` marked as used. */
export function drawDice(seat, roll, left = roll) {
  const count = (dice, die) => dice.filter((each) => each === die).length;
  const used = roll.map((die, index) => count(roll.slice(index), die) > count(left, die));
  const label = roll.map((die, index) => (used[index] ? `${die} (used)` : die)).join(", ");
  return h(
    "span",
    { class: `dice ${seat}`, role: "img", "aria-label": `Dice: ${label}` },
    roll.map((die, index) => drawDie(die, used[index])),
  );
}

function drawDie(die, used) {
  const spot = (cell) =>
    svg("circle", { cx: 8 + (cell % 3) * 7, cy: 8 + Math.floor(cell / 3) * 7, r: 2.7 });
  return svg(
    "svg",
    { class: used ? "die used" : "die", viewBox: "0 0 30 30" },
    svg("rect", { x: 0.5, y: 0.5, width: 29, height: 29, rx: 6 }),
    FACES[die].map(spot),
  );
}
