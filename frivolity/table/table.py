"""All that a table knows. The modules beside this one are the rules that change it."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from frivolity.game.game import Call, Result, Viewer
from frivolity.game.ruleset import Ruleset
from frivolity.i18n import ENGLISH, Words
from frivolity.protocol import jids
from frivolity.protocol.calls import Parameter, Signature
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.standings import Standings
from frivolity.protocol.states import IN_PLAY, NEXT, State
from frivolity.protocol.table_spec import TOURNAMENT
from frivolity.protocol.values import Value
from frivolity.protocol.views import GameFacts, Moves, TableView
from frivolity.table import wording
from frivolity.table.access import Access
from frivolity.table.effects import Effect, Say, Send
from frivolity.table.match import Guard, Match
from frivolity.table.setup import Outline, Setup

# Terms: the clock that players agree on before a game, and whether it is rated

HOUR, DAY = 3600, 86400
LIMITS = {"bank": (1, DAY), "increment": (0, HOUR), "per_move": (1, 30 * DAY)}
FLAGS = ("rated", "takebacks")


@dataclass(frozen=True, slots=True)
class Terms:
    """False for an open table, which has none."""

    bank: int = 0
    increment: int = 0
    per_move: int = 0
    rated: bool = False
    takebacks: bool = False
    """Whether a rated game allows them. Any other does."""

    def __bool__(self) -> bool:
        return bool(self.allowance)

    @property
    def is_slow(self) -> bool:
        return bool(self.per_move)

    @property
    def allowance(self) -> int:
        """The seconds on a clock that has not run yet."""
        return self.bank or self.per_move

    @staticmethod
    def parse(struct: Mapping[str, Value]) -> "Terms":
        """Raises a `Fault` that says what is wrong."""
        given = {name: _member(name, value) for name, value in struct.items()}
        terms = Terms(**given)
        if terms.per_move and given.keys() & {"bank", "increment"}:
            raise Fault.of("two_clocks")
        if not terms and (terms.rated or terms.takebacks or "increment" in given):
            raise Fault.of("clock_needed")
        return terms

    def dump(self) -> dict[str, Value]:
        flags = {name: True for name in FLAGS if getattr(self, name)}
        if self.is_slow:
            return {"per_move": self.per_move, **flags}
        return {"bank": self.bank, "increment": self.increment, **flags} if self else {}


def _member(name: str, value: Value) -> Value:
    if name not in (*LIMITS, *FLAGS):
        raise Fault.of("unknown_term")
    (value,) = Signature(Parameter(name, int if name in LIMITS else bool)).accept([value])
    if name in LIMITS:
        least, most = LIMITS[name]
        if not least <= value <= most:
            raise Fault.of("seconds_range", name=name, least=least, most=most)
    return value


# What the operator decides for all tables, and what the players decide for theirs

Reaction = Literal["throw", "suspend", "bot"]


def is_language(code: str) -> bool:
    return len(code) == 2 and code.isascii() and code.isalpha()


@dataclass(frozen=True)
class Policy:
    parlor: str = ""
    visible: bool = True
    language: str = "en"
    timeout: int = 180
    timeout_reaction: Reaction = "suspend"
    max_timeout: int = 86400
    cleanup_timeout: float = 90
    suspended_timeout: float = 604800
    new_table_timeout: float = 43200
    terms: Terms = field(default_factory=Terms)
    options: dict[str, Value] = field(default_factory=dict)
    """Those that a table begins with, in place of the game's defaults."""
    bots_per_table: int = 30
    invitations_per_table: int = 100
    guard: Guard = nullcontext
    is_guest: Callable[[str], bool] = lambda account: False
    """Whether a bare JID is a guest's, who can play no rated game."""
    is_own_factory: Callable[[str], bool] = lambda account: False
    """Whether a bare JID is that of a factory that the parlor recommends."""
    standings: Standings = field(default_factory=Standings, compare=False)
    push_accounts: Set[str] = field(default=frozenset(), compare=False)
    """The bare JIDs of those who are told of live games too."""


