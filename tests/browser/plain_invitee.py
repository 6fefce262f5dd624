"""An XMPP client that shares no code with Frivolity: it waits to be invited, sits, and plays.

`python -m tests.browser.plain_invitee JID PASSWORD PORT CA_FILE`. At Tic-tac-toe it takes the
first free cell.
"""

import asyncio
import ssl
import sys
import xmlrpc.client
from xml.etree.ElementTree import fromstring, tostring

from slixmpp import ClientXMPP
from slixmpp.xmlstream.handler import Callback
from slixmpp.xmlstream.matcher import MatchXPath

RPC = "jabber:iq:rpc"
INVITATION = "{http://volity.org/protocol/form}volity"


class Invitee(ClientXMPP):
    def __init__(self, jid, password, ca_file):
        super().__init__(jid, password, ssl_context=ssl.create_default_context(cafile=ca_file))
        self.enable_direct_tls = False
        self.register_plugin("xep_0045")
        self.add_event_handler("session_start", self.come_online)
        self.add_event_handler("message", self.accept)
        path = f"{{jabber:client}}iq/{{{RPC}}}query/{{{RPC}}}methodCall"
        self.register_handler(Callback("calls", MatchXPath(path), self.answer))
        self.referee = self.seat = None
        self.free = list(range(9))

    async def come_online(self, _):
        self.send_presence()
        await self.get_roster()
        print("online", flush=True)

    async def accept(self, message):
        if (form := message.xml.find(INVITATION)) is None:
            return
        fields = {each.get("var"): each.findtext("{*}value") for each in form.iterfind("*/*")}
        self.referee = fields["referee"]
        await self.plugin["xep_0045"].join_muc_wait(fields["table"], "Bob")
        await self.call("volity.send_state")
        await self.call("volity.sit", self.boundjid.full)
        await self.call("volity.ready")
        self.send_message(fields["table"], f"I was asked: {fields['message']}", mtype="groupchat")

    def call(self, method, *args):
        iq = self.make_iq_set(ito=self.referee)
        iq.append(_query(xmlrpc.client.dumps(args, method)))
        return iq.send()

    def answer(self, iq):
        call = iq.xml.find("*/*")
        for each in call.iter():
            each.tag = each.tag.rpartition("}")[2]
        args, method = xmlrpc.client.loads(tostring(call))
        reply = iq.reply()
        reply.append(_query(xmlrpc.client.dumps((True,), methodresponse=True)))
        reply.send()

        if method == "volity.player_sat" and args[0] == self.boundjid.full:
            self.seat = args[1]
        elif method == "game.mark":
            self.free.remove(args[1])
        elif method == "game.must_mark" and args[0] == self.seat:
            self.call("game.mark", self.free[0])


def _query(document):
    return fromstring(f"<query xmlns='{RPC}'>{document.partition('?>')[2]}</query>")


async def main(jid, password, port, ca_file):
    invitee = Invitee(jid, password, ca_file)
    invitee.connect("127.0.0.1", int(port))
    await asyncio.sleep(120)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
