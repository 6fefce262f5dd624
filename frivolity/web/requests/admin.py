"""The operator's page. Whoever is called checks the caller again."""

import re

from frivolity.club.errors import Denied
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value
from frivolity.web.gateway import Gateway
from frivolity.web.tab import Tab


@rpc("admin")
async def admin(gateway: Gateway, tab: Tab, jid: str, method: str, args: list[Value]) -> Value:
    services = gateway.administered_by(tab.visitor.jid)
    if not services:
        raise Denied("You are not an administrator here.")
    is_referee = jids.is_valid(jid) and jids.bare(jid) in gateway.parlors.running()
    if not ((jid in services or is_referee) and re.fullmatch(r"admin\.\w{1,100}", method)):
        raise Denied("That is not an admin call on this host.")
    return await tab.visitor.ask(jid, method, *args)
