"""What there is to play: the configuration's entries, and whatever this host runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from twisted.internet.defer import Deferred, DeferredLock, gatherResults

from frivolity.config.basics import Account
from frivolity.config.bookkeeper import Provider, RulesetEntry, UiFile, providers
from frivolity.config.parlor import GameAccount
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.xmpp.entity import Entity

FRESH_SECONDS = 1
PATIENCE = 3


class _Offer(NamedTuple):
    role: str
    ruleset: dict[str, Value]
    is_public: bool


@dataclass
class Listing:
    uri: str
    name: str = ""
    description: str = ""
    homepage: str = ""
    parlors: dict[str, Provider] = field(default_factory=dict)
    factories: dict[str, Provider] = field(default_factory=dict)
    lobbies: list[str] = field(default_factory=list)
    uis: list[UiFile] = field(default_factory=list)
    is_public: bool = False
    """A ruleset that only hidden parlors offer is known, but not advertised."""

    @property
    def title(self) -> str:
        return self.name or self.uri


class Catalog:
    """What the host's parlors and factories offer, it learns by asking them."""

    def __init__(self, asker: Entity, accounts: Mapping[str, Account]) -> None:
        self._asker = asker
        self._accounts = accounts
        self._offers: dict[str, _Offer] = {}
        self._asking = DeferredLock()
        self._asked = 0.0
        self._asked_of: list[GameAccount] = []
        self.configure(())

    def configure(self, entries: Sequence[RulesetEntry]) -> None:
        self._entries = entries
        self.uis = {ui.url: (ui, entry.uri) for entry in entries for ui in entry.uis}
        """Each file by its URL, with the URI of its ruleset."""
        self.rulesets = {entry.uri: _listing(entry) for entry in entries}
        for jid, (role, ruleset, is_public) in self._offers.items():
            listing = self.rulesets.setdefault(ruleset["uri"], Listing(ruleset["uri"]))
            listing.name = listing.name or ruleset["name"]
            listing.description = listing.description or ruleset["description"]
            listing.homepage = listing.homepage or ruleset["website"]
            if is_public:
                listing.is_public = True
                group = listing.parlors if role == "parlor" else listing.factories
                group[jid] = Provider(jid, ruleset["version"])

    @property
    def public(self) -> list[Listing]:
        return [each for each in self.rulesets.values() if each.is_public]

    async def refresh(self) -> None:
        clock = self._asker.network.clock
        async with self._asking:
            accounts = [each for each in self._accounts.values() if isinstance(each, GameAccount)]
            if accounts != self._asked_of or clock.seconds() - self._asked >= FRESH_SECONDS:
                jids = [each.jid for each in accounts]
                offers = await gatherResults([Deferred.fromCoroutine(self._ask(j)) for j in jids])
                self._offers = {jid: o for jid, o in zip(jids, offers, strict=True) if o}
                self._asked, self._asked_of = clock.seconds(), accounts
                self.configure(self._entries)

    async def _ask(self, jid: str) -> _Offer | None:
        """One that does not answer is no longer advertised, but its ruleset stays known."""
        try:
            form = await self._asker.ask(jid, "volity.get_info", timeout=PATIENCE)
            ruleset = await self._asker.ask(jid, "frivolity.get_ruleset", timeout=PATIENCE)
        except Fault:
            return self._offers[jid]._replace(is_public=False) if jid in self._offers else None
        return _Offer(form["volity-role"], ruleset, form["visible"] == "1")


def _listing(entry: RulesetEntry) -> Listing:
    return Listing(
        entry.uri,
        entry.name,
        entry.description,
        entry.homepage,
        parlors={each.jid: each for each in providers(entry.parlors)},
        factories={each.jid: each for each in providers(entry.factories)},
        lobbies=entry.lobbies,
        uis=entry.uis,
        is_public=True,
    )
