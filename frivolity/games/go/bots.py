"""Bots that survey the board by playouts, and leave the few most promising moves to the search.

The survey also tells them which stones are dead, and when nothing is left to play for.
"""

import time
from collections.abc import Sequence
from math import isqrt
from statistics import fmean, pstdev

from frivolity.game import Move, SearchBot
from frivolity.games.go.board import OTHER, blocks, blocks_of, grid_of, owners
from frivolity.games.go.playout import Playout
from frivolity.games.go.shapes import EDGE, is_contested, rings
from frivolity.games.go.tactics import urgency

FEWEST_PLAYOUTS = 20
"""Of a survey, however busy the host is. With fewer, it takes living stones for dead."""
LARGEST_SURVEY = 250
DEAD, SURE = -0.3, 0.6
"""Of a chain's mean hold on its points, which runs from -1 to 1."""
SETTLED, SETTLED_AFTER_A_PASS = 0.8, 0.4


class Player(SearchBot):
    seconds = 0.5
    """For the survey, and as much again for the search."""

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if not moves:
            return None
        self.board: str = self.view["board"]
        self.stone = self.seat[0]
        if self.view["phase"] == "marking":
            self.survey(LARGEST_SURVEY)
            return self.mark(moves)
        if (claim := Move("claim_win")) in self.optional_moves:
            return claim
        self.survey(min(self.playouts, LARGEST_SURVEY))
        points = self.worth_playing([each.args[0] for each in moves if each.name == "place"])
        points.sort(key=self.promise, reverse=True)
        best = points[: min(2 + len(self.games) // 40, 10)]
        return super().choose([Move("place", each) for each in best] or [Move("pass")])

    def survey(self, playouts: int) -> None:
        deadline = time.process_time() + self.seconds
        self.games: list[tuple[int, dict[int, str]]] = []
        """Of each playout, the bot's lead and who first played where."""
        endings: list[str] = []
        while len(endings) < FEWEST_PLAYOUTS or not (
            len(endings) >= playouts or time.process_time() >= deadline or self.is_out_of_time()
        ):
            playout = Playout(self.board)
            endings.append(playout.finish(self.stone, -1, self.random))
            self.games.append((self.lead(endings[-1]), playout.first_stones))
        self.hold = [self.lead("".join(each)) / len(each) for each in zip(*endings, strict=True)]
        """For each point, from -1 if it always became the opponent's to 1 if the bot's."""
        self.spread = pstdev(lead for lead, _ in self.games) or 1

    def lead(self, area: str) -> int:
        return area.count(self.stone) - area.count(OTHER[self.stone])

    def health(self, stone: int) -> float:
        hold = fmean(self.hold[point] for point in blocks(self.board)[stone].points)
        return hold if self.board[stone] == self.stone else -hold

    def dead_stones(self) -> list[int]:
        chains = blocks_of(self.board, "b") + blocks_of(self.board, "w")
        dead = (chain for chain in chains if self.health(chain.points[0]) < DEAD)
        return sorted(point for chain in dead for point in chain.points)

    # Playing

    def worth_playing(self, points: list[int]) -> list[int]:
        """Those that are in doubt, or that the count would not give to the bot though it can.

        It leaves dead stones on the board only for an opponent who has passed, and not disputed.
        """
        is_ending = self.view["passed"] and not self.view["disputes"]
        area = owners(self.board, self.dead_stones() if is_ending else ())
        settled = SETTLED_AFTER_A_PASS if is_ending else SETTLED
        is_sensible = Playout(self.board).is_sensible
        return [
            point
            for point in points
            if is_sensible(point, self.stone)
            and (
                abs(self.hold[point]) < settled
                or (area[point] != self.stone and self.hold[point] > -settled)
            )
        ]

    def promise(self, point: int) -> float:
        """What the playouts say of a point counts for more, the more there were."""
        own = [lead for lead, first in self.games if first.get(point) == self.stone]
        others = [lead for lead, first in self.games if first.get(point) != self.stone]
        gain = (fmean(own) - fmean(others)) / self.spread if own and others else 0
        evidence = min(len(own), len(others))
        doubt = 1 - abs(self.hold[point])
        return (
            gain * evidence / (evidence + 60)
            + 0.1 * doubt
            + 0.1 * urgency(self.board, point, self.stone) * (doubt + 0.3)
            + 0.1 * self.shape(point) * doubt
        )

    def shape(self, point: int) -> float:
        """Open space is best taken on the third or fourth line, and a move answered nearby."""
        grid, size = grid_of(self.board), isqrt(len(self.board))
        column, row = grid.places[point]

        def distance(other: int) -> int:
            return abs(grid.places[other][0] - column) + abs(grid.places[other][1] - row)

        stones = (each for each in grid.cells if self.board[each] != ".")
        room = min([4, *map(distance, stones)])
        lines = [min(each, size - 1 - each) + 1 for each in (column, row)]
        for_line = {1: -1.0, 2: -0.5, 3: 0.4, 4: 0.4}.get(min(lines), 0.1)
        beside = [self.board[each] for each in grid.neighbours[point]]
        is_clump = self.stone in beside and OTHER[self.stone] not in beside
        is_answer = any(distance(each) < 3 for each in self.view["last"])
        is_corner = room == 4 and max(lines) < 5 and size > 9
        is_shape = is_contested(rings(grid)[point](self.board + EDGE))
        return for_line * (room + 1) * 0.8 + is_corner + 0.7 * is_answer + is_shape - is_clump

    # Counting

    def mark(self, moves: Sequence[Move]) -> Move:
        """It corrects what is surely wrong, in whoever's favour, but plays on only for its own."""
        own, proposed = self.dead_stones(), self.view["dead"]
        if Move("accept_count") not in moves:
            return Move("propose", own)
        if all(abs(self.health(point)) < SURE for point in set(own) ^ set(proposed)):
            return Move("accept_count")
        if any(each.name == "propose" for each in moves):
            return Move("propose", own)
        is_fair = self.lead(owners(self.board, proposed)) >= self.lead(owners(self.board, own))
        return Move("accept_count" if is_fair else "play_on")


class Medium(Player):
    name, playouts = "Medium", 80


class Easy(Player):
    name, playouts = "Easy", 2


class Hard(Player):
    name, playouts = "Hard", 100_000
