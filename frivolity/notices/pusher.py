"""Pushing one parlor's notices from the outbox to members' devices."""

import json
from collections import deque
from functools import cached_property

from twisted.internet.defer import Deferred

from frivolity.notices import wording
from frivolity.notices.errors import Undelivered
from frivolity.notices.occasions import LIVE_LASTS
from frivolity.notices.sender import OutboxReader, backoff
from frivolity.runtime.scheduling import date
from frivolity.store.devices import Device
from frivolity.store.notices import PUSHES, Medium, Notice, Queued
from frivolity.store.tables import Store

MOST_REMEMBERED = 1000

_GONE = ("404", "410", "unlisted")


class Pusher(OutboxReader):
    """Each message is of one table, so that it can replace the last, and open that table."""

    _media = ("push",)
    _signal = PUSHES

    @property
    def _delay(self) -> float:
        return 0

    @cached_property
    def _reached(self) -> deque[tuple[str, str]]:
        """Each message's id and device's URL, where only another device needs a second try."""
        return deque(maxlen=MOST_REMEMBERED)

    async def _send_to(self, account: str, medium: Medium) -> bool:
        queued, devices, waiting = await self._claim(account)
        if not (queued and self._channels.push.messages.allows(account)):
            return False
        notice = wording.latest([each.notice for each in queued])[0]
        title, body = wording.brief(notice, self._game, await self._channels.words_for(account))
        path = f"/table/{notice.table_id}" if notice.table_id else "/settings"
        message = {
            "kind": notice.kind,
            "title": title,
            "body": body,
            "path": path,
            "waiting": waiting,
        }
        message_id = wording.message_id([notice], account)
        sending = {
            each: Deferred.fromCoroutine(self._send(each, notice, message))
            for each in devices
            if (message_id, each.url) not in self._reached
        }
        errors = {device: await outcome for device, outcome in sending.items()}
        waits = {each: it.retry_after for each, it in errors.items() if it and not it.refusal}
        if waits:
            self._reached.extend((message_id, each.url) for each in errors if each not in waits)
        now = self._uptime()

        def note(store: Store) -> None:
            for device, error in errors.items():
                if error and error.refusal in _GONE:
                    store.devices.drop(device.url)
            if waits:
                store.notices.postpone(queued, now + max(backoff(queued), *waits.values()))
            else:
                store.notices.settle(queued)

        await self._store.run(note)
        return not waits

    async def _claim(self, account: str) -> tuple[list[Queued], list[Device], int]:
        """The most urgent table's notices, with their next try stored; and how many games wait."""
        now, today = self._uptime(), date(self._clock)
        seen = set(self._channels.push.tables_seen_by(account))

        def claim(store: Store) -> tuple[list[Queued], list[Device], int]:
            devices = store.devices.of(account, today)
            queued = store.notices.queued(self._account, account, "push", now)
            current = [
                each
                for each in queued
                if devices and each.notice.expires > now and each.notice.table_id not in seen
            ]
            store.notices.settle(set(queued) - set(current))
            first = next((each.notice.table_id for each in current if each.notice.due <= now), None)
            claimed = [each for each in current if each.notice.table_id == first]
            store.notices.postpone(claimed, now + backoff(claimed))
            return claimed, devices, store.seats.count_waiting(account) if claimed else 0

        queued, devices, waiting = await self._store.run(claim)
        return await self._without_unwanted(queued), devices, waiting

    async def _send(
        self, device: Device, notice: Notice, message: dict[str, object]
    ) -> Undelivered | None:
        seconds = max(notice.expires - self._uptime(), 0)
        if notice.kind == "challenge" and "per_move" not in json.loads(notice.occasion):
            seconds = min(seconds, LIVE_LASTS)
        try:
            await self._channels.push.send(device, message, notice.table_id, seconds)
        except Undelivered as error:
            if error.refusal not in _GONE:
                self._log_outcome("push", error)
            return error
        self._log_outcome("push", None)
        return None
