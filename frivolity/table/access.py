"""Who may be at a table."""

from dataclasses import dataclass, field

from frivolity.protocol.errors import over_limit
from frivolity.protocol.listings import ChallengeState

MAX_ACCOUNTS = 200


@dataclass(slots=True)
class Access:
    """All by bare JID."""

    creator: str = ""
    private: bool = False
    admitted: list[str] = field(default_factory=list)
    """Those who may come while the table is private. It is empty only if that has never been so."""
    removed: list[str] = field(default_factory=list)
    has_private_chat: bool = False
    """Whether anyone has spoken while it was private. A server may keep that in the room."""
    invited: dict[str, tuple[str, ChallengeState]] = field(default_factory=dict)
    """Who asked each, and what has come of it."""

    @property
    def awaits_private_chat(self) -> bool:
        """Whether the next line would be the first that is private."""
        return self.private and not self.has_private_chat

    def guests(self) -> frozenset[str]:
        """All who may come while the table is private."""
        return frozenset({self.creator, *self.admitted}.difference(self.removed))

    def objection(self, account: str) -> str:
        """The code of a problem, if this account may not be here."""
        if account in self.removed:
            return "removed_from_table"
        if self.private and account != self.creator and account not in self.admitted:
            return "table_private"
        return ""

    def invite(self, inviter: str, account: str) -> None:
        """Only the creator can bring back someone who was removed."""
        if self.private:
            _add(self.admitted, account, "admitted_per_table")
        if inviter == self.creator and account in self.removed:
            self.removed.remove(account)

    def keep_invitation(self, inviter: str, account: str) -> None:
        """The oldest that is over makes room."""
        over = [each for each, (_, state) in self.invited.items() if state != "open"]
        if over and len(self.invited) >= MAX_ACCOUNTS:
            del self.invited[over[0]]
        self.invited[account] = inviter, "open"

    def inviter_of(self, account: str) -> str:
        """If it has an open invitation."""
        inviter, state = self.invited.get(account, ("", ""))
        return inviter if state == "open" else ""

    def end_invitation(self, account: str, state: ChallengeState) -> None:
        if inviter := self.inviter_of(account):
            self.invited[account] = inviter, state

    def remove(self, account: str) -> None:
        _add(self.removed, account, "removed_per_table")


def _add(accounts: list[str], account: str, limit: str) -> None:
    if account not in accounts:
        if len(accounts) >= MAX_ACCOUNTS:
            raise over_limit(limit, MAX_ACCOUNTS)
        accounts.append(account)
