"""What there is to play: the configuration's entries, and whatever this host runs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from frivolity.config.bookkeeper import Provider, RulesetEntry, UiFile, providers
from frivolity.parlor.parlor import Parlor
from frivolity.service.account import AccountService, GameService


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
    def __init__(
        self, entries: Iterable[RulesetEntry], tenants: Iterable[AccountService[Any]]
    ) -> None:
        self.rulesets = {entry.uri: _listing(entry) for entry in entries}
        self.uis = {ui.url: (ui, each.uri) for each in self.rulesets.values() for ui in each.uis}
        """Each file by its URL, with the URI of its ruleset."""
        for tenant in tenants:
            if isinstance(tenant, GameService):
                self._add(tenant)

    @property
    def public(self) -> list[Listing]:
        return [each for each in self.rulesets.values() if each.is_public]

    def _add(self, tenant: GameService[Any]) -> None:
        ruleset = tenant.ruleset
        listing = self.rulesets.setdefault(ruleset.uri, Listing(ruleset.uri))
        listing.name = listing.name or ruleset.name
        listing.description = listing.description or ruleset.description
        listing.homepage = listing.homepage or ruleset.website
        if tenant.settings.visible and not tenant.is_draining:
            listing.is_public = True
            group = listing.parlors if isinstance(tenant, Parlor) else listing.factories
            group[tenant.jid] = Provider(tenant.jid, ruleset.game.version)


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
