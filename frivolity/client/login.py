"""A player on a person's own XMPP account, which stops once its password no longer works."""

import secrets
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.defer import TimeoutError as TimedOut

from frivolity.client.player import Player
from frivolity.protocol.problems import Problem
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm, jittered
from frivolity.xmpp.connection import NOT_YET
from frivolity.xmpp.links import Network
from frivolity.xmpp.login import REFUSED

LOGIN_WATCH_SECONDS = 0.05
"""Less than a link's shortest back-off, so that a refused password is never tried twice."""
PASSWORD_CHECK_SECONDS = 300
PASSWORD_FRESH_SECONDS = 10
"""A password that has worked within this time is not checked on request."""
CHECK_PATIENCE = 120


class Login(Player):
    """The password lives in its link, and goes when that does."""

    def __init__(self, jid: str, network: Network) -> None:
        super().__init__(jid, network)
        self.first_login: Deferred[None] = Deferred()
        self._watch = Alarm(network.clock)
        self._next_check = Alarm(network.clock)
        self._checked = network.clock.seconds()

    def give_up(self) -> None:
        """A hook: the first login has failed, or the password has been refused since."""
        self.stopService()

    def check_soon(self) -> None:
        if self.network.clock.seconds() - self._checked >= PASSWORD_FRESH_SECONDS:
            self._check_after(0)

    def startService(self) -> None:
        super().startService()
        self._watch_login()

    def stopService(self) -> Deferred[Any]:
        self._watch.cancel()
        self._next_check.cancel()
        if not self.first_login.called:
            self.first_login.errback(_verdict(self.link.problem))
        return super().stopService()

    def link_up(self) -> None:
        super().link_up()
        self._watch.cancel()
        if not self.first_login.called:
            self._check_after(jittered(PASSWORD_CHECK_SECONDS))
            self.first_login.callback(None)

    def link_down(self) -> None:
        super().link_down()
        if self.running:
            self._watch.set(LOGIN_WATCH_SECONDS, self._watch_login)

    def _check_after(self, seconds: float) -> None:
        self._next_check.set(
            seconds, lambda: scheduling.start("login check", self._check_password())
        )

    async def _check_password(self) -> None:
        """By logging in once more: a server leaves a stream open when its password changes."""
        self._checked = self.network.clock.seconds()
        self._check_after(jittered(PASSWORD_CHECK_SECONDS))
        probe = Login(f"{self.jid}-{secrets.token_hex(2)}", self.network)
        probe.startService()
        try:
            await probe.first_login.addTimeout(CHECK_PATIENCE, self.network.clock)
            await probe.stopService()
        except TimedOut:
            await probe.stopService()
        except Problem as problem:
            if self.running and problem.code == "wrong_password":
                self.give_up()

    def _watch_login(self) -> None:
        problem = self.link.problem
        if _is_refusal(problem) or (problem != NOT_YET and not self.first_login.called):
            self.give_up()
        else:
            self._watch.set(LOGIN_WATCH_SECONDS, self._watch_login)


def _is_refusal(problem: str) -> bool:
    return problem.startswith(REFUSED)


def _verdict(problem: str) -> Problem:
    if _is_refusal(problem):
        return Problem("wrong_password")
    return Problem("accounts_unreachable")
