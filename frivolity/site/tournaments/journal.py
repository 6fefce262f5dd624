"""A tournament's journal: what can happen to one, and the state that follows from it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import msgspec
from msgspec import Struct

from frivolity.protocol.problems import Problem
from frivolity.site.tournaments.messages import State
from frivolity.site.tournaments.plan import Plan
from frivolity.tournament import changes
from frivolity.tournament.model import Ending, Game, Result, Round, Tournament

UNSCHEDULED = 1e11
"""As the time of a start, so that lists put it last."""


class Board(NamedTuple):
    """Both count from 1."""

    round: int
    number: int


class _Entry(Struct, kw_only=True, omit_defaults=True, tag_field="kind", tag=str.lower):
    time: float
    by: str | None = None
    """The account of an organiser who did it, which is empty for the command."""


class Entered(_Entry):
    player: str
    rating: int = 0


class Withdrew(_Entry):
    player: str


class Forbade(_Entry):
    one: str
    other: str


class Started(_Entry):
    pass


class Paused(_Entry):
    pass


class Resumed(_Entry):
    pass


class Paired(_Entry):
    round: Round
    uptime: float
    """The parlor's, so that an outage takes no time from the games."""


class Seated(_Entry):
    board: Board
    table: str


class Ended(_Entry):
    board: Board
    result: Result
    table: str = ""
    game_id: str = ""


class Finished(_Entry):
    reason: Ending


class Cancelled(_Entry):
    pass


Entry = (
    Entered
    | Withdrew
    | Forbade
    | Started
    | Paused
    | Resumed
    | Paired
    | Seated
    | Ended
    | Finished
    | Cancelled
)

_STATES: dict[type[Entry], State] = {
    Started: "running",
    Paused: "paused",
    Resumed: "running",
    Finished: "finished",
    Cancelled: "cancelled",
}
_decode = msgspec.json.Decoder(Entry).decode


class Summary(NamedTuple):
    state: State
    time: float
    players: int


class Progress:
    """One tournament, as far as its journal has been stored."""

    def __init__(self, tournament_id: str, plan: Plan) -> None:
        self.id = tournament_id
        self.plan = plan
        self.tournament = Tournament(plan.settings)
        self.length = 0
        self.summary = Summary("coming", plan.starts or UNSCHEDULED, 0)
        self.started: float | None = None
        self.ending: Ending | None = None
        self.in_play: dict[Board, float] = {}
        """Oldest first, each with the parlor's uptime at which it is settled."""
        self.without_table: dict[Board, None] = {}
        self.boards_of: dict[str, list[Board]] = defaultdict(list)
        """Each player's, in play or not."""
        self.game_ids: dict[Board, str] = {}
        self.break_ends = 0.0
        self.entries_by: Counter[str] = Counter()
        self.acts: list[Entry] = []
        self.trouble: Problem | None = None
        """Why its tables cannot be made. This alone is not stored."""
        self._unfinished: Counter[int] = Counter()

    @property
    def state(self) -> State:
        return self.summary.state

    @property
    def is_over(self) -> bool:
        return self.state in ("finished", "cancelled")

    @property
    def ends(self) -> float | None:
        """After this no round is paired."""
        plan = self.plan
        is_timed = plan.settings.format == "arena" and self.started
        ends = [plan.last_day, self.started and is_timed and self.started + 60 * plan.minutes]
        return min(filter(None, ends), default=None)

    def game(self, board: Board) -> Game:
        return self.tournament.rounds[board.round - 1].games[board.number - 1]

    def has(self, board: Board) -> bool:
        rounds = self.tournament.rounds
        return 0 < board.round <= len(rounds) and 0 < board.number <= len(
            rounds[board.round - 1].games
        )

    def seats(self, board: Board) -> dict[str, str]:
        return dict(zip(self.plan.seat_names, self.game(board).players, strict=False))

    def is_playing(self, player: str) -> bool:
        """Whether they have entered and are not withdrawn."""
        entrant = self.tournament.entrants.get(player)
        return bool(entrant and not entrant.is_withdrawn)

    def key(self, board: Board) -> str:
        """Of its table."""
        return f"tournament {self.id} {board.round} {board.number}"

    def board_with(self, key: str) -> Board | None:
        board = board_in(key)
        return board if board and self.key(board) == key and self.has(board) else None

    def check(self, entry: Entry) -> None:
        """Raise the `Problem` that the format has with it, and change nothing."""
        trial = self.tournament.snapshot()
        if isinstance(entry, Entered | Withdrew) and entry.player in trial.entrants:
            trial.entrants[entry.player] = copy(trial.entrants[entry.player])
        if isinstance(entry, Ended):
            changes.record(trial, Game(self.game(entry.board).players, Result()), entry.result)
        else:
            _change_field(trial, entry)

    def summary_after(self, entries: Sequence[Entry]) -> Summary:
        state, time, players = self.summary
        for entry in entries:
            state = _STATES.get(type(entry), state)
            if isinstance(entry, Started | Finished | Cancelled):
                time = entry.time
            elif isinstance(entry, Entered):
                players += entry.player not in self.tournament.entrants
            elif isinstance(entry, Withdrew):
                players -= not self.tournament.rounds
        return Summary(state, time, players)

    def follow(self, start: int, stored: Sequence[str]) -> None:
        """Apply those of the entries from number `start` that are new."""
        for each in stored[self.length - start :]:
            self._apply(_decode(each))

    def _apply(self, entry: Entry) -> None:
        self.summary = self.summary_after([entry])
        self.length += 1
        if entry.by is not None:
            self.acts.append(entry)
        _change_field(self.tournament, entry)
        match entry:
            case Entered():
                self.entries_by[entry.player] += 1
            case Started():
                self.started = entry.time
            case Paired():
                self._add_round(entry)
            case Seated():
                self.game(entry.board).table = entry.table
                self.without_table.pop(entry.board, None)
            case Ended():
                self._end_game(entry)
            case Finished():
                self.ending = entry.reason
            case Cancelled():
                self.in_play, self.without_table = {}, {}

    def _add_round(self, entry: Paired) -> None:
        self.tournament.rounds.append(entry.round)
        for number, game in enumerate(entry.round.games, 1):
            if game.result is None:
                board = Board(len(self.tournament.rounds), number)
                self.in_play[board] = entry.uptime + self.plan.game_seconds
                self.without_table[board] = None
                self._unfinished[board.round] += 1
                for player in game.players:
                    self.boards_of[player].append(board)

    def _end_game(self, entry: Ended) -> None:
        board, game = entry.board, self.game(entry.board)
        changes.record(self.tournament, game, entry.result)
        game.table = game.table or entry.table
        if entry.game_id:
            self.game_ids[board] = entry.game_id
        self.without_table.pop(board, None)
        if self.in_play.pop(board, None) is not None:
            self._unfinished[board.round] -= 1
            if not self._unfinished[board.round] and self.plan.settings.format != "arena":
                self.break_ends = entry.time + self.plan.break_seconds


def board_in(key: str) -> Board | None:
    numbers = key.split()[2:]
    return Board(*map(int, numbers)) if len(numbers) == 2 and "".join(numbers).isdecimal() else None


def dump(entry: Entry | Plan) -> str:
    return msgspec.json.encode(entry).decode()


def _change_field(tournament: Tournament, entry: Entry) -> None:
    """No name is stored, so that a deleted member's leaves no trace."""
    match entry:
        case Entered():
            changes.enter(tournament, entry.player, "", entry.rating)
        case Withdrew():
            changes.withdraw(tournament, entry.player)
        case Forbade():
            changes.forbid(tournament, entry.one, entry.other)
