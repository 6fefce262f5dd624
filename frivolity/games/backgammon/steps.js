// How checkers move, so that a turn can be built before any of it is sent. It follows board.py,
// which has the last word.

export const OFF = 0;
export const BAR = 25;
const HOME = 6;
const CHECKERS = 15;

/**
 * @typedef {{mine: number[], theirs: number[], dice: number[]}} Play A position, and the dice left
 * @typedef {{start: number, end: number, die: number}} Step
 */

/** Those that begin a legal play, the lower die first. @param {Play} play */
export function legalSteps(play) {
  const steps = openSteps(play);
  if (new Set(play.dice).size < 2) return steps;
  const usingBoth = steps.filter((step) => canGoOn(after(play, step)));
  const higher = steps.filter(({ die }) => die === Math.max(...play.dice));
  return [usingBoth, higher].find((each) => each.length) ?? steps;
}

/** @param {Play} play @param {Step} step @returns {Play} */
export function after({ mine, theirs, dice }, { start, end, die }) {
  const hits = end !== OFF && theirs[BAR - end] === 1;
  return {
    mine: shift(mine, start, end),
    theirs: hits ? shift(theirs, BAR - end, BAR) : theirs,
    dice: dice.toSpliced(dice.indexOf(die), 1),
  };
}

/**
 * For each place that one checker can reach, its steps: the fewest, and then those that hit least.
 * @param {Play} play @param {number} start
 */
export function routes(play, start) {
  /** @type {Map<number, Step[]>} */
  const found = new Map();
  let ways = [{ play, at: start, steps: /** @type {Step[]} */ ([]) }];
  while (ways.length) {
    ways = ways
      .flatMap(({ play, at, steps }) =>
        legalSteps(play)
          .filter((step) => step.start === at)
          .map((step) => ({ play: after(play, step), at: step.end, steps: [...steps, step] })),
      )
      .sort((a, b) => a.play.theirs[BAR] - b.play.theirs[BAR]);
    for (const { at, steps } of ways) if (!found.has(at)) found.set(at, steps);
  }
  return found;
}

/** @param {Play} play */
const canGoOn = (play) => play.mine[OFF] === CHECKERS || openSteps(play).length > 0;

/** @param {Play} play @returns {Step[]} */
function openSteps({ mine, theirs, dice }) {
  const rearmost = mine.findLastIndex(Boolean);
  const starts = mine[BAR] ? [BAR] : [...mine.keys()].filter((at) => at !== OFF && mine[at]);
  return [...new Set(dice)]
    .sort()
    .flatMap((die) => starts.map((start) => ({ start, end: Math.max(start - die, OFF), die })))
    .filter(({ start, end, die }) =>
      end === OFF
        ? rearmost <= HOME && (die === start || start === rearmost)
        : theirs[BAR - end] < 2,
    );
}

/** @param {number[]} side @param {number} start @param {number} end */
const shift = (side, start, end) => side.with(start, side[start] - 1).with(end, side[end] + 1);
