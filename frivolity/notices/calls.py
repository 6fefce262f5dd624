"""How an XMPP account opts in and out, at any of the host's parlors."""

from xml.etree.ElementTree import Element

import msgspec

from frivolity.notices.channels import Channels
from frivolity.notices.chat import send_chat
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.store.database import StoreError
from frivolity.xmpp.entity import Entity

COMMANDS = {"notices on": True, "notices off": False}


class NoticeCalls:
    def __init__(self, parlor: Entity, channels: Channels) -> None:
        self._parlor = parlor
        self._channels = channels

    @rpc("frivolity.get_notices")
    async def get_notices(self, caller: str) -> Value:
        return msgspec.to_builtins(await self._channels.describe(jids.bare(caller)))

    @rpc("frivolity.notify_by_xmpp")
    async def notify_by_xmpp(self, caller: str, is_on: bool) -> None:
        await self._channels.set_xmpp(jids.bare(caller), is_on)

    @rpc("frivolity.notify_by_webhook")
    async def notify_by_webhook(self, caller: str, url: str) -> None:
        await self._channels.set_webhook(jids.bare(caller), url)

    async def hear(self, message: Element) -> None:
        """Only a command is answered, so that two programs cannot keep answering each other."""
        if message.get("type") == "error":
            self._channels.chat.note_bounce(message)
            return
        words, sender = " ".join(message.findtext("body", "").lower().split()), message.get("from")
        if not sender or words not in COMMANDS or message.get("type") == "groupchat":
            return
        try:
            self._parlor.admit(sender, is_call=True)
        except Fault:
            return
        try:
            await self.notify_by_xmpp(sender, COMMANDS[words])
            answer = "Notices are on. To end them, write: notices off"
            answer = answer if COMMANDS[words] else "Notices are off."
        except Fault as fault:
            answer = fault.text
        except StoreError:
            answer = "The host cannot store that now."
        send_chat(self._parlor, sender, answer)
