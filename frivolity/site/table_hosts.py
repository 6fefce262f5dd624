"""Running an operation at the host of the table that it names.

A guest's or member's one address is in a table's room only from that host. An XMPP account has a
login of its own, and so plays from wherever it signed in.
"""

import inspect
from collections.abc import Sequence
from typing import Any

import msgspec

from frivolity.i18n import Words
from frivolity.protocol.messages import Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import encode
from frivolity.runtime.languages import read_ahead
from frivolity.site.connections import Connection
from frivolity.site.operations import Address, Caller, Operations
from frivolity.site.people import People
from frivolity.site.table_session import AtTable


class TableHosts:
    def __init__(self, operations: Operations, people: People) -> None:
        self._by_name = operations.by_name
        self._people = people
        self._peers = people.store.peers
        self._run_at_holder = self._peers.at_holder("operation", self._run)

    def is_elsewhere(self, caller: Caller, request: Request) -> bool:
        is_held = not isinstance(request, AtTable) or self._peers.holds(request.table)
        return not is_held and self._people.is_site_address(caller.account)

    async def call(self, name: str, caller: Caller, request: Any) -> Any:
        """A connection that wants to follow the table is told to go there itself."""
        declared = self._by_name[name]
        if name == "watch_table" or declared.streams:
            if await self._peers.locate(request.table) != self._peers.me:
                raise Problem("table_elsewhere")
            return await declared.run(caller, request)
        who = caller.account, caller.address, bool(caller.connection), caller.words.language
        fields = msgspec.to_builtins(request)
        answer = await self._run_at_holder(request.table, name, fields, *who)
        return msgspec.json.decode(answer, type=declared.result)

    async def _run(
        self,
        table_id: str,
        name: str,
        fields: object,
        account: str,
        address: Sequence[str],
        has_connection: bool,
        language: str,
    ) -> str:
        """The other host has checked who may call, and how often."""
        declared, words = self._by_name[name], Words(language)
        await read_ahead(words.language)
        unheard = Connection(lambda event: None, lambda: None, account) if has_connection else None
        caller = Caller(account, Address(*address), connection=unheard, words=words)
        result = declared.run(caller, msgspec.convert(fields, declared.request))
        return encode(await result if inspect.isawaitable(result) else result, words).decode()
