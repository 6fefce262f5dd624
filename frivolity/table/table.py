"""All that a table knows. The modules beside this one are the rules that change it."""

from collections.abc import Iterable
from dataclasses import dataclass

from frivolity.game.calls import Call
from frivolity.game.context import Viewer
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.states import IN_PLAY, NEXT, State
from frivolity.protocol.values import Value
from frivolity.table.effects import Effect, Send
from frivolity.table.match import Match
from frivolity.table.roster import Participant, Roster
from frivolity.table.settings import Policy, Settings
from frivolity.table.setup import Outline, Setup


@dataclass(slots=True)
class Playing:
    """The table's own account of the game in progress."""

    id: str
    history: dict[str, list[str]]
    """For each game seat, in order, the bare JIDs that have held it."""
    epoch: float
    """The table's time minus the game's, which falls behind in suspensions."""
    paused_at: float = 0.0
    confirmed: bool = False
    reacted: bool = False
    """Whether bots have been called for everyone who is missing."""


@dataclass(slots=True)
class LastGame:
    """A game that has ended, kept for its final views until the next begins. It is not stored."""

    match: Match
    viewers: dict[str, Viewer]
    """By JID, whose secrets each player could see at the end."""


@dataclass(slots=True)
class OwnBot:
    uri: str
    stands_in_for: str | None = None


class Table:
    """Times are the table's own: seconds for which its referee has been in the room."""

    def __init__(self, referee: str, ruleset: Ruleset, policy: Policy) -> None:
        self.referee = referee
        self.ruleset = ruleset
        self.policy = policy
        self.now = 0.0
        self.state = State.SETUP
        self.settings = Settings(
            language=policy.language,
            show_table=policy.visible,
            timeout=policy.timeout,
            timeout_reaction=policy.timeout_reaction,
        )
        self.options = ruleset.with_defaults({})
        self.outline = Outline((), ())
        self.players = Roster()
        self.subscribers: dict[str, dict[str, object]] = {}
        """Those who get `frivolity.update`, each with what it is known to have."""
        self.bots: dict[str, OwnBot] = {}
        self.deadlines: dict[str, float] = {}
        self.playing: Playing | None = None
        self.match: Match | None = None
        self.last_game: LastGame | None = None
        self.hold = ""
        """Why `playing` has no `match`: its journal does not replay."""
        self.closed = ""
        """Why the table has closed, once it has."""
        self.games_started = 0
        self.games_completed = 0
        self.bots_started = 0
        self.invitations = 0

        # The outcome of the event in hand.
        self.effects: list[Effect] = []
        self.changed = False

    @property
    def game_time(self) -> float:
        assert self.playing
        time = self.now - self.playing.epoch if self.state in IN_PLAY else self.playing.paused_at
        return round(time, 3)

    @property
    def eliminated(self) -> tuple[str, ...]:
        return self.match.context.eliminated if self.match else ()

    def viewer(self, player: Participant) -> Viewer:
        """Whose secrets a player may see. A seat taken while play has stopped shows none."""
        if self.last_game:
            return self.last_game.viewers.get(player.jid)
        return player.seat if self.state in IN_PLAY else player.held

    def in_order(self, seats: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(set(seats).__contains__, self.ruleset.seats))

    def vacancies(self) -> list[str]:
        """The seats that the game needs and nobody is in."""
        assert self.playing
        covered = self.players.occupied().union(self.eliminated)
        return [seat for seat in self.playing.history if seat not in covered]

    def setup(self) -> Setup:
        seats = self.playing.history if self.playing else self.players.occupied()
        return Setup(self.ruleset, self.policy.guard, self.options, self.in_order(seats))

    def enter(self, state: State) -> None:
        assert state in NEXT[self.state], f"no way from {self.state} to {state}"
        self.state = state
        self.changed = True

    def broadcast(self, method: str, *args: Value) -> None:
        """Whatever the referee announces, it must also remember."""
        self.changed = True
        self.effects.append(Send([each.jid for each in self.players.listeners()], method, args))

    def broadcast_rules(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self.broadcast(f"game.{call.name}", *call.args)

    def unready_aloud(self) -> None:
        """For changes that clients do not know to clear readiness."""
        for player in self.players.seated():
            if player.ready:
                player.ready = False
                self.broadcast("volity.player_unready", player.jid)
