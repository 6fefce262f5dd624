"""Settings that work, but expose more than their writer is likely to mean."""

from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from frivolity.config.host import Config


def warnings(config: Config) -> Iterator[str]:
    if not (web := config.web):
        return
    if web.monitor:
        if not _is_loopback(web.monitor.host):
            yield "web.monitor.host: /metrics is open to whoever can reach this address"
    elif web.behind_proxy or not all(map(_is_loopback, [web.host, urlsplit(web.url).hostname])):
        yield "web: /metrics is public. Move it to loopback with `monitor: {port: 9180}`"


def _is_loopback(host: str | None) -> bool:
    try:
        return not host or ip_address(host).is_loopback
    except ValueError:
        return str(host).lower() == "localhost"
