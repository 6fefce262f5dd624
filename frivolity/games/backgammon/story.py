"""The latest turns of a match, as its view lists them."""

from typing import Any

LENGTH = 16


class Story:
    def __init__(self) -> None:
        self.entries: list[dict[str, Any]] = []
        self.rolls = 0
        """How many the match has had, which tells one turn from another with the same dice."""

    def hear(self, name: str, *args: Any) -> None:
        match name, *args:
            case "rolled", seat, roll:
                self.rolls += 1
                self.add(seat=seat, event="rolled", roll=roll, steps=[], unplayed=[])
            case "moved", _, start, end, hit, _:
                self.entries[-1]["steps"].append({"start": start, "end": end, "hit": hit})
            case "cannot_move", _, dice:
                self.entries[-1]["unplayed"] = dice
            case "doubled" | "took", seat, value:
                self.add(seat=seat, event=name, value=value)
            case "game_won", seat, points, reason, _:
                self.add(seat=seat, event="won", value=points, reason=reason)

    def add(self, **entry: object) -> None:
        self.entries = [*self.entries, entry][-LENGTH:]
