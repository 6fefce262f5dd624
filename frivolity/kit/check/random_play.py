"""Random play, with departures, suspensions, restarts and wrong moves along the way."""

from collections.abc import Iterator
from random import Random

from frivolity.game import Move
from frivolity.kit.check.generated_inputs import CLOCK_SECONDS, UnlistedMoves, variants
from frivolity.kit.check.script import Action, Step
from frivolity.kit.check.trial import Trial

_EARLY = 25
"""After this many turns other events grow rarer, since each costs more as a game grows longer."""


class RandomPlay:
    def __init__(self, trial: Trial, random: Random) -> None:
        self._trial = trial
        self._random = random
        self._unlisted = UnlistedMoves(trial.ruleset, random)
        self._latest: dict[str, Move] = {}

    def play_expected_moves(self, turns: int) -> None:
        """Make expected moves and nothing else, until the game ends or the turns run out."""
        self._trial.take(Step(Action.RESUME))
        for _ in range(turns):
            if self._trial.over:
                return
            self._turn()

    def play(self, turns: int) -> None:
        """Each game has only some kinds of event, so that no kind hides what another shows."""
        trial, random = self._trial, self._random
        occasional = [self._optional, self._pause, self._absence, self._restart]
        occasional.append(self._forfeit if trial.script.terms else self._suspension)
        rates = {event: 0.08 for event in occasional if random.random() < 0.5}
        rates |= {self._look: 0.4, self._wrong_moves: random.choice([0, 0.5, 0.5]), self._bot: 0.02}
        rates |= {self._compare: 0.15, self._odd_arguments: 0.03, self._out_of_turn: 0.1}
        for step in (*self._look(), *self._compare()):
            trial.take(step)
        for turn in range(turns):
            for event, rate in rates.items():
                if not trial.over and random.random() < rate * _EARLY / max(turn, _EARLY):
                    for step in event():
                        trial.take(step)
                        if trial.over:
                            break
            if trial.over:
                return
            self._turn()

    def _turn(self) -> None:
        trial = self._trial
        seat = self._waited_for()
        if seat is None:
            trial.take(Step(Action.WAIT, detail=trial.next_timer()))
            return
        if not trial.occupant(seat):
            trial.take(Step(Action.RETURN, seat))
        self._unlisted.learn(trial.moves(seat))
        self._latest[seat] = self._choose(trial.expected(seat))
        trial.take(Step(Action.PLAY, seat, self._latest[seat]))

    def _waited_for(self) -> str | None:
        seats = self._trial.needed
        self._random.shuffle(seats)
        return next(filter(self._trial.expected, seats), None)

    def _choose(self, moves: list[Move]) -> Move:
        """Seats often copy the others' moves, or a vote among many would never be decided."""
        if len(self._latest) > 2 and self._random.random() < 0.7:
            latest = list(self._latest.values())
            if followed := [move for move in latest if move in moves]:
                return max(followed, key=followed.count)
        return self._random.choice(moves)

    def _any_seat(self) -> str:
        return self._random.choice(list(self._trial.humans))

    # What happens between moves.

    def _look(self) -> Iterator[Step]:
        yield Step(Action.LOOK)

    def _compare(self) -> Iterator[Step]:
        yield Step(Action.COMPARE, detail=self._random.getrandbits(32))

    def _restart(self) -> Iterator[Step]:
        yield Step(Action.RESTART)

    def _pause(self) -> Iterator[Step]:
        yield Step(Action.WAIT, detail=self._random.choice([0.25, 1, 10, 100]))
        if self._trial.match.context.timers and self._random.random() < 0.3:
            yield Step(Action.WAIT, detail=self._trial.next_timer())

    def _optional(self) -> Iterator[Step]:
        seat = self._any_seat()
        if moves := [move for move in self._trial.moves(seat) if move.optional]:
            yield Step(Action.PLAY, seat, self._random.choice(moves))

    def _wrong_moves(self) -> Iterator[Step]:
        for seat in (self._any_seat(), self._waited_for() or self._any_seat()):
            self._unlisted.learn(self._trial.moves(seat))
            move = self._unlisted.any_move()
            if move and move not in self._trial.moves(seat):
                yield Step(Action.TRY, seat, move)

    def _odd_arguments(self) -> Iterator[Step]:
        seat = self._waited_for() or self._any_seat()
        by_name = {move.name: move for move in self._shuffled(self._trial.moves(seat))}
        for listed in by_name.values():
            for move in self._shuffled(variants(listed)):
                if move not in self._trial.moves(seat):
                    yield Step(Action.TRY, seat, move)

    def _out_of_turn(self) -> Iterator[Step]:
        seat, mover = self._any_seat(), self._waited_for()
        if mover and not self._trial.expected(seat):
            by_name = {move.name: move for move in self._shuffled(self._trial.expected(mover))}
            yield from (Step(Action.TRY, seat, move) for move in by_name.values())

    def _shuffled(self, moves: list[Move]) -> list[Move]:
        return self._random.sample(moves, len(moves))

    def _bot(self) -> Iterator[Step]:
        """Only the game's own bots are its author's to mend."""
        bots = self._trial.ruleset.bots.values()
        if own := [bot for bot in bots if not bot.__module__.startswith("frivolity.game.")]:
            for seat in filter(None, [self._waited_for(), self._any_seat()]):
                yield Step(Action.CONSULT, seat, self._random.choice(own))

    def _absence(self) -> Iterator[Step]:
        seat = self._any_seat()
        if seat in self._trial.absent:
            yield Step(Action.RETURN, seat)
        else:
            yield Step(Action.LEAVE, seat)
            if self._random.random() < 0.5:
                yield Step(Action.WAIT, detail=1)

    def _forfeit(self) -> Iterator[Step]:
        out_of_time = Step(Action.WAIT, detail=2 * CLOCK_SECONDS)
        yield self._random.choice([Step(Action.RESIGN, self._any_seat()), out_of_time])

    def _suspension(self) -> Iterator[Step]:
        meanwhile = [
            Step(Action.SWAP, self._any_seat(), self._any_seat()),
            Step(Action.WAIT, detail=3600),
            Step(Action.RESTART),
        ]
        yield Step(Action.SUSPEND)
        yield from self._random.sample(meanwhile, self._random.randint(0, len(meanwhile)))
        yield from (Step(Action.LOOK), Step(Action.RESUME), Step(Action.LOOK))