@dataclass(slots=True)
class Settings:
    language: str = Policy.language
    show_table: bool = True
    record_games: bool = True
    timeout: int = Policy.timeout
    timeout_reaction: Reaction = Policy.timeout_reaction
    kill_game: bool = False

    def announced(self) -> dict[str, Value]:
        """Each under the name of the call that announces it, in a burst's order."""
        return {
            "language": self.language,
            "show_table": self.show_table,
            "record_games": self.record_games,
            "timeout": self.timeout,
            "timeout_reaction": self.timeout_reaction,
            "kill_game": self.kill_game,
        }


# Who is at the table, and where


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
    account: str = field(init=False)

    def __post_init__(self) -> None:
        self.account = jids.bare(self.jid)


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
        account = player.account
        return [
            other
            for other in self.values()
            if other is not player
            and not (player.is_bot or other.is_bot)
            and other.account == account
        ]


# The seats' clocks in a game under terms. All their times are the game's

NOTICE = 15
"""Seconds in which to notice that a game has begun."""
BOT_SHARE = 1 / 30
"""The part of its clock that a bot may spend on one move."""
MOST_CHARGED_TO_A_BOT = 2
"""Seconds for one move: a pause and a search. Any more is a wait for the host's processors."""


class Turn(NamedTuple):
    waiting: Sequence[str] = ()
    secret: bool = False


class Action(NamedTuple):
    """What the clocks need to know of a step of the game."""

    seat: str
    """Empty unless it was a move."""
    is_public: bool
    """Whether the game told the whole table anything."""
    was_expected: bool = False
    reopens_choice: bool = False
    """Whether it was optional, and added to the moves expected of the seat, as withdrawing does."""
    ends_turn: bool | None = None
    """What the game said, if it did."""


