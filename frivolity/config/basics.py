"""The sections that every kind of account shares, and the types of their values."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from cryptography import x509
from twisted.words.protocols.jabber.jid import JID, InvalidFormat

from frivolity.config.schema import INHERITED, Section, between
from frivolity.game.ruleset import UnusableGame, load_ruleset, usual_spelling
from frivolity.protocol import jids
from frivolity.table.table import Policy
from frivolity.xmpp.parser import StreamLimits

GUEST_PREFIX = "guest-"
"""Addresses on the component that start with this belong to the browser's guests."""


def _jid(typed: str) -> str:
    jid = jids.normalize(typed.strip())
    if not jids.is_valid(jid):
        raise ValueError(f"{typed[:80]!r} is not a JID, such as name@example.org")
    return jid


def _service_jid(typed: str) -> str:
    jid = _jid(typed)
    if not jids.local(jid):
        raise ValueError(f"{jid!r} needs an account name, as in name@example.org/volity")
    try:
        return str(JID(jid if jids.resource(jid) else f"{jid}/volity").full())
    except (InvalidFormat, UnicodeError):
        raise ValueError(f"{jid!r} has characters that a login cannot") from None


def _domain(typed: str) -> str:
    domain = _jid(typed)
    if domain != jids.domain(domain):
        raise ValueError(f"expected a domain, such as example.org, not {domain!r}")
    return domain


def _game(typed: str) -> str:
    name = usual_spelling(typed.strip())
    try:
        load_ruleset(name)
    except UnusableGame as error:
        raise ValueError(str(error)) from None
    return name


def _certificates(path: Path) -> Path:
    try:
        x509.load_pem_x509_certificates(path.read_bytes())
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise ValueError(f"{path} holds no PEM certificate") from None
    return path


class Secret(str):
    """Shows as stars, in `frivolity check` and in any traceback."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "********"


Text = Annotated[str, str.strip]
Jid = Annotated[str, _jid]
BareJid = Annotated[str, lambda typed: jids.bare(_jid(typed))]
ServiceJid = Annotated[str, _service_jid]
Domain = Annotated[str, _domain]
GameName = Annotated[str, _game]
Certificates = Annotated[Path, _certificates]
Password = Annotated[str, Secret]
Port = Annotated[int, between(1, 65535)]
Count = Annotated[int, between(1, 2**31 - 1)]
Seconds = Annotated[float, between(0.001, 10**9)]


@dataclass
class Node(Section):
    """Another node of the same server's cluster."""

    host: Text
    port: Port


@dataclass
class Server(Section):
    host: Text = ""
    port: Port = 5222
    ca_file: Certificates | None = None
    fallbacks: list[Node] = field(default_factory=list)

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.fallbacks and not self.host:
            yield "fallbacks", "give the first node as `host`"


@dataclass
class Limits(Section):
    merges = True

    tables_per_parlor: Count = 10_000
    tables_per_player: Count = 20
    calls_per_second: Count = 50
    bots_per_table: Count = Policy.bots_per_table
    bots_per_factory: Count = 500
    invitations_per_table: Count = Policy.invitations_per_table
    unanswered_calls: Count = 2000
    stanza_bytes: Annotated[int, between(10_000)] = StreamLimits.stanza_bytes
    stanza_depth: Annotated[int, between(16, 200)] = StreamLimits.stanza_depth
    queued_bytes: Annotated[int, between(1 << 18)] = StreamLimits.queued_bytes
    move_seconds: Seconds = 2
    bot_seconds: Seconds = 20


@dataclass
class Account(Section):
    """An address that the host logs in as."""

    jid: ServiceJid
    password: Password = ""
    password_file: Path | None = None
    password_env: Text = ""
    server: Server | Literal["embedded"] = field(default_factory=Server, metadata=INHERITED)
    admins: list[BareJid] = field(default_factory=list, metadata=INHERITED)
    limits: Limits = field(default_factory=Limits, metadata=INHERITED)

    def fetch_secrets(self) -> Iterator[tuple[str, str]]:
        return fetch_secret(self, "password")


def fetch_secret(section: Section, key: str) -> Iterator[tuple[str, str]]:
    """Fill in `KEY` from `KEY_file` or `KEY_env`, or say why that cannot be done."""
    sources = [name for name in (key, f"{key}_file", f"{key}_env") if getattr(section, name)]
    if len(sources) > 1:
        yield sources[1], f"give only one of {' and '.join(sources)}"
    elif sources and sources[0] != key:
        source = getattr(section, sources[0])
        try:
            is_file = isinstance(source, Path)
            secret = source.read_text("utf-8-sig") if is_file else os.environ.get(source, "")
        except (OSError, UnicodeError) as error:
            yield (
                sources[0],
                f"cannot read {source}: {getattr(error, 'strerror', 'not UTF-8 text')}",
            )
            return
        if len(secret.strip().splitlines()) != 1:
            yield sources[0], f"{source} must hold the secret, on one line"
        setattr(section, key, Secret(secret.strip()))
