"""Bots that play any game without secrets, by Monte Carlo tree search."""

import math
import time
from collections.abc import Sequence
from random import Random
from typing import ClassVar, NamedTuple, TypeVar

from frivolity.game.game import Bot, Game, Move, Position, Scores, Situation

EXPLORATION = 1.0
GUIDED_EXPLORATION = 0.3
"""For a game that evaluates or plays out for itself, which is less noisy than random play."""
PLAYOUTS_BEFORE_BRANCHING = 50
"""A game's own playout answers a move better than the first tries of the search would."""
DECIDED, PLAYOUTS_TO_DECIDE = 0.85, 200
"""A guided search stops after so many, if its own prospects are this good."""
MINIMAX_WEIGHT = 0.7
"""Of an evaluated move's score. The rest is the mean of all that followed it."""
LONGEST_PLAYOUT = 1000
"""Moves, after which a playout counts as a tie."""
LEAST_SECONDS = 0.03
"""Of processor time for playouts, however busy the host is. With less, a bot plays at random."""

NO_SECRETS = "_frivolity_no_secrets"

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
        root.turn = _turn(root, position, self.seat, moves)
        earliest = time.process_time() + LEAST_SECONDS
        for count in range(1, self.playouts + 1):
            _explore(root, root.turn, self.random)
            if count % PLAYOUTS_TO_DECIDE == 0 and _is_decided(root.turn):
                break
            now = time.process_time()
            if root.certain or now >= deadline or (now >= earliest and self.is_out_of_time()):
                break
        children = root.turn.children
        return moves[children.index(_best(children, self.seat))]


class Easy(SearchBot):
    name, playouts = "Easy", 20


class Medium(SearchBot):
    name, playouts = "Medium", 300


class Hard(SearchBot):
    name, playouts = "Hard", 100_000


LEVELS = (Medium, Easy, Hard)
"""The first is the default, and the stand-in."""


class _Turn(NamedTuple):
    position: Position
    seat: str
    moves: Sequence[Move]
    children: list["_Node"]


class _Node:
    """A sequence of moves. Chance is drawn anew each time, so it may stand for many positions."""

    __slots__ = ("certain", "chances", "children", "evaluation", "total", "turn", "visits")

    def __init__(self) -> None:
        self.children: dict[tuple[str, str], _Node] = {}
        self.visits = 0
        self.chances = 0
        """How often its move was legal when the search came to its parent."""
        self.total = 0.0
        """The scores of the seat that made its move."""
        self.turn: _Turn | None = None
        """Kept if no chance leads here, so that the moves need not be made again."""
        self.evaluation: Scores | None = None
        """The game's own, of the position at the end of the best line. Only without chance."""
        self.certain: Scores | None = None
        """The outcome under best play, once that is proved."""

    def score(self, seat: str) -> float:
        if self.certain:
            return self.certain[seat]
        mean = self.total / max(self.visits, 1)
        return mean + MINIMAX_WEIGHT * (self.evaluation[seat] - mean) if self.evaluation else mean

    def promise(self, seat: str, exploration: float) -> float:
        if not self.visits:
            return math.inf
        doubt = 0 if self.certain else math.sqrt(math.log(self.chances) / self.visits)
        return self.score(seat) + exploration * doubt


def _turn(node: _Node, position: Position, seat: str, moves: Sequence[Move]) -> _Turn:
    known = node.children
    keys = [(seat, repr(move)) for move in moves]
    children = [known.get(key) or known.setdefault(key, _Node()) for key in keys]
    return _Turn(position, seat, moves, children)


def _explore(node: _Node, turn: _Turn, random: Random) -> None:
    """Follow the most promising moves to a new one, judge it, and note the outcome."""
    path: list[tuple[_Node, str, _Node]] = []
    while True:
        index = _most_promising(turn, random)
        parent, node = node, turn.children[index]
        path.append((parent, turn.seat, node))
        if scores := node.certain:
            break
        if node.turn:
            turn = node.turn
            continue
        position = turn.position.fork(random) if parent.turn else turn.position
        position.make(turn.seat, turn.moves[index])
        is_new = node.visits < (PLAYOUTS_BEFORE_BRANCHING if position.has_playout else 1)
        if is_new or not (following := position.next_turn())[1]:
            scores = _judge(node, position, random)
            break
        turn = _turn(node, position, *following)
        if not position.drew_chance:
            node.turn = turn

    for parent, seat, node in reversed(path):
        node.visits += 1
        node.total += scores[seat]
        if parent.turn:
            parent.certain = _proved(parent.turn)
            parent.evaluation = parent.evaluation and (_minimax(parent.turn) or parent.evaluation)


def _most_promising(turn: _Turn, random: Random) -> int:
    exploration = GUIDED_EXPLORATION if turn.position.is_guided else EXPLORATION
    for child in turn.children:
        child.chances += 1
    promises = [child.promise(turn.seat, exploration) for child in turn.children]
    best = max(promises)
    return random.choice([index for index, each in enumerate(promises) if each == best])


def _judge(node: _Node, position: Position, random: Random) -> Scores:
    """By the game's evaluation or its playout, or else by playing on at random."""
    if scores := position.evaluation():
        node.evaluation = None if position.drew_chance else scores
        return scores
    if scores := position.playout(random):
        return scores
    seat, moves = position.next_turn()
    if not (moves or position.drew_chance):
        node.certain = position.scores()
    for _ in range(LONGEST_PLAYOUT):
        if not moves:
            break
        position.make(seat, random.choice(moves))
        seat, moves = position.next_turn()
    return position.scores()


def _is_decided(turn: _Turn) -> bool:
    return turn.position.is_guided and _best(turn.children, turn.seat).score(turn.seat) > DECIDED


def _best(children: list[_Node], seat: str) -> _Node:
    """The move that was evaluated best or else tried most, unless one is proved to do better."""
    open_ones = sorted(
        (each for each in children if not each.certain),
        key=lambda node: (node.score(seat) if node.evaluation else 0, node.visits),
    )
    candidates = [each for each in children if each.certain] + open_ones[-1:]
    return max(candidates, key=lambda node: (node.score(seat), bool(node.certain), node.visits))


def _proved(turn: _Turn) -> Scores | None:
    known = [child.certain for child in turn.children if child.certain]
    best = max(known, key=lambda scores: scores[turn.seat], default=None)
    return best if best and (best[turn.seat] == 1 or len(known) == len(turn.children)) else None


def _minimax(turn: _Turn) -> Scores | None:
    """The evaluation of the best move, once all have one."""
    known = [scores for child in turn.children if (scores := child.certain or child.evaluation)]
    if len(known) < len(turn.children):
        return None
    return max(known, key=lambda scores: scores[turn.seat])
