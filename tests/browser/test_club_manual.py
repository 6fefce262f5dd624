"""The ten commands of docs/club.md, as they stand there. `make test-wheel` runs them from a wheel.

What takes root is done in its place, on loopback: the unit's command is run, the certificate is
self-signed, and nginx is started with the block. Only paths, ports and the domain differ.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.deployment import DOMAIN, NGINX, Deployment, replace, snippet
from tests.wire.world import BIN, PASSWORD, free_ports, is_listening

INSTALLED = Path(os.environ.get("INSTALLED_BIN", BIN))
NAMES = ["Käthe Groß", "O'Neil", "李娜", *(f"Mitglied {number}" for number in range(497))]


class Walk(Deployment):
    def start(self):
        self.url = f"https://spiele.{DOMAIN}:{self._https}"
        rows = ["Mitglieder 2027", "", "Nr;NAME;E-Mail", *map("{};{};".format, range(500), NAMES)]
        (self.home / "mitglieder.csv").write_text("\r\n".join(rows), "utf-8-sig")
        init, *commands, show = snippet("club.md", "sh").splitlines()
        assert len([init, *commands, show]) <= 10
        self._id = ""
        self.shell(replace(init, DOMAIN, f"{DOMAIN}:{self._https} --port {self._web}"))
        with (self.home / "etc" / "parlors.yaml").open("a") as file:
            file.write("embedded: {{port: {}, component_port: {}}}\n".format(*free_ports(2)))
        self.shell("frivolity check")
        as_root = {
            "systemctl enable": self._start_unit,
            "certbot certonly": self._make_certificate,
            "cp etc/nginx.conf": self._install_block,
            "systemctl reload": self._start_nginx,
        }
        for command in commands:
            if command.startswith("sudo"):
                as_root[" ".join(command.split()[1:3])]()
            else:
                self.shell(command)
        self._wait_until(lambda: "Round 1" in self.shell(show))
        self.shown = self.shell(show)

    def shell(self, command):
        environment = os.environ | {"PATH": f"{INSTALLED}:{os.environ['PATH']}", "id": self._id}
        script = ["sh", "-ec", f'{command}\nprintf "\\n%s" "$id"']
        done = subprocess.run(
            script, cwd=self.home, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        printed, _, self._id = done.stdout.rpartition("\n")
        return printed

    def _start_unit(self):
        unit = (self.home / "etc" / "frivolity.service").read_text()
        (command,) = re.findall("ExecStart=(.*)", unit)
        assert command.startswith(f'"{INSTALLED}/twistd"')
        self._run("env", "-C", "/", *shlex.split(command))

    def _install_block(self):
        server = (self.home / "etc" / "nginx.conf").read_text()
        server = replace(replace(server, r"listen \[.*", ""), "listen ", "listen 127.0.0.1:")
        server = replace(server, r"/etc/\S*fullchain.pem", self.certificate)
        server = replace(server, r"/etc/\S*privkey.pem", self._key)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = " ".join(f"{kind}_temp_path {self.home}/{kind};" for kind in kinds)
        parts = {"events": "events {}", "temporary": temporary, "server": server}
        (self.home / "nginx.conf").write_text(NGINX.format(home=self.home, **parts))

    def _start_nginx(self):
        nginx = shutil.which("nginx") or "/usr/sbin/nginx"
        command = nginx, "-e", "stderr", "-c", self.home / "nginx.conf"
        subprocess.run([*command, "-t"], check=True)
        self._run(*command)
        self._wait_until(lambda: is_listening(self._https) and is_listening(self._web))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Walk(tmp_path_factory.mktemp("club")) as walk:
        walk.start()
        yield walk


def test_from_a_list_to_a_first_round(site, visitor):
    pairings = site.shown.partition("Round 1")[2].partition("Standings")[0].strip().splitlines()
    assert len(pairings) == len(NAMES) / 2
    links = re.findall(r'href="(.*?)"', (site.home / "links.html").read_text("utf-8"))
    assert len(links) == len(NAMES)

    page = visitor(links[0], ignore_https_errors=True, service_workers="block", locale="fi")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator(".brand")).to_have_text("Schachfreunde Köln")
    page.locator("input[type=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#account")).to_contain_text("Käthe Groß")
    expect(page.locator("main a[href^='/table/']").first).to_be_visible()
