"""The calls that a table's players have not answered yet."""


class Backlog:
    """Counts the calls that a table's players have not answered, and mutes those far behind."""

    __slots__ = ("_counts", "_muted")

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._muted: dict[str, bool] = {}
        """For each, whether a call has been withheld yet."""

    def is_muted(self, jid: str) -> bool:
        return jid in self._muted

    def sending(self, jid: str) -> bool:
        """Count a call to this player, unless it is to be withheld."""
        if jid in self._muted:
            self._muted[jid] = True
            return False
        self._counts[jid] = self._counts.get(jid, 0) + 1
        return True

    def mute_over(self, limit: int) -> list[str]:
        """Done between turns, so that a burst of any length goes out whole."""
        behind = [jid for jid, n in self._counts.items() if n >= limit and jid not in self._muted]
        self._muted |= dict.fromkeys(behind, False)
        return behind

    def answered(self, jid: str) -> bool:
        """Count an answer. True if the player has now caught up, but has missed calls."""
        if self._counts.get(jid, 0) > 1:
            self._counts[jid] -= 1
            return False
        self._counts.pop(jid, None)
        return self._muted.pop(jid, False)

    def forget(self, jid: str) -> None:
        self._counts.pop(jid, None)
        self._muted.pop(jid, None)
