"""The examples in docs/api.md work as they are printed."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from pytest_twisted import ensureDeferred
from twisted.internet.threads import deferToThread

from tests.web.program import pair
from tests.wire.guest import until

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def environment(program, **more):
    given = {"SITE": program.site.url, "FRIVOLITY_TOKEN": program.token, "no_proxy": "*"}
    return os.environ | given | more


@ensureDeferred
async def test_curl_begins_a_game_and_the_bot_plays_it_out(website):
    ada, babbage = await pair(await website())
    (challenge, look, move), (bot,) = examples("sh"), examples("python")
    assert len([line for line in bot.splitlines() if line]) <= 15
    definition, _, challenge = challenge.partition("\n")

    def shell(example, **variables):
        command = ["bash", "-ec", f"{definition}\n{example}"]
        return deferToThread(subprocess.check_output, command, env=environment(ada, **variables))

    def run_bot(program):
        running.append(subprocess.Popen([sys.executable, "-c", bot], env=environment(program)))

    running, events = [], await ada.stream("/me/stream")
    try:
        run_bot(babbage)
        me, made = (await shell(challenge)).replace(b"}{", b"}\n{").splitlines()
        assert json.loads(me) == {"name": "Ada", "bot": True}
        await until(lambda: "start" in events.events)
        table = json.loads(made)["table"]
        number = json.loads(await shell(look, TABLE=table))["number"]
        await shell(move, TABLE=table, NUMBER=str(number))
        assert ["mark", 4] not in (await babbage.ok("GET", f"/tables/{table}"))["moves"]["expected"]
        run_bot(ada)
        await until(lambda: "end" in events.events)
    finally:
        for each in running:
            each.kill()
            each.wait()
    assert (await ada.ok("GET", f"/tables/{table}"))["game"]["ending"]["reason"] == "finished"
