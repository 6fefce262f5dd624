"""The file as a whole."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from frivolity.config.basics import (
    GUEST_PREFIX,
    Account,
    BareJid,
    Count,
    Domain,
    Limits,
    Node,
    Password,
    Port,
    Seconds,
    Server,
    ServiceJid,
    Text,
    fetch_secret,
)
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.database import Database
from frivolity.config.notices import NoticeSettings
from frivolity.config.parlor import FactorySettings, ParlorSettings
from frivolity.config.schema import KeyPath, Section, between
from frivolity.config.web import RemoteSite, WebSettings
from frivolity.protocol import jids
from frivolity.store.database import Durability
from frivolity.store.peers import SHARDS


@dataclass
class Embedded(Section):
    DOMAIN = "localhost"
    MUC = "conference.localhost"
    COMPONENT = "games.localhost"
    OPERATOR = "operator@localhost"

    port: Port = 15222
    component_port: Port = 15347


@dataclass
class Component(Section):
    domain: Domain
    host: Text = "127.0.0.1"
    port: Port = 5347
    secret: Password = ""
    secret_file: Path | None = None
    secret_env: Text = ""
    fallbacks: list[Node] = field(default_factory=list)

    def fetch_secrets(self) -> Iterator[tuple[str, str]]:
        return fetch_secret(self, "secret")

    def problems(self) -> Iterator[tuple[str, str]]:
        if not (self.secret or self.secret_file or self.secret_env):
            yield "secret", "missing secret: give secret, secret_file or secret_env"


@dataclass
class Config(Section):
    """Keys that accounts inherit come first, so that they are read first."""

    server: Server | Literal["embedded"] = field(default_factory=Server)
    muc: Domain = ""
    admins: list[BareJid] = field(default_factory=list)
    limits: Limits = field(default_factory=Limits)
    embedded: Embedded | None = None
    component: Component | None = None
    state_dir: Path = Path("var")
    database: Database | None = None
    durability: Durability = "power"
    keep_journals: Seconds | None = None
    workers: Annotated[int, between(1, len(SHARDS))] = 1
    bot_processes: Count = 8
    operator: Account | None = None
    bookkeeper: ServiceJid | BookkeeperSettings = ""
    web: WebSettings | None = None
    site: RemoteSite | None = None
    notices: NoticeSettings = field(default_factory=NoticeSettings)
    parlors: list[ParlorSettings] = field(default_factory=list)
    factories: list[FactorySettings] = field(default_factory=list)

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.notices.smtp and not (self.web or self.site):
            yield "notices", "email is for the site's members, so smtp needs a `web:` section"
        if self.workers > 1 and not self.database:
            yield "workers", "several workers share their games through PostgreSQL: add `database:`"
        if self.site and self.web:
            yield "site", "a host with `web:` is its own site: give only one of the two"
        if self.site and self.component and self.site.domain == self.component.domain:
            yield "site", "each host needs a component of its own, and this is the site's"

    @property
    def remote_parlors(self) -> list[str]:
        return [jids.bare(jid) for jid in self.web.parlors] if self.web else []

    @property
    def bookkeeper_jid(self) -> str:
        return self.bookkeeper if isinstance(self.bookkeeper, str) else self.bookkeeper.jid

    def services(self) -> dict[KeyPath, Account]:
        """The accounts that the host runs, by their places in the file."""
        found: dict[KeyPath, Account] = {}
        if isinstance(self.bookkeeper, BookkeeperSettings):
            found["bookkeeper",] = self.bookkeeper
        found |= {("factories", n): each for n, each in enumerate(self.factories)}
        return found | {("parlors", n): each for n, each in enumerate(self.parlors)}

    def service_accounts(self) -> list[str]:
        """A host that runs nothing but the site has the site's."""
        accounts = [each.jid for each in self.services().values()]
        return [jids.bare(jid) for jid in accounts or [self.site_jid]]

    def accounts(self) -> dict[KeyPath, Account]:
        """The services, and the operator."""
        return self.services() | ({("operator",): self.operator} if self.operator else {})

    def has_account(self, jid: str) -> bool:
        return any(jids.bare(jid) == jids.bare(each.jid) for each in self.accounts().values())

    @property
    def site_jid(self) -> str:
        """From which the site asks for what every visitor is shown."""
        if site := self.site or self.component:
            return f"{GUEST_PREFIX}site@{site.domain}/web"
        return f"{jids.bare(next(iter(self.services().values())).jid)}/web-site"

    def remote_parlor_settings(self) -> dict[str, ParlorSettings]:
        """By bare JID, as much as is known here of the site's parlors on other hosts."""
        admins = [*self.admins, *([jids.bare(self.operator.jid)] if self.operator else [])]
        return {
            jids.bare(jid): ParlorSettings(
                jid, game="", bookkeeper=self.bookkeeper_jid, admins=admins
            )
            for jid in (self.web.parlors if self.web else ())
        }

    def is_site_address(self, jid: str) -> bool:
        """Whether it is a guest's or a member's."""
        site = self.site or self.component
        return site is not None and jid.startswith(GUEST_PREFIX) and jids.domain(jid) == site.domain

    def is_on_component(self, jid: str) -> bool:
        return self.component is not None and jids.domain(jid) == self.component.domain
