"""Which XMPP accounts can sign in to the site."""

from collections.abc import Iterable

from frivolity.club.errors import Denied
from frivolity.config.basics import Account
from frivolity.config.host import Config
from frivolity.protocol import jids


def domains(config: Config, services: Iterable[Account]) -> list[str]:
    assert config.web
    accounts = filter(None, [config.operator, *services])
    ours = (jids.domain(each.jid) for each in accounts if each.server == config.server)
    listed = dict.fromkeys(config.web.domains or ours)
    return [domain for domain in listed if not config.is_on_component(domain)]


def parse(typed: str, domains: list[str]) -> str:
    """Its bare JID. A name alone is on the first of the domains."""
    if not domains:
        raise Denied("The name or the password is wrong.")
    account = jids.bare(jids.normalize(typed.strip()))
    account = account if "@" in account else f"{account}@{domains[0]}"
    if not (jids.local(account) and jids.domain(account) in domains):
        raise Denied(f"Use an account on {' or '.join(domains)}.")
    if not jids.is_valid(account):
        raise Denied("That name has characters that an account's cannot.")
    return account
