"""`web:`, the browser client."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

import idna

from frivolity.config.basics import Count, Domain, Password, Port, ServiceJid, Text, fetch_secret
from frivolity.config.schema import Section, between
from frivolity.i18n import ENGLISH, languages


def origin(typed: str) -> str:
    """Spelled as a browser spells it in the `Origin` header."""
    url = urlsplit(typed.strip().lower())
    usual_port = {"http": 80, "https": 443}.get(url.scheme)
    if not (usual_port and url.hostname) or url.path.strip("/") or url.query or url.username:
        raise ValueError("expected an address with no path, such as https://games.example.org")
    host, port = url.netloc, ""
    if url.port is not None:
        host, port = host.rpartition(":")[0], "" if url.port == usual_port else f":{url.port}"
    if not host.isascii():
        host = idna.encode(host, uts46=True).decode()
    return f"{url.scheme}://{host}{port}"


def language(typed: str) -> str:
    known = {each.lower(): each for each in languages()}
    if not (found := known.get(typed.strip().lower().replace("_", "-"))):
        raise ValueError(f"expected one of {', '.join(languages())}")
    return found


Origin = Annotated[str, origin]
Language = Annotated[str, language]


@dataclass
class Monitor(Section):
    host: Text = "127.0.0.1"
    port: Port = 9180


@dataclass
class RemoteSite(Section):
    """The site, on another host, whose `web.parlors` lists this host's."""

    domain: Domain
    url: Origin


LOGO_TYPES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")


@dataclass
class ClubSettings(Section):
    name: Text = "Frivolity"
    logo: Path | None = None
    welcome: Text = ""
    joining: Literal["open", "invitation", "closed"] = "open"

    def problems(self) -> Iterator[tuple[str, str]]:
        if not self.name.strip():
            yield "name", "give the club's name, or leave the key out"
        if self.logo and self.logo.suffix.lower() not in LOGO_TYPES:
            yield "logo", f"expected a picture: {', '.join(LOGO_TYPES)}"
        elif self.logo and not self.logo.is_file():
            yield "logo", f"there is no file {self.logo}"


@dataclass
class WebSettings(Section):
    host: Text = "127.0.0.1"
    port: Port = 8080
    url: Origin = ""
    behind_proxy: bool = False
    redirects: bool = False
    private_host: Text = ""
    guests: bool = True
    language: Language = ENGLISH
    domains: list[Domain] = field(default_factory=list)
    parlors: list[ServiceJid] = field(default_factory=list)
    club: ClubSettings = field(default_factory=ClubSettings)
    monitor: Monitor | None = None
    metrics_token: Password = ""
    metrics_token_file: Path | None = None
    metrics_token_env: Text = ""
    grace_seconds: Annotated[float, between(0, 600)] = 10
    sessions: Count = 5000
    sessions_per_address: Count = 200
    tables_per_address: Count = 200
    message_bytes: Annotated[int, between(4096, 200_000)] = 16_384
    messages_per_second: Count = 150
    tables_per_minute: Count = 60
    sign_ins_per_minute: Count = 60

    @property
    def is_on_loopback(self) -> bool:
        """Whether a host on another machine has no way to this one."""
        is_local = self.host in ("localhost", "::1") or self.host.startswith("127.")
        return is_local and not self.private_host

    @property
    def site_url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return self.url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def fetch_secrets(self) -> Iterator[tuple[str, str]]:
        return fetch_secret(self, "metrics_token")

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.redirects and not self.behind_proxy:
            yield "redirects", "they are for nginx, so add `behind_proxy: true`"
        if self.url.startswith("https:") and not self.behind_proxy:
            yield (
                "url",
                "https takes a proxy, and all visitors would share its address and its limits."
                " Have it set X-Forwarded-For, and add `behind_proxy: true`",
            )