@dataclass(slots=True)
class Clocks:
    """A secret turn has clocks of its own, since the banks would show afterwards who had moved."""

    left: dict[str, float]
    """For each seat that has not forfeited, its seconds as of `since`."""
    since: float
    """When those of `waiting` began to run, or will."""
    own_bots: set[str]
    """The seats that only the parlor's bots hold. The host's delays are not theirs to pay for."""
    waiting: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    """The seats that have shown by a move of any kind that they know the game has begun."""
    taken_back: list[str] = field(default_factory=list)
    """The seats that have taken back a move, whose next move earns no time."""
    banks: dict[str, float] | None = None
    """In a secret turn, what `left` was before it."""
    secret_since: float = 0.0
    stopped: dict[str, float] = field(default_factory=dict)
    """What the clocks of the seats that have forfeited last showed."""
    holidays: dict[str, float] = field(default_factory=dict)
    """Until when these seats' clocks stand still."""

    @staticmethod
    def for_new_game(terms: Terms, seats: Sequence[str], own_bots: set[str]) -> "Clocks":
        since = max(NOTICE - terms.per_move, 0)
        return Clocks(dict.fromkeys(seats, terms.allowance), since, own_bots)

    @property
    def is_secret(self) -> bool:
        return self.banks is not None

    def deadlines(self) -> dict[str, float]:
        """When each running clock runs out. That of the parlor's bot never does."""
        return {
            seat: round(self._start(seat) + self.left[seat], 3)
            for seat in self.waiting
            if seat in self.left and seat not in self.own_bots
        }

    def stand_still(self, seat: str, time: float, seconds: float) -> None:
        """Stop a seat's clock for so long from now, in place of any earlier holiday."""
        self.left[seat] = self._read(time)[seat]
        self.holidays[seat] = time + seconds

    def shown(self, terms: Terms, time: float) -> dict[str, float]:
        """What anyone may know. In a secret turn, no seat really has less than this."""
        if self.is_secret:
            return dict.fromkeys(self.left, _run(terms.allowance, self.secret_since, time))
        return self._read(time)

    def remove(self, terms: Terms, time: float, seat: str) -> None:
        self.stopped[seat] = self.shown(terms, time)[seat]
        del self.left[seat]
        if self.banks is not None:
            del self.banks[seat]

    def advance(self, terms: Terms, time: float, turn: Turn, action: Action) -> None:
        """The game has taken a step, and this is now the turn."""
        if self._is_unseen(turn, action):
            return
        self.left = self._read(time)
        if action.seat and action.seat not in self.moved:
            self.moved.append(action.seat)
        all_have_noticed = self.left.keys() <= set(self.moved) and not self.is_secret
        self.since = time if all_have_noticed else max(time, self.since)
        # Otherwise a team could keep a secret turn going for ever by changing its mind.
        if action.is_public or not self.is_secret:
            self._give_time(terms, turn, action)
        self.waiting = list(turn.waiting)
        if turn.secret != self.is_secret:
            self._switch_secrecy(terms)

    def _is_unseen(self, turn: Turn, action: Action) -> bool:
        """A private try within an open turn. The least change to a deadline would show it."""
        is_open = not (self.is_secret or turn.secret)
        goes_on = list(turn.waiting) == self.waiting and not self._ends_turn(turn, action)
        return action.was_expected and not action.is_public and is_open and goes_on

    def _give_time(self, terms: Terms, turn: Turn, action: Action) -> None:
        mover = action.seat
        if mover in self.waiting and self._ends_turn(turn, action):
            if mover in self.taken_back:
                self.taken_back.remove(mover)
            elif mover in self.left:
                self.left[mover] = terms.per_move or self.left[mover] + terms.increment
        newly_waiting = (self.left.keys() - self.waiting).intersection(turn.waiting)
        takes_back = action.reopens_choice or mover in newly_waiting
        self.taken_back = [
            seat
            for seat in turn.waiting
            if seat in self.taken_back or (seat == mover and takes_back)
        ]
        if terms.is_slow:
            self.left |= dict.fromkeys(newly_waiting - {mover}, terms.per_move)

    def _ends_turn(self, turn: Turn, action: Action) -> bool:
        """Unless the game says, a turn lasts while its seat is waited for and no round begins."""
        if action.ends_turn is not None:
            return action.ends_turn
        begins_round = turn.secret != self.is_secret or not set(turn.waiting) <= set(self.waiting)
        is_solitaire = len(self.left) == 1
        return action.seat not in turn.waiting or (
            action.was_expected and (begins_round or is_solitaire)
        )

    def _switch_secrecy(self, terms: Terms) -> None:
        fresh: dict[str, float] = dict.fromkeys(self.left, terms.allowance)
        self.taken_back = []
        if self.banks is None:
            self.banks, self.left, self.secret_since = self.left, fresh, self.since
        else:
            self.left = fresh if terms.is_slow else self.banks
            self.banks = None

    def _read(self, time: float) -> dict[str, float]:
        left = self.left.copy()
        for seat in self.waiting:
            if seat in left:
                start, charged = self._start(seat), left[seat]
                if seat in self.own_bots:
                    charged = min(charged * BOT_SHARE, MOST_CHARGED_TO_A_BOT)
                left[seat] = _run(left[seat], start, min(time, start + charged))
        return left

    def _start(self, seat: str) -> float:
        return max(self.since, self.holidays[seat]) if seat in self.holidays else self.since


def _run(seconds: float, since: float, time: float) -> float:
    return round(max(seconds - max(time - since, 0.0), 0.0), 3)


# The game in progress, and the record that it ends in

Reason = Literal["time", "resigned", "absent"]


class Forfeit(NamedTuple):
    seats: list[str]
    """Those that forfeit at the same moment tie."""
    reason: Reason


MOST_TAKEBACKS = 10
"""In one game. Each is a replay of the game so far, whenever the game is rebuilt."""


@dataclass(slots=True)
class Takeback:
    """A request for one. It lasts until the game's next step."""

    step: int
    """The first entry of the journal to be undone."""
    agreed: list[str]
    """The seat that asked comes first. Empty once it is declined."""


