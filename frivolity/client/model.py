"""A table as one player knows it from the referee's calls. It does no I/O."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from frivolity.game.game import Call
from frivolity.protocol.states import State
from frivolity.protocol.values import Value

MAX_SETUP_CALLS = 200

_STATES = list(State)
_STATE_AFTER = {
    "start_game": State.ACTIVE,
    "resume_game": State.ACTIVE,
    "suspend_game": State.SUSPENDED,
    "end_game": State.SETUP,
}
_SETTINGS = {"language", "show_table", "record_games", "kill_game", "timeout", "timeout_reaction"}
_CLEAR_READINESS = {*_SETTINGS, *_STATE_AFTER, "receive_state", "player_sat", "player_stood"}


@dataclass
class HeardGame:
    """One game. It outlasts its end, so that a client can go on showing the last position."""

    calls: list[Call] = field(default_factory=list)
    """The ruleset's calls. A burst replaces the list, and anything else only adds to it."""
    over: bool = False


class TableModel:
    def __init__(self) -> None:
        self.state = State.SETUP
        self.seats: dict[str, str] = {}
        """The seat of each seated player."""
        self.ready: set[str] = set()
        self.required: list[str] = []
        self.settings: dict[str, Value] = {}
        self.play: HeardGame | None = None
        self.is_current = False
        """Whether we have had a whole burst, and have missed nothing since."""
        self.latest: defaultdict[str, Value] = defaultdict(dict)
        """For a subscriber, each member of `frivolity.update`, such as `moves` and `view`."""
        self.is_settled = False
        """Whether the last call was the update with which an event ends."""
        self._setup_calls: list[Call] = []
        self._calls = self._setup_calls
        """Where the ruleset's calls go now: they speak of options or of a game."""

    @property
    def in_game(self) -> bool:
        return bool(self.play and not self.play.over)

    def known_calls(self) -> list[Call]:
        """The ruleset's calls that still hold: the options, then the game in progress."""
        return self._setup_calls + ([] if self._calls is self._setup_calls else self._calls)

    def receive(self, method: str, args: Sequence[Value]) -> None:
        namespace, _, name = method.partition(".")
        self.is_settled = False
        if method == "frivolity.update" and args and isinstance(args[0], dict):
            self.latest.update(args[0])
            self.is_settled = not self.latest.pop("more", False)
        elif namespace == "game":
            self._calls.append(Call(name, *args))
            if self.state is State.SETUP:
                del self._setup_calls[:-MAX_SETUP_CALLS]
        elif namespace == "volity":
            self.state = _STATE_AFTER.get(name, self.state)
            if name in _CLEAR_READINESS:
                self.ready.clear()
            self._follow(name, args)

    def _follow(self, name: str, args: Sequence[Value]) -> None:
        match name, args:
            case "receive_state", [{"state": state}] if state in _STATES:
                self.state, self.is_current = State(state), False
                self.seats, self.required, self.settings = {}, [], {}
                self._calls = self._setup_calls = []
                if self.state is State.SETUP and self.in_game:
                    self.play = None  # We have missed its end.
            case "state_sent", _:
                self.is_current = True
            case "game_activity" | "game_validation", [state] if state in _STATES:
                self.state = State(state)
            case "game_has_started", _ if self.play and self.in_game:
                self._calls = self.play.calls = []
            case "start_game" | "game_has_started", _:
                self.play = HeardGame()
                self._calls = self.play.calls
            case "end_game", _ if self.play:
                self.play.over, self.settings["kill_game"] = True, False
                self._calls = self._setup_calls
            case "required_seat_list", [list(seats)]:
                self.required = seats
            case "player_sat", [str(jid), str(seat)]:
                self.seats[jid] = seat
            case "player_stood", [str(jid)]:
                self.seats.pop(jid, None)
            case "player_ready", [str(jid)]:
                self.ready.add(jid)
            case "player_unready", [str(jid)]:
                self.ready.discard(jid)
            case _, [_, value] if name in _SETTINGS:
                self.settings[name] = value
