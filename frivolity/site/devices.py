"""Turning push on in a browser, and which table that browser shows."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from frivolity.notices.push import Push
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.visitors import Feature
from frivolity.store.devices import Device

SUBSCRIPTION_COST = 30
"""In look-ups, since each host then reads again who has a device."""


class Subscription(Request):
    """As a browser's `PushSubscription` has them."""

    endpoint: str
    p256dh: str
    auth: str


class Showing(Request):
    table_id: Annotated[str, msgspec.Meta(max_length=64)]
    """Empty if the page is hidden, or shows no table."""


class PushState(Message):
    key: str
    """The site's public key, with which to subscribe."""
    endpoint: str
    """Of this session's subscription, if it has one."""


@dataclass(eq=False)
class Devices(Feature):
    _push: Push

    def __post_init__(self) -> None:
        self._push.tables_seen_by = self._people.presence.tables_seen_by

    @operation(Who.MEMBER, Rate.LOOKUP, by_token=False)
    async def push_state(self, caller: Caller, request: Request) -> PushState:
        self._require_offer(caller)
        url = await self._people.read(lambda store: store.devices.url_in_session(caller.token))
        return PushState(await self._push.public_key(), url)

    @operation(Who.MEMBER, Rate.LOOKUP, by_token=False)
    async def start_push(self, caller: Caller, request: Subscription) -> None:
        self._require_offer(caller)
        self._limits.charge(Rate.LOOKUP, caller.address, SUBSCRIPTION_COST)
        device = Device(request.endpoint, request.p256dh, request.auth)
        await self._push.subscribe(caller.token, device)

    @operation(Who.MEMBER, Rate.LOOKUP, by_token=False)
    async def stop_push(self, caller: Caller, request: Request) -> None:
        token = caller.token
        await self._people.store.run(lambda it: it.devices.drop(it.devices.url_in_session(token)))

    @operation(Who.MEMBER, Rate.REQUEST, by_token=False)
    def showing(self, caller: Caller, request: Showing) -> None:
        """Nothing is pushed to the caller of a table that one of their pages shows."""
        self._people.presence.show(caller.listener, request.table_id)

    def _require_offer(self, caller: Caller) -> None:
        """An XMPP account's session is in no store."""
        if not (self._push.is_offered and self._people.is_site_address(caller.account)):
            raise Problem("medium_not_offered", {"medium": "push"})
