"""Who may be at a table."""

from dataclasses import dataclass, field

from frivolity.protocol.errors import over_limit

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

    def remove(self, account: str) -> None:
        _add(self.removed, account, "removed_per_table")


def _add(accounts: list[str], account: str, limit: str) -> None:
    if account not in accounts:
        if len(accounts) >= MAX_ACCOUNTS:
            raise over_limit(limit, MAX_ACCOUNTS)
        accounts.append(account)
