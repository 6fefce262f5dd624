"""The clock of a stored game that has `minutes` and no terms, which ran on the game's timers."""

from frivolity.game import Game

TICK = 0.001


class TimerClock:
    """Each seat's timer is named after it."""

    def __init__(self, seats: tuple[str, ...], seconds: float, increment: int) -> None:
        self.left = dict.fromkeys(seats, seconds)
        """As of when each clock last stopped."""
        self.increment = increment

    def start(self, game: Game, seat: str) -> None:
        game.set_timer(seat, self.left[seat])

    def press(self, game: Game, seat: str) -> None:
        self.left[seat] = max(self.read(game)[seat], TICK) + self.increment
        game.cancel_timer(seat)

    def read(self, game: Game) -> dict[str, float]:
        running = {seat: time for seat in self.left if (time := game.time_left(seat)) is not None}
        return {seat: round(seconds, 3) for seat, seconds in (self.left | running).items()}
