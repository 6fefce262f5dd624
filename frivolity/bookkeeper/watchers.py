"""Telling sites that games or ratings have changed, so that they need not keep asking."""

from functools import cached_property

from frivolity.bookkeeper.base import BookkeeperBase
from frivolity.protocol.calls import rpc

WATCH_SECONDS = 90


class Watchers(BookkeeperBase):
    @cached_property
    def _watching_until(self) -> dict[str, float]:
        return {}

    def link_up(self) -> None:
        super().link_up()
        self._watching_until.clear()

    @rpc("admin.watch_results")
    def watch_results(self, caller: str) -> bool:
        """Whether the caller was watching already, and so has missed nothing."""
        was_watching = caller in self._watchers()
        self._watching_until[caller] = self.network.clock.seconds() + WATCH_SECONDS
        return was_watching

    def tell_watchers(self, *about: str) -> None:
        """Of these players and rulesets, or with none, of anything."""
        self.notify(self._watchers(), "frivolity.results_changed", [list(about)])

    def _watchers(self) -> list[str]:
        for jid, until in list(self._watching_until.items()):
            if until <= self.network.clock.seconds():
                del self._watching_until[jid]
        return list(self._watching_until)
