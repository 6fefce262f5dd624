"""What a page shows of one game, kept past the game's end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from frivolity.client.model import Play, TableModel
from frivolity.protocol.values import Value
from frivolity.site.names import told_apart


@dataclass
class GameNotes:
    play: Play
    facts: dict[str, Value] = field(default_factory=dict)
    """The reply to `frivolity.get_game`."""
    seat: str | None = None
    names: dict[str, str] = field(default_factory=dict)
    """Who last held each seat, even if they have left."""
    options: dict[str, Value] = field(default_factory=dict)
    record: Value = None
    """Once it is over: its record, or false if that is not for this visitor to see."""
    ending: Value = None
    """The item of news that says why it ended."""

    def follow(self, table: TableModel, me: str, name_of: Callable[[str], str]) -> None:
        """Call it at each update while the game lasts."""
        self.facts, self.options = table.latest["game"], table.latest["options"]
        self.seat = table.seats.get(me)
        for seat, accounts in self.facts.get("holders", {}).items():
            if accounts and seat not in self.names:
                self.names[seat] = name_of(accounts[-1])
        present: dict[str, list[str]] = {}
        for jid, seat in table.seats.items():
            present.setdefault(seat, []).append(name_of(jid))
        self.names |= {seat: " & ".join(names) for seat, names in present.items()}

    def describe(self, seats: Sequence[str]) -> Value:
        return {
            "facts": self.facts,
            "seat": self.seat,
            "names": told_apart({seat: self.names[seat] for seat in seats if seat in self.names}),
            "options": self.options,
            "over": self.play.over,
            "record": self.record,
            "ending": self.ending,
        }
