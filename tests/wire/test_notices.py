"""Notices by XMPP message, through a real server to a chat client."""

from pytest_twisted import ensureDeferred

from frivolity.client.player import Player
from frivolity.i18n import Words
from frivolity.notices.chat import send_chat
from frivolity.protocol import jids
from frivolity.table.wording import terms_in_words
from frivolity.xmpp.markup import tag
from tests.wire.guest import until
from tests.wire.test_slow_games import SLOW, SlowGame


class ChatClient(Player):
    def __init__(self, *args):
        super().__init__(*args)
        self.inbox = []

    def link_up(self):
        super().link_up()
        self.send(tag("presence"))

    def on_message(self, message):
        if message.get("type") == "chat":
            self.inbox.append((jids.bare(message.get("from")), message.findtext("body")))

    async def next_message(self):
        await until(lambda: self.inbox)
        return self.inbox.pop(0)


@ensureDeferred
async def test_a_chat_client_opts_in_and_is_told_across_a_crash_and_after_being_offline(world):
    parlor = world.parlor("tictactoe", **SLOW)
    path = world.write_config(parlors=[parlor], notices={"xmpp": True, "delay": 0})
    host, sender = await world.spawn_host(path), jids.bare(parlor["jid"])
    ann, bob = await world.player(), await world.player()
    phone = await world.player(f"{jids.bare(bob.jid)}/phone", ChatClient)
    send_chat(phone, sender, "Notices on")
    assert await phone.next_message() == (sender, "Notices are on. To end them, write: notices off")

    game = SlowGame(parlor, [ann, bob])
    await game.challenge()
    link = f"xmpp:{parlor['jid']}?open_table;id={game.id}"
    terms = terms_in_words(Words(), per_move=86400)
    challenge = f"You are challenged to Tic-tac-toe. {link}\n{terms}"
    await until(lambda: (sender, challenge) in phone.inbox)
    await phone.stopService()
    await game.accept()
    await game.take_turn()
    await until(lambda: "sent it back" in host.log.read_text())
    host.kill()
    await world.start(host)
    phone = await world.player(phone.jid, ChatClient)
    await until(lambda: (sender, f"It is your turn in Tic-tac-toe. {link}") in phone.inbox)
