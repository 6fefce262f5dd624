"""All of the site's visitors at one table."""

from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from frivolity.runtime.pacing import Alarm
from frivolity.site.audience import Audience

RECOUNT_SECONDS = 5


class Member(Protocol):
    def room_changed(self) -> None: ...


class Crowd:
    def __init__(self, clock: IReactorTime) -> None:
        self.sessions: dict[Member, None] = {}
        """Each is in the room, or on its way in."""
        self.followers = Audience()
        """The tabs of the shared session."""
        self._recount = Alarm(clock)

    def leave(self, session: Member) -> None:
        del self.sessions[session]
        if not self.sessions:
            self._recount.cancel()

    def refresh(self) -> None:
        for session in list(self.sessions):
            session.room_changed()

    def recount(self) -> None:
        """Not at once, or each follower's coming would cost a message to every other."""
        if self.sessions and not self._recount.is_set:
            self._recount.set(RECOUNT_SECONDS, self.refresh)
