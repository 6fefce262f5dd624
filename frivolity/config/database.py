"""The `database:` section."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from frivolity.config.basics import Password, Text, fetch_secret
from frivolity.config.schema import Section


@dataclass
class Database(Section):
    url: Password = ""
    url_file: Path | None = None
    url_env: Text = ""

    def fetch_secrets(self) -> Iterator[tuple[str, str]]:
        return fetch_secret(self, "url")

    def problems(self) -> Iterator[tuple[str, str]]:
        if not (self.url or self.url_file or self.url_env):
            yield "url", "missing secret: give url, url_file or url_env"
        elif self.url and not self.url.startswith(("postgresql://", "postgres://")):
            yield "url", "expected a URL that starts with postgresql://"
