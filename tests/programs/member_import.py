"""`make bench-import`: the moves of a game of chess, while a long list of members is imported."""

import argparse
import json
import random
import subprocess
import tempfile
from base64 import b64encode
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

from twisted.internet import task
from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThread

from frivolity.bench.abuse.run import AbuseRun
from frivolity.bench.testbed import Testbed
from frivolity.config.loading import load_config
from frivolity.host.embedded import prosody
from frivolity.host.embedded.folder import ServerFolder
from tests.postgres.server import Postgres
from tests.web.caller import Website
from tests.wire.world import BIN, PASSWORD, free_ports

PART_BYTES = 2700
"""As the page sends them."""


class AdminsBrowser(Website):
    def __init__(self, port):
        self.port, self.url, self._callers = port, f"http://127.0.0.1:{port}", []


class ImportRun(AbuseRun):
    async def beside(self, work):
        times, began, running = [], perf_counter(), Deferred.fromCoroutine(work)
        while not running.called:
            times.append(1000 * await self._move())
        await running
        times.sort()
        return (
            f"{perf_counter() - began:4.0f} s, {len(times):4} moves: median"
            f" {times[len(times) // 2]:.1f}, 99th percentile {times[len(times) * 99 // 100]:.0f},"
            f" slowest {times[-1]:.0f} ms"
        )


def list_of(rows, seed):
    """In no order, which is the worst for an index."""
    numbers = random.Random(seed).sample(range(10**9), rows)
    lines = (f"Käthe {seed} {number};m{number}@example.org;ja" for number in numbers)
    return "\r\n".join(["Name;E-Mail;Bezahlt", *lines]).encode()


async def by_command(home, content):
    (home / "list.csv").write_bytes(content)
    command = [BIN / "frivolity", "member", "import", "list.csv", "-c", "host.yaml"]
    await deferToThread(subprocess.run, command, cwd=home, check=True, stdout=subprocess.DEVNULL)


async def by_page(reactor, port, content):
    browser, import_id = AdminsBrowser(port), ""
    tab = await browser.tab((await browser.sign_in("admin")).headers["set-cookie"])
    for start in range(0, len(content), PART_BYTES):
        part = b64encode(content[start : start + PART_BYTES]).decode()
        import_id = await tab.ok("upload_members", id=import_id, content=part)
        tab.messages.clear()
    tab.sendMessage(json.dumps([0, "check_import", {"id": import_id}]).encode())
    while not any("reply" in each for each in tab.messages):
        await task.deferLater(reactor, 0.2)
    await tab.ok("finish_import", id=import_id)
    browser.hang_up()


async def main(reactor, arguments, stack):
    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    port, component_port, web_port, mail_port = free_ports(4)
    settings = {
        "server": "embedded",
        "embedded": {"port": port, "component_port": component_port},
        "admins": ["admin@localhost"],
        "web": {"port": web_port},
        # Nothing listens there, so each member's mail stays queued.
        "notices": {"smtp": {"host": "127.0.0.1", "port": mail_port, "sender": "a@example.org"}},
        "parlors": [{"jid": "chess@games.localhost", "game": "chess"}],
    }
    if arguments.postgres:
        settings["database"] = {"url": stack.enter_context(Postgres(fsync=True)).url()}
    (home / "host.yaml").write_text(json.dumps(settings))
    prosody.prepare(config := load_config(home / "host.yaml"))
    ServerFolder(config.state_dir).set_password("admin", PASSWORD)
    (testbed := stack.enter_context(Testbed(home))).start_host()
    run = ImportRun(reactor, testbed, config, scale=3)
    await run._await_host()
    doors = {
        "nothing": run.nothing,
        "command": lambda: by_command(home, list_of(arguments.rows, "A")),
        "page": lambda: by_page(reactor, web_port, list_of(arguments.rows, "B")),
    }
    for door in "nothing", *(arguments.door or ["command", "page"]):
        print(f"{door:8}{await run.beside(doors[door]())}", flush=True)
    await run._clients.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--door", action="append", choices=("command", "page"))
    parser.add_argument("--postgres", action="store_true")
    with ExitStack() as stack:
        task.react(main, [parser.parse_args(), stack])
