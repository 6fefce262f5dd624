// What the referee's calls say about a match.

export const OFF = 0;
export const BAR = 25;
export const OPPONENT = { white: "black", black: "white" };

const NOWHERE = Array(BAR + 1).fill(0);

export function read(calls) {
  const match = {
    score: { white: 0, black: 0 },
    position: { white: NOWHERE, black: NOWHERE },
    cube: { value: 1 },
    // Of this game: `{seat, roll, left, steps, stuck}` for each roll, oldest first.
    rolls: [],
    // Of the whole match: each roll, and each `{seat, deed}` with the cube or the score.
    story: [],
  };
  const hear = {
    new_game(number, score, crawford, position) {
      Object.assign(match, { number, score, crawford, position, cube: { value: 1 }, rolls: [] });
    },
    rolled(seat, roll) {
      const left = roll[0] === roll[1] ? [...roll, ...roll] : roll;
      match.rolls.push({ seat, roll: left, left, steps: [] });
      match.story.push(match.rolls.at(-1));
    },
    moved(seat, start, end, hit, position) {
      match.position = position;
      match.rolls.at(-1).steps.push({ start, end, hit });
      match.rolls.at(-1).left = [];
    },
    cannot_move(seat, dice) {
      Object.assign(match.rolls.at(-1), { left: [], stuck: dice });
    },
    doubled(seat, value) {
      match.offer = value;
      match.story.push({ seat, deed: `doubled to ${value}` });
    },
    took(seat, value) {
      Object.assign(match, { cube: { value, owner: seat }, offer: null, turn: null });
      match.story.push({ seat, deed: `took the cube at ${value}` });
    },
    turn(seat, decision, dice) {
      Object.assign(match, { turn: seat, decision });
      if (decision === "move") match.rolls.at(-1).left = dice;
    },
    game_won(seat, points, reason, score) {
      Object.assign(match, { score, offer: null, turn: null });
      match.story.push({
        seat,
        deed: `won ${points} ${points === 1 ? "point" : "points"}`,
        reason,
      });
    },
    match_won(winner, reason) {
      match.end = { winner, reason };
    },
  };
  for (const [name, ...args] of calls) hear[name]?.(...args);
  return match;
}
