from collections.abc import Callable, Sequence
from functools import cache

from frivolity.game import Bot, Move
from frivolity.games.backgammon.board import BAR, HOME, OFF, Board, Dice, pips, rearmost, without

SHOTS = (0, 11, 12, 14, 15, 15, 17, 6, 6, 5, 3, 2, 3)
"""Of the 36 rolls, how many hit a blot from each distance across an open board."""
POINT_VALUES = {1: 1, 2: 3, 3: 5, 4: 8, 5: 10, 6: 10, 7: 7, 8: 5, 9: 3, 18: 4, 20: 6, 21: 5}
"""What holding a point is worth, in pips. Any other is worth one."""
CLEAN_ESCAPE = 50
"""For being ahead with nothing left to fear: it makes up for the points that no longer count."""


class Builder(Bot):
    """Tries every way to play its roll. It likes to hit, to make points and to leave no shots."""

    name = "Builder"

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if not moves:
            return None
        position, decision = self.view["position"], self.view["decision"]
        (theirs,) = (side for seat, side in position.items() if seat != self.seat)
        board = Board(tuple(position[self.seat]), tuple(theirs))
        if decision == "roll":
            return Move("double" if lead(board) >= 0.08 else "roll")
        if decision == "answer":
            return Move("take" if lead(Board(board.theirs, board.mine)) <= 0.12 else "drop")
        if decision == "accept":
            is_single = self.view["offered"] == self.view["cube"]["value"]
            return Move("decline" if may_win_more(board, is_single) else "accept")
        return best_step(board, tuple(self.view["dice"]), self.is_out_of_time)


def best_step(board: Board, dice: Dice, is_out_of_time: Callable[[], bool]) -> Move:
    """The first step of the play that ends in the best position."""

    @cache
    def prospect(board: Board, dice: Dice) -> float:
        steps = board.legal_steps(dice)
        outcomes = (prospect(board.after(step), without(dice, step.die)) for step in steps)
        return max(outcomes) if steps else evaluate(board)

    prospects = {}
    for step in board.legal_steps(dice):
        prospects[step] = prospect(board.after(step), without(dice, step.die))
        if is_out_of_time():
            break
    best = max(prospects, key=prospects.__getitem__)
    return Move("move_checker", best.start, best.end)


def lead(board: Board) -> float:
    """As a share of the mover's own pips. It counts for less while a hit could undo it."""
    share = pips(board.theirs) / pips(board.mine) - 1
    return share if is_race(board) else share / 2.5


def may_win_more(board: Board, than_single: bool) -> bool:
    """Whether the others could well be too slow to bear one off, or else to leave our home."""
    goal, to_bear_off = (HOME, 8) if than_single else (BAR - HOME - 1, 0)
    return pips(board.theirs[goal:]) + to_bear_off > 0.75 * pips(board.mine)


def is_race(board: Board) -> bool:
    return rearmost(board.mine) + rearmost(board.theirs) < BAR


def evaluate(board: Board) -> float:
    """What the position is worth, in pips, to the side that has just moved."""
    mine, theirs = board
    worth = pips(theirs) - pips(mine) + 3 * mine[OFF]
    if is_race(board):
        crossings = sum(mine[place] * ((place - 1) // HOME) for place in range(1, BAR))
        return worth - crossings + (CLEAN_ESCAPE if pips(mine) < pips(theirs) else 0)
    held = [point for point in range(1, BAR) if mine[point] > 1]
    blots = [point for point in range(1, BAR) if mine[point] == 1]
    return (
        worth
        + sum(POINT_VALUES.get(point, 1) + 2 * (point + 1 in held) for point in held)
        + theirs[BAR] * (3 + sum(point <= HOME for point in held))
        - sum(chance_of_hit(board, blot) * (BAR - blot + 10) for blot in blots)
        - 2 * (mine[1] + mine[2])
        - sum(mine[22:])
    )


def chance_of_hit(board: Board, blot: int) -> float:
    """An estimate: it ignores blocked points, and takes the attackers as independent."""
    missed = 1.0
    for distance, shots in enumerate(SHOTS[: blot + 1]):
        if board.theirs[BAR - blot + distance]:
            missed *= 1 - shots / 36
    return 1 - missed
