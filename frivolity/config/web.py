"""`web:`, the browser client."""

from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

import idna

from frivolity.config.basics import Count, Domain, Port, Text
from frivolity.config.schema import Section, between


def _origin(typed: str) -> str:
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


@dataclass
class Monitor(Section):
    host: Text = "127.0.0.1"
    port: Port = 9180


@dataclass
class WebSettings(Section):
    host: Text = "127.0.0.1"
    port: Port = 8080
    url: Annotated[str, _origin] = ""
    behind_proxy: bool = False
    guests: bool = True
    domains: list[Domain] = field(default_factory=list)
    monitor: Monitor | None = None
    grace_seconds: Annotated[float, between(0, 600)] = 10
    sessions: Count = 5000
    sessions_per_address: Count = 200
    tables_per_address: Count = 200
    message_bytes: Annotated[int, between(4096, 200_000)] = 16_384
    messages_per_second: Count = 150
    tables_per_minute: Count = 60
    sign_ins_per_minute: Count = 60
