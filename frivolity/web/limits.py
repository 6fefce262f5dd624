"""Limiting how often a browser may make a request."""

from twisted.internet.interfaces import IReactorTime

from frivolity.club.errors import Denied
from frivolity.config.web import WebSettings
from frivolity.service.limits import RateLimit


class RequestLimit(RateLimit):
    def __init__(self, clock: IReactorTime, amount: int, seconds: float, what: str) -> None:
        super().__init__(clock, amount, seconds)
        self._what = what

    def spend(self, key: str) -> None:
        if not self.allows(key):
            raise Denied(f"Too many {self._what}. Wait a little, and try again.", is_passing=True)


class Limits:
    """Those that are public are by network address, with room for thirty people behind one."""

    def __init__(self, clock: IReactorTime, settings: WebSettings) -> None:
        self.messages = RequestLimit(clock, 5 * settings.messages_per_second, 5, "requests")
        self.lookups = RequestLimit(clock, 300, 10, "requests")
        self.complaints = RequestLimit(clock, 200, 3600, "blocks, reports and downloads")
        self.mails = RequestLimit(clock, 60, 3600, "email addresses")
        self.replays = RequestLimit(clock, 100, 10, "replays")
        self.observers = RequestLimit(clock, 30, 30, "crowded tables")
        self.new_tables = RequestLimit(clock, settings.tables_per_minute, 60, "new tables")
        self.sign_ins = RequestLimit(clock, settings.sign_ins_per_minute, 60, "sign-ins")
        self._chat = RequestLimit(clock, 15, 10, "messages")
        self._chat_by_address = RequestLimit(clock, 150, 10, "messages")
        self._guesses = RequestLimit(clock, 10, 60, "sign-ins")
        self._guesses_from_anywhere = RequestLimit(clock, 30, 60, "sign-ins")

    def spend_on_chat(self, address: str, jid: str) -> None:
        self._chat.spend(jid)
        self._chat_by_address.spend(address)

    def spend_on_guess(self, address: str, account: str) -> None:
        """One address alone cannot use up an account's allowance, and so lock its owner out."""
        self._guesses.spend(f"{address} {account}")
        self._guesses_from_anywhere.spend(account)
