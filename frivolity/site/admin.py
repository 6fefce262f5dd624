"""The operator's calls to the host's services. Whoever is called checks the caller again."""

import re

from frivolity.protocol import jids
from frivolity.protocol.messages import Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Value
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named
from frivolity.site.visitors import Feature

_READS = re.compile(r"admin\.(status|links|list_\w+|players|bots|seats?)")


class AdminCall(Request):
    jid: str
    method: str
    args: list[Value]


class Addresses(Request):
    jids: list[str]


class Admin(Feature):
    @operation(Who.OPERATOR, Rate.REQUEST)
    def names_of(self, caller: Caller, request: Addresses) -> Page[Named]:
        """In the order asked."""
        return Page(list(map(self._people.named, request.jids)))

    @operation(Who.OPERATOR, Rate.REQUEST)
    async def admin(self, caller: Caller, request: AdminCall) -> Value:
        jid, method = request.jid, request.method
        is_referee = jids.is_valid(jid) and jids.bare(jid) in self._parlors.running()
        is_ours = is_referee or jid in self._people.administered_by(caller.account)
        if not (is_ours and re.fullmatch(r"admin\.\w{1,100}", method)):
            raise Problem("not_an_admin_call")
        self._people.topics.watch(caller.connection, "services")
        answer = await self._visitors.of(caller).ask(jid, method, *request.args)
        if not _READS.fullmatch(method):
            self._people.topics.changed("services")
        return answer
