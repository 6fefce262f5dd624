"""A player with no browser: `python -m tests.browser.plain_client CONFIG ROOM`.

It sits as `cal`, says hello, and always makes the first legal move.
"""

import sys
from pathlib import Path

from twisted.internet import reactor, task

from frivolity.bots.autopilot import Autopilot
from frivolity.client.player import Player
from frivolity.config.basics import Account
from frivolity.config.loading import load_config
from frivolity.host.networks import Networks
from tests.wire.guest import until
from tests.wire.world import PASSWORD


async def first_move(situation):
    return situation.moves[0]


async def play(_, path, room):
    account = Account("cal@localhost/desk", PASSWORD, server="embedded")
    player = Player(account.jid, Networks(load_config(Path(path)), reactor).of(account))
    visit = Autopilot(player, room, "Cal", "", first_move, pause=0)
    visit.begin()
    player.startService()
    await until(lambda: visit.is_current)
    await visit.ask("volity.sit", player.jid)
    visit.room.say("Hello from XMPP")
    await until(lambda: False, patience=120)


if __name__ == "__main__":
    task.react(play, sys.argv[1:])
