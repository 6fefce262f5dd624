"""Posting notices to players' webhooks."""

import json
from collections.abc import Sequence
from typing import Any

from frivolity.notices.posting import Poster
from frivolity.notices.wording import Message

MAX_URL = 500


class Webhooks:
    def __init__(self, hosts: Sequence[str], reactor: Any) -> None:
        self.hosts = hosts
        self._poster = Poster(hosts, MAX_URL, reactor)

    def checked(self, typed: str) -> str:
        """Spelled so that it begins with a listed host. Raises `ValueError`, with a sentence."""
        if url := self._poster.listed(typed):
            return url
        hosts = " or ".join(f"{each}/" for each in self.hosts)
        raise ValueError(f"A webhook's address begins {hosts}, within {MAX_URL} characters.")

    async def post(self, url: str, message: Message, message_id: str) -> None:
        """Raises `Undelivered`. Slack reads `text`, and Discord `content`."""
        body = {"text": message.text, "content": message.text, "notices": message.items}
        headers = {"Content-Type": "application/json", "Idempotency-Key": f'"{message_id}"'}
        await self._poster.post(url, headers, json.dumps(body).encode())
