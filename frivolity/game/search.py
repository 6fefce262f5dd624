"""Bots that play any game without secrets, by Monte Carlo tree search."""

import math
import time
from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar, TypeVar

from frivolity.game.game import Bot, Game, Move, Position, Situation

EXPLORATION = 1.0
LONGEST_PLAYOUT = 1000
"""Moves, after which a playout counts as a tie."""
LEAST_SECONDS = 0.03
"""Of processor time for playouts, however busy the host is. With less, a bot plays at random."""

NO_SECRETS = "_frivolity_no_secrets"

Scores = Mapping[str, float]
G = TypeVar("G", bound=type[Game])


def no_secrets(game: G) -> G:
    """Declare that a game hides nothing but the chance to come. A subclass must say so again."""
    setattr(game, NO_SECRETS, True)
    return game


class SearchBot(Bot):
    """Plays the game out many times, and picks the move that did best."""

    playouts: ClassVar[int]
    seconds: ClassVar[float] = 1.0
    """Of processor time, after which it makes do with fewer playouts."""

    def __init__(self, situation: Situation, random: Random) -> None:
        super().__init__(situation, random)
        self._position = situation.position

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if len(moves) < 2 or not self._position:
            return self.random.choice(moves) if moves else None
        deadline = time.process_time() + self.seconds
        position, root = self._position(), _Node()
        earliest = time.process_time() + LEAST_SECONDS
        for _ in range(self.playouts):
            _explore(root, position.fork(self.random), self.seat, moves, self.random)
            now = time.process_time()
            if root.certain or now >= deadline or (now >= earliest and self.is_out_of_time()):
                break
        children = [_child(root, self.seat, move) for move in moves]
        return moves[children.index(_best(children, self.seat))]


class Easy(SearchBot):
    name, playouts = "Easy", 20


class Medium(SearchBot):
    name, playouts = "Medium", 300


class Hard(SearchBot):
    name, playouts = "Hard", 100_000


LEVELS = (Medium, Easy, Hard)
"""The first is the default, and the stand-in."""


class _Node:
    """A sequence of moves. Chance is drawn anew each time, so it may stand for many positions."""

    __slots__ = ("certain", "chances", "children", "total", "visits")

    def __init__(self) -> None:
        self.children: dict[tuple[str, str], _Node] = {}
        self.visits = 0
        self.chances = 0
        """How often its move was legal when the search came to its parent."""
        self.total = 0.0
        """The scores of the seat that made its move."""
        self.certain: Scores | None = None
        """The outcome under best play, once that is proved."""

    def score(self, seat: str) -> float:
        return self.certain[seat] if self.certain else self.total / max(self.visits, 1)

    def promise(self, seat: str) -> float:
        if not self.visits:
            return math.inf
        doubt = 0 if self.certain else math.sqrt(math.log(self.chances) / self.visits)
        return self.score(seat) + EXPLORATION * doubt


def _explore(
    root: _Node, position: Position, seat: str, moves: Sequence[Move], random: Random
) -> None:
    """Follow the most promising moves to a new one, play on at random, and note the outcome."""
    path: list[tuple[_Node, str, list[_Node]]] = []
    node, chosen = root, []
    while moves and not node.certain and (node is root or node.visits):
        children = [_child(node, seat, move) for move in moves]
        index = _most_promising(children, seat, random)
        position.make(seat, moves[index])
        if not position.drew_chance:
            path.append((node, seat, children))
        node = children[index]
        chosen.append((node, seat))
        seat, moves = position.next_turn()

    if not (moves or position.drew_chance):
        node.certain = position.scores()
    scores = node.certain or _play_out(position, seat, moves, random)
    for node, seat in chosen:
        node.visits += 1
        node.total += scores[seat]
    for node, seat, children in reversed(path):
        node.certain = _proved(children, seat)


def _child(node: _Node, seat: str, move: Move) -> _Node:
    key = seat, repr(move)
    child = node.children.get(key) or node.children.setdefault(key, _Node())
    child.chances += 1
    return child


def _most_promising(children: list[_Node], seat: str, random: Random) -> int:
    promises = [child.promise(seat) for child in children]
    best = max(promises)
    return random.choice([index for index, each in enumerate(promises) if each == best])


def _best(children: list[_Node], seat: str) -> _Node:
    """The move that was tried most, unless another is proved to do better."""
    open_ones = sorted((each for each in children if not each.certain), key=lambda n: n.visits)
    candidates = [each for each in children if each.certain] + open_ones[-1:]
    return max(candidates, key=lambda node: (node.score(seat), bool(node.certain), node.visits))


def _play_out(position: Position, seat: str, moves: Sequence[Move], random: Random) -> Scores:
    for _ in range(LONGEST_PLAYOUT):
        if not moves:
            break
        position.make(seat, random.choice(moves))
        seat, moves = position.next_turn()
    return position.scores()


def _proved(children: list[_Node], seat: str) -> Scores | None:
    known = [child.certain for child in children if child.certain]
    best = max(known, key=lambda scores: scores[seat], default=None)
    return best if best and (best[seat] == 1 or len(known) == len(children)) else None
