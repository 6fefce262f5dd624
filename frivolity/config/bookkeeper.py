"""`bookkeeper:`, when it describes one for this host to run."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated

from frivolity.config.basics import Account, BareJid, Jid, Seconds, ServiceJid, Text
from frivolity.config.schema import Section
from frivolity.protocol.versions import Version, VersionSpec

GAMUT = "http://volity.org/protocol/ui/svg"
"""The client type of Gamut's UI files."""

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:[^\s|]+")


def _url(typed: str) -> str:
    if not _URL.fullmatch(url := typed.strip()):
        raise ValueError(f"expected a URL, such as https://example.org/chess, not {url[:80]!r}")
    return url


def _base_uri(typed: str) -> str:
    if "?" in typed or "#" in typed:
        raise ValueError("give the ruleset's base URI, with no `?` or `#` part")
    return _url(typed)


def _understood_by(parse: Callable[[str], object]) -> Callable[[str], str]:
    def check(typed: str) -> str:
        parse(typed)
        return typed.strip()

    return check


Url = Annotated[str, _url]
Spec = Annotated[str, _understood_by(VersionSpec)]


@dataclass
class Provider(Section):
    """A parlor or factory that runs elsewhere."""

    jid: ServiceJid
    version: Annotated[str, _understood_by(Version.parse)] = ""


@dataclass
class UiFile(Section):
    url: Url
    name: Text = ""
    description: Text = ""
    client_types: list[Url] = field(default_factory=lambda: [GAMUT])
    languages: list[Annotated[str, lambda code: code.strip().lower()]] = field(
        default_factory=lambda: ["en"]
    )
    ruleset_version: Spec = ""
    ecmascript_api: Spec = ""
    contact_email: Text = ""
    contact_jid: Jid = ""


@dataclass
class RulesetEntry(Section):
    uri: Annotated[str, _base_uri]
    name: Text = ""
    description: Text = ""
    homepage: Url = ""
    parlors: list[ServiceJid | Provider] = field(default_factory=list)
    factories: list[ServiceJid | Provider] = field(default_factory=list)
    lobbies: list[BareJid] = field(default_factory=list)
    uis: list[UiFile] = field(default_factory=list)


@dataclass(kw_only=True)
class BookkeeperSettings(Account):
    rulesets: list[RulesetEntry] = field(default_factory=list)
    hidden_parlors: list[BareJid] = field(default_factory=list)
    keep_open_records: Seconds | None = None

    def problems(self) -> Iterator[tuple[str, str]]:
        nodes = [each.uri for each in self.rulesets]
        nodes += [ui.url for each in self.rulesets for ui in each.uis]
        for node, count in Counter(nodes).items():
            if node and count > 1:
                yield "rulesets", f"{node} is listed more than once"


def providers(entries: Iterable[str | Provider]) -> list[Provider]:
    """A plain JID stands for one whose version is not known."""
    return [Provider(each) if isinstance(each, str) else each for each in entries]
