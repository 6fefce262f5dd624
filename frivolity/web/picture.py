"""What one player has heard of a table, beyond what any `Visit` keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from frivolity.protocol.states import State
from frivolity.protocol.values import Value

_SETTINGS = {"language", "show_table", "record_games", "kill_game", "timeout", "timeout_reaction"}
_CLEAR_READINESS = _SETTINGS | {
    *("receive_state", "player_sat", "player_stood"),
    *("start_game", "resume_game", "suspend_game", "end_game"),
}


@dataclass
class Play:
    """One game. It outlasts its end, so that the last position stays on the board."""

    calls: list[Value] = field(default_factory=list)
    facts: dict[str, Value] = field(default_factory=dict)
    """The reply to `frivolity.get_game`."""
    seat: str | None = None
    names: dict[str, str] = field(default_factory=dict)
    """Who last held each seat, even if they have left."""
    options: dict[str, Value] = field(default_factory=dict)
    over: bool = False
    record: Value = None


class Picture:
    def __init__(self) -> None:
        self.required: list[str] = []
        self.ready: set[str] = set()
        self.settings: dict[str, Value] = {}
        self.play: Play | None = None
        self._is_configuration = True
        """Whether the ruleset's calls now speak of options, and not of a game."""

    def hear(self, method: str, args: Sequence[Value]) -> None:
        namespace, _, name = method.partition(".")
        if namespace == "game":
            if self.play and not self._is_configuration:
                self.play.calls.append([name, *args])
            return
        if name in _CLEAR_READINESS:
            self.ready.clear()
        match name, args:
            case "receive_state", [{"state": state}]:
                self.required, self.settings, self._is_configuration = [], {}, True
                if state == State.SETUP and self.play and not self.play.over:
                    self.play = None  # We have missed its end.
            case "game_has_started", _ if self.play and not self.play.over:
                self.play.calls, self._is_configuration = [], False
            case "start_game" | "game_has_started", _:
                self.play, self._is_configuration = Play(), False
            case "end_game", _ if self.play:
                self.play.over = self._is_configuration = True
                self.settings["kill_game"] = False
            case "required_seat_list", [seats]:
                self.required = seats
            case "player_ready", [jid]:
                self.ready.add(jid)
            case "player_unready", [jid]:
                self.ready.discard(jid)
            case _, [_, value] if name in _SETTINGS:
                self.settings[name] = value