@dataclass(slots=True)
class CurrentGame:
    id: str
    history: dict[str, list[str]]
    """For each game seat, in order, the bare JIDs that have held it."""
    epoch: float
    """The table's time minus the game's, which falls behind while play stands still."""
    paused_at: float = 0.0
    confirmed: bool = False
    reacted: bool = False
    """Whether bots have been called for everyone who is missing."""
    hidden: bool = False
    """Whether the table was private at the start. Making it so later hides no result."""
    clocks: Clocks | None = None
    yet_to_play: list[str] = field(default_factory=list)
    """The seats that have taken no part so far. While there is one, the game does not count."""
    forfeits: list[Forfeit] = field(default_factory=list)
    asking_to_suspend: list[str] = field(default_factory=list)
    suspension_agreed: bool = False
    takeback: Takeback | None = None
    takebacks_made: int = 0
    undoable: dict[str, int | str] = field(default_factory=dict, compare=False)
    """Until the next step, what a seat's takeback would undo: an entry, or a problem's code."""
    fixed_steps: int = 0
    """How many of the journal's entries chance, a timer or a forfeit has made final."""
    has_chance: bool = False
    has_secrets: bool = False
    """Whether viewers have been told different things, or seats have chosen at the same time."""
    offers: dict[str, list[str]] = field(default_factory=dict)
    """In a slow game, the optional moves that another seat's offer has opened to each seat."""
    was_held: bool = False
    """From a hold until the players have been told that it is over."""
    stopped_by_hold: bool = False
    """If so, nobody chose the suspension, and it ends by itself."""
    unattended: int = 0
    """How many steps in a row the game has taken with no person in any seat."""
    returning: dict[str, float] = field(default_factory=dict)
    """After an outage, the seats not yet heard from, and until when each is waited for."""
    returning_checked: float = 0.0
    """The time up to which the wait for them has been given back."""

    @property
    def forfeited(self) -> list[str]:
        return [seat for forfeit in self.forfeits for seat in forfeit.seats]

    def listed_forfeits(self) -> list[dict[str, str]]:
        return [{"seat": s, "reason": each.reason} for each in self.forfeits for s in each.seats]

    def is_aborted(self, result: Result | None) -> bool:
        """Whether to end now is to abort. An open game that is merely cut short is only that."""
        return bool(self.yet_to_play and (self.clocks or result or self.forfeits))

    def outcome(self, result: Result | None, ending: str) -> dict[str, Value]:
        """The members of a record that say how the game went.

        With no result it was cut short and its seats tie, but whoever has forfeited still loses.
        An aborted game is unfinished, and under terms its seats tie.
        """
        places = result.places if result else []
        unplaced = [seat for seat in self.history if not any(seat in place for place in places)]
        places = [*places, unplaced] if unplaced else places
        losers = [each.seats for each in reversed(self.forfeits)]
        aborted = self.is_aborted(result)
        finished = bool(result or losers) and not aborted
        if ending == "forfeit" and result and len(places) == 1:
            del losers[0]  # The rules have called it a draw.
        stayed = [[s for s in place if not any(s in each for each in losers)] for place in places]
        outcome = {"winners": [*filter(None, stayed), *losers], "finished": finished}
        if aborted and self.clocks:
            outcome["winners"] = [list(self.history)]
        if aborted or self.clocks:
            outcome["aborted"] = aborted
        if self.forfeits:
            outcome["notes"] = " ".join(wording.forfeit(*each, Words()) for each in self.forfeits)
        return outcome | (result.extras if result else {})


# The table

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
    maker: str = ""
    """The account that offers the game, if one does."""
    is_exempt: bool = False


@dataclass(slots=True)
class Place:
    """How far one viewer has come."""

    number: int
    since: int
    """The number at which their seat's position began. A move for an earlier one is stale."""
    answers: str = ""
    """A digest and a space for each of their latest moves, with the number that it answered."""


class Private(NamedTuple):
    """The members of a view that are its viewer's own."""

    seat: str | None
    view: dict[str, Value]
    moves: Moves


@dataclass(slots=True)
class Views:
    """For the numbered views. Only `places` and who watches are stored."""

    places: dict[str, Place] = field(default_factory=dict)
    watchers: dict[str, int] = field(default_factory=dict)
    """Each with how many calls it has had since the game last described itself."""
    public: TableView | None = None
    """The members that all were last shown. It has none of a viewer's own."""
    stamps: tuple[int, ...] = ()
    """What is compared in place of the turn and of the timers, which count down."""
    shown: dict[str, tuple[Private, int]] = field(default_factory=dict)
    """Each viewer's own members, and their number."""
    game: GameFacts | None = None
    holders: dict[str, list[str]] = field(default_factory=dict)
    waiting: Sequence[str] = ()


