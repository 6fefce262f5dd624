from collections.abc import Iterable

from frivolity.games.openspiel.bridge.bot import Easy, Hard, Medium
from frivolity.games.openspiel.hands import SUIT_LETTERS, CardTableGame, Play
from frivolity.games.openspiel.plain import cards
from frivolity.protocol.values import Value


class Bridge(cards.Bridge, CardTableGame):
    bots = (Medium, Easy, Hard)

    def open_players(self) -> Iterable[int]:
        """The dummy, from the opening lead."""
        return [(self._contract()[0] + 2) % 4] if self._plays() else ()

    def show_table(self) -> dict[str, Value]:
        calls = self._calls()
        if calls[-3:] != ["Pass"] * 3 or set(calls) == {"Pass"}:
            return {"calls": calls, "declarer": ""}
        declarer, bid, doubling = self._contract()
        trumps = bid[1:].translate(SUIT_LETTERS)
        return {
            "calls": calls,
            "declarer": self.players[declarer],
            "contract": [bid, doubling],
            **self.show_tricks(self._plays(), 4, trumps, {}),
        }

    def _calls(self) -> list[str]:
        """North makes the first."""
        return [step.text for step in self.moves_made() if not self.cards_of(step)]

    def _contract(self) -> tuple[int, str, int]:
        """The declarer, the last bid, and how many times it is doubled."""
        calls = self._calls()
        last = max(number for number, call in enumerate(calls) if call[0].isdigit())
        first = next(n for n in range(last % 2, last + 1, 2) if calls[n][1:] == calls[last][1:])
        return first % 4, calls[last], sum(call.endswith("Dbl") for call in calls[last:])

    def _plays(self) -> list[Play]:
        """By who held each card, since the declarer plays the dummy's."""
        holders = {card: player for n in range(52) for player, card in self.picked_up(n)}
        return [(self.players[holders[card]], card) for card in self.face_up()]
