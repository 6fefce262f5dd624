"""All that a table knows. The modules beside this one are the rules that change it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from frivolity.game.game import Call, Viewer
from frivolity.game.ruleset import Ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.protocol.states import IN_PLAY, NEXT, State
from frivolity.protocol.values import Value
from frivolity.protocol.views import GameFacts
from frivolity.table import wording
from frivolity.table.access import Access
from frivolity.table.current_game import CurrentGame
from frivolity.table.effects import Effect, Say, Send
from frivolity.table.match import Match
from frivolity.table.roster import Participant, Roster
from frivolity.table.settings import Policy, Settings
from frivolity.table.setup import Outline, Setup

MAX_NEWS = 12
PUBLIC = ""
"""Among `Views.places`, everyone who has no place of their own."""


@dataclass(slots=True)
class LastGame:
    """A game that has ended, kept for its final views until the next begins. It is not stored."""

    match: Match
    viewers: dict[str, Viewer]
    """By JID, whose secrets each player could see at the end."""
    clocks: dict[str, float]
    """What `CLOCKS` stood for at the end."""


@dataclass(slots=True)
class OwnBot:
    uri: str
    stands_in_for: str | None = None


@dataclass(slots=True)
class Booking:
    """The game that a table was made for, until it ends. `booking.py` has its rules."""

    seats: dict[str, str]
    """The account that each is for."""
    agreed: set[str]
    origin: dict[str, str]
    has_open_seats: bool
    locks_terms: bool
    locks_options: bool
    starts_at_once: bool
    start_within: float
    missing: list[str] = field(default_factory=list)
    """Once the table has closed with no game, the seats that declined or did not come."""


@dataclass(slots=True)
class Place:
    """How far one viewer has come."""

    number: int
    since: int
    """The number at which their seat's position began. A move for an earlier one is stale."""
    answers: list[str] = field(default_factory=list)
    """Digests of their latest moves, each with the number that it answered."""


@dataclass(slots=True)
class Views:
    """For the numbered views. Only `places` and who watches are stored."""

    places: dict[str, Place] = field(default_factory=dict)
    watchers: dict[str, int] = field(default_factory=dict)
    """Each with how many calls it has had since the game last described itself."""
    shown: dict[str, dict[str, object]] = field(default_factory=dict)
    game: GameFacts | None = None
    holders: dict[str, list[str]] = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)


class Table:
    """Times are the table's own: seconds for which its referee has been in the room."""

    def __init__(self, referee: str, ruleset: Ruleset, policy: Policy, creator: str = "") -> None:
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
        self.terms = policy.terms
        self.access = Access(creator)
        self.kept_open = False
        self.reserved: dict[str, str] = {}
        """In setup, the seats that are kept for an account."""
        self.booking: Booking | None = None
        self.last_seats: dict[str, str] = {}
        """Until a rematch, the last game's seats, each with any account to challenge to it."""
        self.news: list[dict[str, Value]] = []
        self.options = ruleset.with_defaults({})
        self.outline = Outline((), ())
        self.players = Roster()
        self.subscribers: dict[str, dict[str, object]] = {}
        """Those who get `frivolity.update`, each with what it is known to have."""
        self.views = Views()
        self.bots: dict[str, OwnBot] = {}
        self.deadlines: dict[str, float] = {}
        self.playing: CurrentGame | None = None
        self.match: Match | None = None
        self.last_game: LastGame | None = None
        self.held_by: Fault | None = None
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

    @property
    def out_of_game(self) -> set[str]:
        return {*self.eliminated, *self.playing.forfeited} if self.playing else set()

    @property
    def is_visible(self) -> bool:
        """Whether strangers may find the table in a list."""
        return self.settings.show_table and not self.access.private

    @property
    def starts_without_players(self) -> bool:
        """Whether one who is not in the room can be ready."""
        is_due = bool(self.booking and self.booking.starts_at_once and not self.playing)
        return is_due or self.terms.is_slow

    def seats_reserved_for(self, player: Participant) -> list[str]:
        return [seat for seat, account in self.reserved.items() if account == jids.bare(player.jid)]

    def seats_of_own_bots(self) -> set[str]:
        """The seats that only the parlor's bots hold, or those of its own factories."""

        def is_own(player: Participant) -> bool:
            is_from_factory = player.is_bot and self.policy.is_own_factory(jids.bare(player.jid))
            return is_from_factory or player.jid in self.bots

        return self.players.taken() - {p.seat for p in self.players.values() if not is_own(p)}

    def is_being_verified(self, player: Participant) -> bool:
        """If so, news of their seat waits: it would clear the readiness that clients vouch for."""
        is_agreed = self.terms.is_slow or bool(self.booking and not self.playing)
        return self.state is State.AUTHORIZING and player.ready and not is_agreed

    def viewer(self, player: Participant) -> Viewer:
        """Whose secrets a player may see. A seat taken while play has stopped shows none."""
        if self.last_game:
            return self.last_game.viewers.get(player.jid)
        return player.seat if self.state in IN_PLAY else player.held

    def in_order(self, seats: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(set(seats).__contains__, self.ruleset.seats))

    def vacancies(self) -> list[str]:
        """The seats that the game needs and nobody is in. Nobody leaves a slow game."""
        assert self.playing
        covered = self.players.taken() if self.terms.is_slow else self.players.occupied()
        covered |= self.out_of_game
        return [seat for seat in self.playing.history if seat not in covered]

    def setup(self) -> Setup:
        seats = self.playing.history if self.playing else self.players.taken()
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

    def announce_seat(self, player: Participant, *, unreadies: bool = True) -> None:
        """Clients take this to clear all readiness. Where it does not, they are told it again."""
        if player.present and player.seat:
            self.broadcast("volity.player_sat", player.jid, player.seat)
        else:
            self.broadcast("volity.player_stood", player.jid)
        if unreadies and not self.terms.is_slow:
            self.players.clear_readiness()
        for each in self.players.seated():
            if each.ready:
                self.broadcast("volity.player_ready", each.jid)

    def unready_aloud(self) -> None:
        """For changes that clients do not know to clear readiness."""
        for player in self.players.seated():
            if player.ready:
                self.broadcast("volity.player_unready", player.jid)
        self.players.clear_readiness()

    @property
    def hold(self) -> str:
        """Why the game is on hold, in words, if it is."""
        return self.held_by.text if self.held_by else ""

    def news_in_words(self) -> list[dict[str, Value]]:
        """With `said`, for each item that the room's chat was told."""
        worded = ((item, wording.said(item, self.ruleset.knows_turns)) for item in self.news)
        return [item | {"said": said} if said else item for item, said in worded]

    def note(self, kind: str, **members: Value) -> None:
        """Add to the news."""
        number = self.news[-1]["number"] + 1 if self.news else 1
        item = {"number": number, "kind": kind, **members}
        self.news = [*self.news, item][-MAX_NEWS:]
        self.changed = True
        if said := wording.said(item, self.ruleset.knows_turns):
            self.effects.append(Say(said))
