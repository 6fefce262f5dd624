"""`notices:`, the ways in which players can ask to be told of their games."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from email_validator import validate_email

from frivolity.config.basics import Certificates, Password, Port, Text, fetch_secret
from frivolity.config.schema import Section, between
from frivolity.config.web import Origin

PUSH_SERVICES = (
    "https://fcm.googleapis.com",
    "https://jmt17.google.com",
    "https://updates.push.services.mozilla.com",
    "https://*.push.apple.com",
    "https://*.notify.windows.com",
)
"""Those of Chrome and its kin, Chromium, Firefox, Safari and Edge."""


def email_address(typed: str) -> str:
    """In ASCII, which any server takes. Raises `ValueError`, with a sentence."""
    checked = validate_email(typed.strip(), allow_smtputf8=False, check_deliverability=False)
    return str(checked.ascii_email)


@dataclass
class Smtp(Section):
    host: Text
    sender: Annotated[str, email_address]
    port: Port = 587
    security: Literal["starttls", "tls", "none"] = "starttls"
    ca_file: Certificates | None = None
    user: Text = ""
    password: Password = ""
    password_file: Path | None = None
    password_env: Text = ""

    def fetch_secrets(self) -> Iterator[tuple[str, str]]:
        return fetch_secret(self, "password")

    def problems(self) -> Iterator[tuple[str, str]]:
        if bool(self.user) != bool(self.password or self.password_file or self.password_env):
            yield "user", "give both user and a password, or neither"
        elif self.user and self.security == "none":
            yield "security", "a password is sent only with starttls or tls"


@dataclass
class NoticeSettings(Section):
    xmpp: bool = False
    smtp: Smtp | None = None
    webhook_hosts: list[Origin] = field(default_factory=list)
    push_hosts: list[Origin] = field(default_factory=lambda: list(PUSH_SERVICES))
    delay: Annotated[float, between(0, 3600)] = 120
