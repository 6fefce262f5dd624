"""The embedded server's files: its secret, its certificate, its configuration and its accounts."""

import hashlib
import hmac
import os
import re
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import Template
from urllib.parse import unquote

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from frivolity.config.basics import Account, Server
from frivolity.config.host import Config, Embedded
from frivolity.protocol import jids
from frivolity.runtime.files import sync_folder, write_private
from frivolity.runtime.preflight import CannotStart

LOOPBACK = "127.0.0.1"
PASSWORD_ROUNDS = 4096
"""The least that SCRAM allows. On a client link, every table's login pays for them."""


class ServerFolder:
    def __init__(self, state_dir: Path) -> None:
        self.path = state_dir / "prosody"
        self.config_file = self.path / "prosody.cfg.lua"
        self.certificate = self.path / "certificate.pem"
        self._identity = self.path / "identity.pem"
        self._accounts = self.path / "data" / Embedded.DOMAIN / "accounts"
        self._secret = self.path / "secret"

    def login(self, config: Config, account: Account) -> tuple[Server, str]:
        """Where an account logs in and with what password, whether or not that is here."""
        if account.server != "embedded":
            return account.server, account.password
        assert config.embedded
        server = Server(LOOPBACK, config.embedded.port, self.certificate)
        return server, account.password or self.secret_for(jids.bare(account.jid))

    def secret_for(self, name: str) -> str:
        """A password that needs no storing: it follows from the name and the folder's secret."""
        return hmac.new(self._secret.read_bytes(), name.encode(), "sha256").hexdigest()

    def prepare(self, config: Config) -> None:
        """Create what is missing, and an account for everything that the host logs in as."""
        try:
            self._prepare(config)
        except OSError as error:
            raise CannotStart(f"cannot write to {self.path}: {error.strerror}") from None

    def _prepare(self, config: Config) -> None:
        assert config.embedded
        if not self._secret.exists():
            write_private(self._secret, secrets.token_hex(32).encode())
        if not (self._identity.exists() and self.certificate.exists()):
            self._make_certificate()
        template = Path(__file__).with_name("prosody.cfg.lua").read_text("utf-8")
        strings = {
            "folder": self.path,
            "modules": Path(__file__).parent,
            "data": self.path / "data",
            "identity": self._identity,
            "domain": Embedded.DOMAIN,
            "muc": Embedded.MUC,
            "component": Embedded.COMPONENT,
            "secret": self.secret_for(Embedded.COMPONENT),
        }
        quoted = {name: lua_string(str(value)) for name, value in strings.items()}
        own = sorted({jids.bare(each.jid) for each in config.accounts().values()})
        quoted["own_accounts"] = ", ".join(map(lua_string, own))
        lua = Template(template).substitute(quoted, **vars(config.embedded))
        _update(self.config_file, lua)
        for account in config.accounts().values():
            if account.server == "embedded" and not config.is_on_component(account.jid):
                self.set_password(jids.local(account.jid), self.login(config, account)[1])

    def accounts(self) -> list[str]:
        files = self._accounts.iterdir() if self._accounts.exists() else ()
        return sorted(unquote(each.stem) for each in files if each.suffix == ".dat")

    def has_account(self, name: str) -> bool:
        return self._account_file(name).exists()

    def remove_account(self, name: str) -> None:
        """With its roster, and whatever else Prosody keeps for it."""
        for each in self._accounts.parent.glob(f"*/{self._account_file(name).name}"):
            each.unlink()
            sync_folder(each.parent)

    def set_password(self, name: str, password: str) -> None:
        """Write the SCRAM-SHA-1 keys (RFC 5802) that Prosody's `internal_hashed` reads."""
        # With the same salt, the same password changes nothing, and so ends no session.
        before = self._account_file(name).read_text() if self.has_account(name) else ""
        kept = re.search(r'salt = "(\w+)"', before)
        salt = kept[1] if kept else secrets.token_hex(16)
        prepared = unicodedata.normalize("NFKC", password).encode()
        salted = hashlib.pbkdf2_hmac("sha1", prepared, salt.encode(), PASSWORD_ROUNDS)
        stored_key = hashlib.sha1(hmac.digest(salted, b"Client Key", "sha1")).hexdigest()
        server_key = hmac.digest(salted, b"Server Key", "sha1").hex()
        record = (
            f'return {{ iteration_count = {PASSWORD_ROUNDS}, salt = "{salt}",'
            f' stored_key = "{stored_key}", server_key = "{server_key}" }};\n'
        )
        _update(self._account_file(name), record)

    def _account_file(self, name: str) -> Path:
        stem = "".join(chr(b) if bytes([b]).isalnum() else f"%{b:02x}" for b in name.encode())
        return self._accounts / f"{stem}.dat"

    def _make_certificate(self) -> None:
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, Embedded.DOMAIN)])
        certificate = (
            x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + timedelta(days=36500))
            .add_extension(x509.SubjectAlternativeName([x509.DNSName(Embedded.DOMAIN)]), False)
            .sign(key, hashes.SHA256())
            .public_bytes(serialization.Encoding.PEM)
        )
        private = key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        write_private(self._identity, private + certificate)
        write_private(self.certificate, certificate)


def _update(path: Path, text: str) -> None:
    """A reload or a start that changes nothing needs no room on the disk."""
    if not path.exists() or path.read_bytes() != text.encode():
        write_private(path, text.encode())


def lua_string(text: str) -> str:
    escaped = re.sub(rb"[^\w/.-]", lambda found: b"\\%03d" % found[0][0], os.fsencode(text))
    return f'"{escaped.decode()}"'
