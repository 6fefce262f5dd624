"""Prosody, a host and nginx, each configured by what the manual says, all on loopback.

Only paths, ports and the domain differ: browsers take any name under `.localhost` for loopback.
"""

import re
import shutil
import subprocess
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.wire.world import PASSWORD, HostProcess, free_ports, is_listening

ROOT = Path(__file__).parents[2]
DOMAIN = "example.localhost"

# What Debian's own files would supply.
PROSODY = """
data_path = "{home}"
certificates = "{home}"
plugin_paths = {{ "{root}/frivolity/host/embedded" }}
log = {{ warn = "*console" }}
run_as_root = true
interfaces = {{ "127.0.0.1" }}
c2s_ports = {{ {client} }}
component_ports = {{ {component} }}
modules_enabled = {{ "disco", "roster", "saslauth", "tls", "limits", "ping" }}
modules_disabled = {{ "s2s", "s2s_auth_certs" }}
limits = {{ c2s = {{ rate = "10kb/s" }} }}
authentication = "internal_hashed"
VirtualHost "localhost"
Include "frivolity.cfg.lua"
"""
NGINX = """
daemon off; master_process off; pid {home}/nginx.pid;
{events}
http {{ access_log off; {temporary} {server} }}
"""


class Deployment(ExitStack):
    """It has the accounts `ann` and `bob`, and a Tic-tac-toe parlor beside the example's."""

    def __init__(self, home, more_keys=""):
        super().__init__()
        self._more_keys = more_keys
        self.home = home
        self.certificate, self._key = home / "certificate.pem", home / "key.pem"
        self.client_port, self._component, self._web, self._monitor, self._https = free_ports(5)
        self.url = f"https://games.{DOMAIN}:{self._https}"

    def start(self):
        self._make_certificate()
        self._start_prosody()
        self._start_host()
        self._start_nginx()

    def _start_prosody(self):
        lua = snippet("servers.md", "lua")
        lua = replace(lua, r'certificate = "[^"]*"', f'certificate = "{self.certificate}"')
        lua = replace(lua, r'key = "[^"]*"', f'key = "{self._key}"')
        lua = replace(lua, "COMPONENT_SECRET", PASSWORD)
        (self.home / "frivolity.cfg.lua").write_text(lua)
        path = self.home / "prosody.cfg.lua"
        ports = {"client": self.client_port, "component": self._component}
        path.write_text(PROSODY.format(home=self.home, root=ROOT, **ports))
        for name in ("operator", "rps", "ann", "bob"):
            command = ["prosodyctl", "--config", path, "register", name, DOMAIN, PASSWORD]
            subprocess.run(command, check=True)
        self._run("prosody", "-F", "--config", path)

    def _start_host(self):
        text = (ROOT / "etc" / "production.yaml").read_text().replace("example.org", DOMAIN)
        for documented, ours in {
            "5222": self.client_port,
            "5347": self._component,
            "8080": self._web,
            "9180": self._monitor,
            f"https://games.{DOMAIN}": self.url,
            "/var/lib/frivolity": self.home / "state",
            "# ca_file: ca.pem": f"ca_file: {self.certificate}",
        }.items():
            text = replace(text, documented, ours)
        path = self.home / "parlors.yaml"
        path.write_text(
            f"{self._more_keys}{text}  - {{jid: tictactoe@games.{DOMAIN}, game: tictactoe}}\n"
        )
        (self.home / "secrets").mkdir()
        for name in ("operator", "rps", "component"):
            (self.home / "secrets" / name).write_text(f"{PASSWORD}\n")
        self.host = HostProcess(path)
        self.host.start()
        self.callback(self.host.kill)
        self._wait_until(self._is_healthy)

    def _start_nginx(self):
        server = snippet("web.md", "nginx")
        server = replace(server, "listen 443", f"listen 127.0.0.1:{self._https}")
        server = replace(server, r"/etc/\S*fullchain.pem", self.certificate)
        server = replace(server, r"/etc/\S*key.pem", self._key)
        server = self._route(server)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = " ".join(f"{kind}_temp_path {self.home}/{kind};" for kind in kinds)
        path = self.home / "nginx.conf"
        parts = {"events": snippet("web.md", "conf"), "temporary": temporary, "server": server}
        path.write_text(NGINX.format(home=self.home, **parts))
        self._run(shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr", "-c", path)
        self._wait_until(lambda: is_listening(self._https))

    def _route(self, server):
        return replace(server, ":8080", f":{self._web}")

    def _run(self, *command):
        process = self.enter_context(subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *command]))
        self.callback(process.kill)

    def _is_healthy(self):
        try:
            with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{self._monitor}/healthz"):
                return True
        except OSError:
            return False

    def _wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.host.log.read_text()
            time.sleep(0.1)

    def _make_certificate(self):
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, DOMAIN)])
        names = x509.SubjectAlternativeName(map(x509.DNSName, [DOMAIN, f"games.{DOMAIN}"]))
        builder = x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1)
        )
        certificate = builder.add_extension(names, False).sign(key, hashes.SHA256())
        pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        self.certificate.write_bytes(certificate.public_bytes(pem))
        self._key.write_bytes(key.private_bytes(pem, pkcs8, serialization.NoEncryption()))


def snippet(name, language):
    """The one block in this language on a page of the manual."""
    (block,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text(), re.S)
    return block.replace("example.org", DOMAIN)


def replace(text, pattern, ours):
    changed, count = re.subn(pattern, lambda _: str(ours), text)
    assert count, f"the manual no longer has {pattern}"
    return changed