class Table:
    """Times are the table's own: seconds for which its referee has been in the room."""

    __slots__ = (
        "access",
        "booking",
        "bots",
        "bots_started",
        "changed",
        "closed",
        "deadlines",
        "effects",
        "games_completed",
        "games_started",
        "held_by",
        "holidays",
        "invitations",
        "kept_open",
        "last_game",
        "last_seats",
        "match",
        "news",
        "now",
        "options",
        "outline",
        "players",
        "playing",
        "policy",
        "progressed",
        "referee",
        "rematch_of",
        "reserved",
        "ruleset",
        "settings",
        "state",
        "subscribers",
        "terms",
        "views",
        "was_aborted",
    )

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
        self.holidays: dict[str, float] = {}
        """Until when each of these accounts is on holiday from the game in progress."""
        self.reserved: dict[str, str] = {}
        """In setup, the seats that are kept for an account."""
        self.booking: Booking | None = None
        self.last_seats: dict[str, str] = {}
        """Until a rematch, the last game's seats, each with any account to challenge to it."""
        self.was_aborted = False
        """Whether the last game was."""
        self.rematch_of = ""
        """From a rematch until its end, the id of the game before."""
        self.news: list[dict[str, Value]] = []
        self.options = ruleset.with_defaults(policy.options)
        self.outline = Outline((), ())
        self.players = Roster()
        self.subscribers: dict[str, Sequence[int]] = {}
        """Those who get `frivolity.update`, each with the hashes of the members that it has."""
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
        self.progressed = False
        """Whether the clocks, the views' numbers or `yet_to_play` have changed.

        Unlike `changed`, that calls for no review of the table: it only has to be stored.
        """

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
    def allows_holidays(self) -> bool:
        """A tournament's whole field would wait, and one who is losing could outwait the event."""
        is_events = self.booking and self.booking.origin.get("kind") == TOURNAMENT
        return bool(self.playing and self.terms.is_slow and not is_events)

    @property
    def allows_takebacks(self) -> bool:
        return self.terms.takebacks or not self.terms.rated

    @property
    def asking_to_take_back(self) -> list[str]:
        return list(self.playing.takeback.agreed) if self.playing and self.playing.takeback else []

    @property
    def is_visible(self) -> bool:
        """Whether strangers may find the table in a list."""
        return self.settings.show_table and not self.access.private

    @property
    def has_push(self) -> bool:
        """Whether anyone who has a seat, or for whom one is kept, has turned push on."""
        if not (accounts := self.policy.push_accounts):
            return False
        seated = [each.account for each in self.players.values() if each.seat]
        return not accounts.isdisjoint([*seated, *self.reserved.values()])

    @property
    def starts_without_players(self) -> bool:
        """Whether one who is not in the room can be ready."""
        is_due = bool(self.booking and self.booking.starts_at_once and not self.playing)
        return is_due or self.terms.is_slow

    def seats_reserved_for(self, player: Participant) -> list[str]:
        return [seat for seat, account in self.reserved.items() if account == player.account]

    def seats_of_own_bots(self) -> set[str]:
        """The seats that only the parlor's bots hold, or those of its own factories."""

        def is_own(player: Participant) -> bool:
            is_from_factory = player.is_bot and self.policy.is_own_factory(player.account)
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

    @property
    def words(self) -> Words:
        """For the room, in the table's language."""
        language = self.settings.language
        return Words() if language == ENGLISH else Words(language, self.ruleset.folder)

    def news_in_words(self) -> list[dict[str, Value]]:
        """With `said`, for each item that the room's chat was told."""
        knows_turns, english = self.ruleset.knows_turns, Words()
        worded = ((item, wording.said(item, knows_turns, english)) for item in self.news)
        return [item | {"said": said} if said else item for item, said in worded]

    def note(self, kind: str, **members: Value) -> None:
        """Add to the news."""
        number = self.news[-1]["number"] + 1 if self.news else 1
        item = {"number": number, "kind": kind, **members}
        self.news = [*self.news, item][-MAX_NEWS:]
        self.changed = True
        words = self.words
        if said := wording.said(item, self.ruleset.knows_turns, words):
            self.effects.append(Say(said))
            if words.language != ENGLISH:  # The table's language and the catalogues can change.
                item["said"] = said
