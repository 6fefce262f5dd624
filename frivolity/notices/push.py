"""Web Push: encrypting a message for one browser (RFC 8291), and signing for it (RFC 8292)."""

import json
import math
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid02

from frivolity.notices.posting import Poster
from frivolity.protocol.problems import Problem
from frivolity.runtime.limits import RateLimit
from frivolity.runtime.scheduling import Loop, date
from frivolity.store.database import StoreError
from frivolity.store.devices import DEVICES, Device
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

HOUR = 3600
PUSHES_PER_HOUR = 600
MAX_URL = 2000
SECRET_BYTES = 16
SIGNATURE_HOURS = 12
TOPIC_LENGTH = 32


class Push(Loop):
    """One for the host. While it runs, it keeps `accounts` as the store has them."""

    def __init__(
        self, hosts: Sequence[str], site_url: str, store: Transactions[Store], reactor: Any
    ) -> None:
        super().__init__("push accounts", reactor, self._read_accounts, StoreError)
        self.is_offered = bool(hosts)
        self.accounts: set[str] = set()
        """All who have a device, and perhaps some who had one lately."""
        self.tables_seen_by: Callable[[str], Collection[str]] = lambda account: ()
        """Those that an account is looking at."""
        self.messages = RateLimit(reactor, PUSHES_PER_HOUR, HOUR)
        self._poster = Poster(hosts, MAX_URL, reactor)
        self._contact = f"https://{urlsplit(site_url).netloc}"
        self._store = store
        self._clock = reactor
        self._signer: Any = None
        self._authorization = lru_cache(maxsize=32)(self._sign)
        store.listen(DEVICES, self.wake)

    async def public_key(self) -> str:
        """For a browser to subscribe with. The pair is made when it is first needed."""
        await self._load_key()
        point = self._signer.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return _to_base64(point)

    async def subscribe(self, token: str, device: Device) -> None:
        """For as long as the session with this token lasts. Raises `Problem`."""
        if not (url := self._poster.listed(device.url)):
            raise Problem("push_service_unlisted")
        try:
            key, secret = _from_base64(device.key), _from_base64(device.secret)
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key)
        except ValueError:
            raise Problem("push_keys_invalid") from None
        if len(secret) != SECRET_BYTES:
            raise Problem("push_keys_invalid")
        checked, now = Device(url, _to_base64(key), _to_base64(secret)), date(self._clock)

        def subscribe(store: Store) -> None:
            if account := store.locking_people().devices.keep(token, checked):
                store.notices.ask_for_reviews(account, now)

        await self._store.run(subscribe)

    async def send(
        self, device: Device, message: Mapping[str, object], topic: str, seconds: float
    ) -> None:
        """Raises `Undelivered`.

        A device that is offline gets it within so many seconds, or the next of its topic, or never.
        """
        await self._load_key()
        body = http_ece.encrypt(
            json.dumps(message, ensure_ascii=False).encode(),
            salt=secrets.token_bytes(16),
            private_key=ec.generate_private_key(ec.SECP256R1()),
            dh=_from_base64(device.key),
            auth_secret=_from_base64(device.secret),
        )
        url, hour = urlsplit(device.url), int(date(self._clock) // HOUR)
        headers = {
            "Authorization": self._authorization(f"{url.scheme}://{url.netloc}", hour),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(math.floor(seconds)),
            "Urgency": "high",
            # The service reads it, and must not learn a table's id, or who share a table.
            "Topic": sha256(f"{device.secret} {topic}".encode()).hexdigest()[:TOPIC_LENGTH],
        }
        await self._poster.post(device.url, headers, body)

    def _sign(self, service: str, hour: int) -> str:
        claims = {"aud": service, "sub": self._contact, "exp": (hour + SIGNATURE_HOURS) * HOUR}
        return str(self._signer.sign(claims)["Authorization"])

    async def _load_key(self) -> None:
        if not self._signer:
            drawn = ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value
            kept = await self._store.run(lambda store: store.devices.signing_key(f"{drawn:x}"))
            key = ec.derive_private_key(int(kept, 16), ec.SECP256R1())
            # Its strict check refuses a contact with a port.
            self._signer = Vapid02(key, conf={"no-strict": True})

    async def _read_accounts(self) -> None:
        accounts = await self._store.read(lambda store: store.devices.accounts())
        self.accounts.clear()
        self.accounts.update(accounts)


def _to_base64(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _from_base64(text: str) -> bytes:
    return urlsafe_b64decode(f"{text}==")
