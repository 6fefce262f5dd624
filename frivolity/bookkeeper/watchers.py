"""Telling sites that games or ratings have changed, so that they need not keep asking."""

from functools import cached_property

from frivolity.bookkeeper.base import BookkeeperBase
from frivolity.protocol.calls import rpc

WATCH_SECONDS = 90


class Watchers(BookkeeperBase):
    @cached_property
    def _watching_until(self) -> dict[str, float]:
        return {}

    def startService(self) -> None:
        super().startService()
        self._tell_other_hosts = self._store.peers.to_others("results to watch", self._pass_on)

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
        self._tell_other_hosts(about)

    def _pass_on(self, about: list[str]) -> None:
        """From another host. The club's own site has heard there, and tells all its hosts."""
        far = [each for each in self._watchers() if each not in self.network.local.receivers]
        if far and self.running:
            self.notify(far, "frivolity.results_changed", [about])

    def _watchers(self) -> list[str]:
        for jid, until in list(self._watching_until.items()):
            if until <= self.network.clock.seconds():
                del self._watching_until[jid]
        return list(self._watching_until)
