"""Sending notices as XMPP chat messages, and learning whether the server took them."""

from xml.etree.ElementTree import Element

from frivolity.notices.errors import Undelivered
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.markup import tag, text


class Chat:
    def __init__(self) -> None:
        self._has_bounced: dict[str, bool] = {}
        """By id, for each message under way."""

    async def send(self, sender: Entity, to: str, words: str, server: str, message_id: str) -> None:
        """Raises `Undelivered`. A server that stores no messages returns those for the offline."""
        self._has_bounced[message_id] = False
        try:
            send_chat(sender, to, words, message_id)
            # A server answers in order, so it has then taken the message or sent it back.
            if not await sender.ping(server):
                raise Undelivered("the XMPP server does not answer")
            if self._has_bounced[message_id]:
                raise Undelivered("the XMPP server sent it back: its recipient may be offline")
        finally:
            del self._has_bounced[message_id]

    def note_bounce(self, error: Element) -> None:
        if (message_id := error.get("id", "")) in self._has_bounced:
            self._has_bounced[message_id] = True


def send_chat(sender: Entity, to: str, words: str, message_id: str | None = None) -> None:
    body = tag("body", text(words))
    sender.send(tag("message", body, type="chat", id=message_id, from_=sender.jid, to=to))
