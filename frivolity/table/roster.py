"""Who is at a table, and where."""

from dataclasses import dataclass

from frivolity.protocol import jids
from frivolity.protocol.errors import Refusal


@dataclass(slots=True)
class Participant:
    jid: str
    is_bot: bool = False
    present: bool = True
    """An absent player is remembered only for their claim to `seat`."""
    listening: bool = False
    """Whether they have called `send_state` since they arrived."""
    seat: str | None = None
    ready: bool = False
    held: str | None = None
    """During a suspension, the seat they had when play stopped."""
    asking_for: str | None = None
    """The seat that they have asked to share."""
    knows_terms: bool = False
    """Whether they were in the room when the referee stated the terms."""


class Roster(dict[str, Participant]):
    __slots__ = ()

    def require(self, jid: str) -> Participant:
        """The one at this address, who must be in the room."""
        player = self.get(jid)
        if not (player and player.present):
            raise Refusal("volity.jid_not_present", jid)
        return player

    def present(self) -> list[Participant]:
        return [player for player in self.values() if player.present]

    def seated(self) -> list[Participant]:
        return [player for player in self.values() if player.present and player.seat]

    def occupied(self) -> set[str]:
        return {player.seat for player in self.values() if player.present and player.seat}

    def taken(self) -> set[str]:
        """The seats that are occupied, or kept for someone who is away."""
        return {player.seat for player in self.values() if player.seat}

    def people_with_seats(self) -> list[Participant]:
        """Present or not."""
        return [player for player in self.values() if player.seat and not player.is_bot]

    def seats_of_people(self) -> set[str]:
        return {player.seat for player in self.people_with_seats() if player.seat}

    def listeners(self) -> list[Participant]:
        return [player for player in self.values() if player.listening]

    def has_seated_human(self) -> bool:
        return any(not player.is_bot for player in self.seated())

    def clear_readiness(self) -> None:
        for player in self.values():
            player.ready = False

    def forget_the_absent(self) -> None:
        for jid in [player.jid for player in self.values() if not player.present]:
            del self[jid]

    def same_person(self, player: Participant) -> list[Participant]:
        """The other resources of a human's account. Bots share an account, so they have none."""
        account = jids.bare(player.jid)
        return [
            other
            for other in self.values()
            if other is not player
            and not (player.is_bot or other.is_bot)
            and jids.bare(other.jid) == account
        ]
