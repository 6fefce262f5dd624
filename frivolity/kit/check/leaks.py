"""Whether a recovery burst repeats what live play kept from its viewer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from frivolity.game import Call
from frivolity.game.game import Told, Viewer
from frivolity.kit.check.findings import Flaw, Kind


class Audiences:
    """Who has been told what."""

    def __init__(self) -> None:
        self._public: set[str] = set()
        self._audiences: defaultdict[str, set[Viewer]] = defaultdict(set)
        self._step = 0
        self._last_told: dict[tuple[Viewer, str], int] = {}
        """For a viewer and a call's name, the step at which it last went to them in private."""

    def note(self, told: Iterable[Told]) -> None:
        """Take in all that one step of the game said."""
        self._step += 1
        for call, audience in told:
            if audience is None:
                self._public.add(repr(call))
            else:
                self._audiences[repr(call)].update(audience)
                self._last_told |= {(viewer, call.name): self._step for viewer in audience}

    def inspect(self, viewer: Viewer, burst: Sequence[Call]) -> None:
        names = Counter(call.name for call in burst)
        for call in burst:
            audience = self._audiences.get(repr(call))
            if not audience or viewer in audience or repr(call) in self._public:
                continue
            if _is_blank(call) or (names[call.name] == 1 and self._may_be_own(viewer, call)):
                continue
            told = ", ".join(sorted(seat or "observers" for seat in audience))
            given = f"The burst for {viewer or 'an observer'} holds {call}"
            raise Flaw(Kind.LEAK, f"{given}, which live play told only to {told}.", call.name)

    def _may_be_own(self, viewer: Viewer, call: Call) -> bool:
        """A hand that has shrunk since it was dealt can equal one that another seat once held."""
        return self._last_told.get((viewer, call.name), self._step) < self._step


def _is_blank(call: Call) -> bool:
    return bool(call.args) and all(arg in ("", [], {}) for arg in call.args)
