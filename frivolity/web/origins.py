"""Whether a request comes from the site's own page, and from which network address."""

import ipaddress
from urllib.parse import urlsplit

from frivolity.config.web import WebSettings


def answers_to(settings: WebSettings, host_header: str) -> bool:
    """Anyone can point a name at this machine, so only the configured one counts as ours."""
    name = _host_name(host_header)
    return name in ("localhost", settings.host.lower()) or bool(_parse(name))


def is_loopback(peer: str, host_header: str) -> bool:
    """Whether a request is both from and for loopback."""
    name = _host_name(host_header)
    ends = _parse(peer), _parse("::1" if name == "localhost" else name)
    return all(each and each.is_loopback for each in ends)


def is_our_page(settings: WebSettings, origin: str, host_header: str) -> bool:
    if settings.url:
        return origin == settings.url
    return origin == f"http://{host_header}" and answers_to(settings, host_header)


def address(settings: WebSettings, peer: str, forwarded_for: str) -> str:
    """What limits are counted against. One IPv6 subscriber has a whole /64."""
    claimed = forwarded_for.rpartition(",")[2].strip() if settings.behind_proxy else ""
    found = _parse(claimed) or _parse(peer)
    if isinstance(found, ipaddress.IPv6Address):
        return str(ipaddress.ip_network((int(found), 64), False))
    return str(found)


def _host_name(host_header: str) -> str:
    try:
        return urlsplit(f"//{host_header}").hostname or ""
    except ValueError:
        return ""


def _parse(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        found = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(found, "ipv4_mapped", None) or found
