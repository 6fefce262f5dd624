"""Quick games to the end, by which the bots judge a position.

Moves are random, but for capturing, escaping capture and answering a contact. No eye is filled,
and no large chain is left with one liberty, so living groups stay alive.
"""

from collections.abc import Iterator
from random import Random

from frivolity.games.go.board import OTHER, blocks_of, grid_of
from frivolity.games.go.shapes import EDGE, is_contested, surroundings

LARGEST_SACRIFICE = 3


class _Chain:
    __slots__ = ("liberties", "points")

    def __init__(self, points: list[int], liberties: set[int]) -> None:
        self.points, self.liberties = points, liberties


class Playout:
    """Follows each chain's liberties from move to move, which the rules have no need to."""

    def __init__(self, board: str) -> None:
        grid = grid_of(board)
        self._neighbours, self._around = grid.neighbours, surroundings(grid)
        self._board = [*board, EDGE]
        self._empty = [point for point in grid.cells if board[point] == "."]
        self._ko = -1
        self._chains: dict[int, _Chain] = {}
        for block in blocks_of(board, "b") + blocks_of(board, "w"):
            chain = _Chain(block.points.copy(), block.liberties.copy())
            self._chains |= dict.fromkeys(block.points, chain)
        self.first_stones: dict[int, str] = {}
        """The colour that was first to play on each point."""

    def finish(self, stone: str, last: int, random: Random) -> str:
        """Play until both pass, and give each point's owner. `last` is the latest move, or -1."""
        passes = 0
        for _ in range(3 * len(self._board)):
            for point in self._candidates(last, random):
                if self.is_sensible(point, stone):
                    self._place(point, stone)
                    last, passes = point, 0
                    break
            else:
                last, passes, self._ko = -1, passes + 1, -1
                if passes == 2:
                    break
            stone = OTHER[stone]
        owners = self._board[:-1]
        for point in self._empty:
            if len(colours := {self._board[each] for each in self._neighbours[point]}) == 1:
                owners[point] = colours.pop()
        return "".join(owners)

    def is_sensible(self, point: int, stone: str) -> bool:
        """Of an empty point."""
        if point == self._ko:
            return False
        liberties: set[int] = set()
        size, is_eye = 1, True
        for other in self._neighbours[point]:
            content = self._board[other]
            if content == ".":
                if liberties - {point, other}:
                    return True
                liberties.add(other)
                is_eye = False
                continue
            chain = self._chains[other]
            if content == stone:
                liberties |= chain.liberties
                size += len(chain.points)
                is_eye &= len(chain.liberties) > 1
            elif len(chain.liberties) == 1:
                return True
            else:
                is_eye = False
        liberties.discard(point)
        return not is_eye and len(liberties) > (size > LARGEST_SACRIFICE)

    def _candidates(self, last: int, random: Random) -> Iterator[int]:
        if last >= 0:
            for point in (last, *self._neighbours[last]):
                if (chain := self._chains.get(point)) and len(chain.liberties) == 1:
                    yield from self._rescues(chain) if point != last else ()
                    yield from chain.liberties
            board = self._board
            if contested := [
                point
                for point, ring in self._around[last]
                if board[point] == "." and is_contested(ring(board))
            ]:
                yield contested[int(random.random() * len(contested))]
        empty = self._empty
        for untried in range(len(empty), 0, -1):
            index = int(random.random() * untried)
            empty[index], empty[untried - 1] = empty[untried - 1], empty[index]
            yield empty[untried - 1]

    def _rescues(self, chain: _Chain) -> Iterator[int]:
        """The captures of chains that touch this one."""
        for point in chain.points:
            for other in self._neighbours[point]:
                if (rival := self._chains.get(other, chain)) is not chain:
                    yield from rival.liberties if len(rival.liberties) == 1 else ()

    def _place(self, point: int, stone: str) -> None:
        board, chains, empty = self._board, self._chains, self._empty
        board[point] = stone
        if empty[-1] == point:
            empty.pop()
        else:
            empty.remove(point)
        self.first_stones.setdefault(point, stone)
        own = chains[point] = _Chain([point], set())
        captured: list[int] = []
        for other in self._neighbours[point]:
            if not (chain := chains.get(other)):
                own.liberties.add(other)
            elif board[other] != stone:
                chain.liberties.discard(point)
                if not chain.liberties:
                    captured += chain.points
                    self._remove(chain)
            elif chain is not own:
                own = self._join(own, chain)
        own.liberties.discard(point)
        is_ko = len(captured) == len(own.points) == len(own.liberties) == 1
        self._ko = captured[0] if is_ko else -1

    def _join(self, small: _Chain, large: _Chain) -> _Chain:
        if len(small.points) > len(large.points):
            small, large = large, small
        large.points += small.points
        large.liberties |= small.liberties
        for point in small.points:
            self._chains[point] = large
        return large

    def _remove(self, chain: _Chain) -> None:
        self._empty += chain.points
        for point in chain.points:
            self._board[point] = "."
            del self._chains[point]
        for point in chain.points:
            for other in self._neighbours[point]:
                if neighbour := self._chains.get(other):
                    neighbour.liberties.add(point)
