"""The sanctions and blocks that tables heed, held in memory at the site and at other hosts."""

from collections.abc import Callable, Collection

from frivolity.protocol.messages import Message


class Standing(Message, omit_defaults=True):
    account: str
    banned_until: float = 0
    muted_until: float = 0
    is_deleted: bool = False
    blocks: list[str] = []


class Standings:
    """All by bare JID."""

    def __init__(self, now: Callable[[], float] = float) -> None:
        self.by_account: dict[str, Standing] = {}
        """Of those who have a sanction or a block, or have left."""
        self.on_change: list[Callable[[str], object]] = []
        self._now = now

    def put(self, standing: Standing) -> None:
        account = standing.account
        if standing == Standing(account):
            self.by_account.pop(account, None)
        elif standing != self.by_account.get(account):
            self.by_account[account] = standing
            for listener in self.on_change:
                listener(account)

    def is_deleted(self, account: str) -> bool:
        return self._of(account).is_deleted

    def is_muted(self, account: str) -> bool:
        return self._of(account).muted_until > self._now()

    def is_barred(self, account: str) -> bool:
        """Whether it can begin no game."""
        return self.is_deleted(account) or self._of(account).banned_until > self._now()

    def has_block(self, account: str, others: Collection[str]) -> bool:
        """Whether it blocks one of them, or one of them blocks it."""
        own = self._of(account).blocks
        return any(each in own or account in self._of(each).blocks for each in others)

    def obstacle(self, accounts: Collection[str], heeds_blocks: bool = True) -> str:
        """The code of a problem, if these may not begin a game together."""
        if any(map(self.is_deleted, accounts)):
            return "player_has_left"
        if any(map(self.is_barred, accounts)):
            return "player_is_banned"
        if heeds_blocks and any(self.has_block(each, accounts) for each in accounts):
            return "players_apart"
        return ""

    def _of(self, account: str) -> Standing:
        return self.by_account.get(account, _CLEAR)


_CLEAR = Standing("")
