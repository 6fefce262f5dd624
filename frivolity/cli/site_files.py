"""What `frivolity init` writes: a configuration, a systemd unit and a block for nginx."""

import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

import yaml

from frivolity.config.host import Embedded

ADMIN = "organiser"

_TEMPLATES = Path(__file__).with_name("templates")
_MAIL = """
# To mail members their links and notices, fill this in before you import them.
# notices:
#   smtp: {host: smtp.example.org, sender: games@example.org, user: games, password_file: smtp}
"""
_TLS = """    listen {port} ssl;
    listen [::]:{port} ssl;
    ssl_certificate     /etc/letsencrypt/live/{host}/fullchain.pem;
    ssl_certificate_key /etc/letsencrypt/live/{host}/privkey.pem;"""
_PLAIN = """    listen {port};
    listen [::]:{port};"""
_REDIRECT = """
server {{
    listen 80;
    listen [::]:80;
    server_name {host};
    location / {{ return 301 {url}$request_uri; }}
}}
"""


@dataclass(frozen=True, kw_only=True)
class NewSite:
    config: Path
    state_dir: Path
    name: str
    url: str
    language: str
    games: list[str]
    welcome: str
    logo: Path | None
    joining: str
    port: int
    user: str

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def has_tls(self) -> bool:
        return self.url.startswith("https:")

    @property
    def has_proxy(self) -> bool:
        """A site for this machine alone needs none."""
        return self.has_tls or self.host not in ("localhost", "127.0.0.1")

    @property
    def unit(self) -> Path:
        return self.config.with_name("frivolity.service")

    @property
    def proxy_block(self) -> Path:
        return self.config.with_name("nginx.conf")

    @property
    def own_logo(self) -> Path | None:
        """A copy, since the host does not start without it."""
        return self.logo and self.config.with_name(f"logo{self.logo.suffix.lower()}")

    def files(self) -> dict[Path, bytes]:
        texts = {self.config: self.configuration(self.own_logo), self.unit: self._unit()}
        if self.has_proxy:
            texts[self.proxy_block] = self._proxy_block()
        files = {path: text.encode() for path, text in texts.items()}
        if self.logo and self.own_logo and self.logo != self.own_logo:
            files[self.own_logo] = self.logo.read_bytes()
        return files

    def configuration(self, logo: Path | None) -> str:
        club = {"name": self.name, "welcome": self.welcome, "logo": str(logo or "")}
        web = {
            "url": self.url,
            "port": self.port if self.has_proxy else urlsplit(self.url).port or 80,
            "behind_proxy": self.has_proxy,
            "language": self.language,
            "club": {key: it for key, it in club.items() if it} | {"joining": self.joining},
        }
        settings = {
            "server": "embedded",
            "state_dir": str(self.state_dir),
            "admins": [f"{ADMIN}@{Embedded.DOMAIN}"],
            "bookkeeper": {"jid": f"bookkeeper@{Embedded.DOMAIN}/volity"},
            "web": web,
            "parlors": [
                {"jid": _parlor_of(game), "game": game, "language": self.language[:2]}
                for game in self.games
            ],
        }
        return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True) + _MAIL

    def _unit(self) -> str:
        return _filled(
            "frivolity.service",
            twistd=_for_systemd(Path(sysconfig.get_path("scripts"), "twistd")),
            config=_for_systemd(self.config).replace("$", "$$"),
            state=_for_systemd(self.state_dir),
            user=self.user,
        )

    def _proxy_block(self) -> str:
        port = urlsplit(self.url).port or (443 if self.has_tls else 80)
        listening = (_TLS if self.has_tls else _PLAIN).format(port=port, host=self.host)
        block = _filled("nginx.conf", listening=listening, host=self.host, port=self.port)
        return block + (_REDIRECT.format(host=self.host, url=self.url) if port == 443 else "")


def _parlor_of(game: str) -> str:
    return f"{re.sub(r'[^a-z0-9_]+', '-', game.lower())}@{Embedded.COMPONENT}/volity"


def _filled(name: str, **values: object) -> str:
    return Template((_TEMPLATES / f"{name}.tmpl").read_text()).substitute(values)


def _for_systemd(path: Path) -> str:
    """As one word, with no specifier in it."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", str(path)).replace("%", "%%")
    return f'"{escaped}"'
