"""Anything with an address: a parlor, a referee, a player, a factory, the bookkeeper."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

from twisted.internet.defer import Deferred, fail
from twisted.internet.interfaces import IDelayedCall

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, over_limit
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Arguments, Unencodable, Value
from frivolity.runtime.garbage import population
from frivolity.runtime.limits import work_of
from frivolity.runtime.services import MultiService
from frivolity.xmpp import codec, disco
from frivolity.xmpp.disco import Info, Item
from frivolity.xmpp.errors import Bounced, Unreachable
from frivolity.xmpp.links import Network
from frivolity.xmpp.local import LocalAnswer, LocalCall, LocalMessage
from frivolity.xmpp.markup import PING, VOLITY_CAPS, bounce, caps, child, tag, text
from frivolity.xmpp.rpc import Request, serve, unwrap

CALL_TIMEOUT = 30
MAX_STANZA = 250_000
"""A server closes the stream that sends it more than 256 KiB, unless it is set otherwise."""

_NOTICE = "n"
_OURS = "frivolity."
"""Begins the id of each of our requests, which asks for the problem with any fault."""
_serials = itertools.count()


class Entity(MultiService):
    """Subclasses declare their calls with `@rpc`, and override the hooks."""

    role: ClassVar[str]
    is_listed = False
    """Whether it shows itself as available, and approves subscriptions to its presence."""

    def __init__(self, jid: str, network: Network) -> None:
        super().__init__()
        self.jid = jids.intern(jid)
        self.network = network
        self._from = text(self.jid)
        self._awaited: dict[str, tuple[str, Deferred[Any], IDelayedCall]] = {}
        self.link = network.link(self)
        self.link.setServiceParent(self)

    def startService(self) -> None:
        population.add()
        super().startService()

    def stopService(self) -> Deferred[Any]:
        if self.running:
            population.retire(self)
        return super().stopService()

    # Hooks.

    def link_up(self) -> None:
        pass

    def link_down(self) -> None:
        for stanza_id in list(self._awaited):
            self._conclude(stanza_id, Unreachable(Problem("link_down", {"why": self.link.problem})))

    def info(self, node: str | None) -> Info | None:
        return None if node else Info(self.role, self.role, {"volity-role": self.role})

    def items(self, node: str | None) -> Iterable[Item] | None:
        return None if node else ()

    def on_discovery(self, answer: Callable[[], None]) -> None:
        """Call `answer` once `info` and `items` are ready to be asked."""
        answer()

    def admit(self, sender: str, is_call: bool) -> None:
        """Raise the `Fault` that refuses a call or a discovery request, if it must wait."""

    def charge(self, sender: str, work: float) -> None:
        """The sender has caused this much work, in the units of `work_of`."""

    def on_call(self, request: Request) -> None:
        serve(request, self)

    def on_call_for_absent(self, jid: str) -> None:
        """On a component, another resource of this listed account is called, and has no link."""

    def on_presence(self, presence: Element) -> None:
        sender, kind = presence.get("from"), presence.get("type")
        if self.is_listed and kind == "subscribe":
            self.send(tag("presence", type="subscribed", from_=jids.bare(self.jid), to=sender))
        if self.is_listed and kind in ("subscribe", "probe"):
            self.send(tag("presence", caps(self.role), from_=self.jid, to=sender))

    def on_message(self, message: Element) -> None:
        pass

    def on_acknowledged(self, sender: str) -> None:
        """One call from `notify` has been answered, in whatever way. Local ones are not."""

    @rpc("volity.get_info")
    def get_info(self, caller: str) -> Value:
        info = self.info(None)
        return disco.as_strings(info.form if info else {})

    # Speaking. What is sent while the link is down is dropped.

    def send(self, stanza: str) -> int:
        """Returns its size in bytes."""
        self.link.write(data := _within_limit(stanza))
        return len(data)

    def send_iq(self, kind: str, stanza_id: str, to: str, payload: str) -> int:
        address = f"id='{text(stanza_id)}' from='{self._from}' to='{text(to)}'"
        return self.send(f"<iq type='{kind}' {address}>{payload}</iq>")

    def notify(self, recipients: Iterable[str], method: str, args: Sequence[Value]) -> float:
        """Make a call whose answer does not matter. Returns the work that it makes."""
        work, rest, local, stanzas = 0.0, "", None, []
        for jid in recipients:
            if self.link.is_local(jid):
                if local is None:
                    copy = args if isinstance(args, Arguments) else Arguments(args, MAX_STANZA)
                    local = LocalCall(self.jid, None, method, copy)
                self.link.hand_over(jid, local)
                work += work_of(copy.weight)
            else:
                rest = rest or f"from='{self._from}'>{codec.encode_call(method, args)}</iq>"
                start = f"<iq type='set' id='{_NOTICE}{next(_serials)}' to='{text(jid)}'"
                stanzas.append(data := _within_limit(f"{start} {rest}"))
                work += work_of(len(data))
        if stanzas:
            self.link.write(b"".join(stanzas))
        return work

    def reply(self, to: str, stanza_id: str, reply: Value | Fault) -> int:
        """Answer a call. Returns the answer's size in bytes.

        The caller's address may be in this process too, though it called from another host.
        """
        if not (self.link.is_local(to) and run_of(stanza_id) == self.network.local.run):
            payload = codec.encode_response(reply, with_problem=stanza_id.startswith(_OURS))
            return self.send_iq("result", stanza_id, to, payload)
        sent = Arguments([reply.text if isinstance(reply, Fault) else reply], MAX_STANZA)
        copy = Fault(int(reply.code), reply.problem) if isinstance(reply, Fault) else sent[0]
        self.link.hand_over(to, LocalAnswer(self.jid, stanza_id, copy))
        return sent.weight

    def query(
        self, to: str, kind: str, payload: str, timeout: float = CALL_TIMEOUT
    ) -> Deferred[Element]:
        """Send an IQ. The result is the answering stanza, or `Unreachable`."""
        if not self.link.is_up:
            return fail(Unreachable(Problem("link_down", {"why": self.link.problem})))
        stanza_id = self._new_id()
        self.send_iq(kind, stanza_id, to, payload)
        return self._await(to, stanza_id, timeout)

    async def call(
        self, to: str, method: str, *args: Value, timeout: float = CALL_TIMEOUT
    ) -> Value:
        """The reply exactly as it came. Raises `Fault`."""
        if self.link.is_local(to):
            stanza_id = self._new_id()
            sent = Arguments(args, MAX_STANZA)
            self.link.hand_over(to, LocalCall(self.jid, stanza_id, method, sent))
            answer = await self._await(to, stanza_id, timeout)
        else:
            answer = await self.query(to, "set", codec.encode_call(method, args), timeout)
        if isinstance(answer, LocalAnswer):
            return answer.reply
        return codec.decode_response(child(answer, "query", codec.RPC))

    async def ask(self, to: str, method: str, *args: Value, timeout: float = CALL_TIMEOUT) -> Value:
        """The value inside the reply's `ok`. Raises `Refusal` or `Fault`."""
        return unwrap(await self.call(to, method, *args, timeout=timeout))

    async def ping(self, to: str, timeout: float = CALL_TIMEOUT) -> bool:
        """Whether anything answers, be it with an error."""
        try:
            await self.query(to, "get", tag("ping", xmlns=PING), timeout)
        except Unreachable as error:
            return isinstance(error, Bounced)
        return True

    async def info_of(self, to: str, node: str | None = None) -> Info:
        return disco.decode_info(await self._discover(to, disco.INFO, node))

    async def items_of(self, to: str, node: str | None = None) -> list[Item]:
        return disco.decode_items(await self._discover(to, disco.ITEMS, node))

    async def _discover(self, to: str, namespace: str, node: str | None) -> Element:
        answer = await self.query(to, "get", tag("query", xmlns=namespace, node=node))
        query = child(answer, "query", namespace)
        return Element("query") if query is None else query

    # Listening.

    def receive(self, stanza: Element, excess: Fault | None) -> None:
        if stanza.tag == "iq":
            if stanza.get("type") in ("get", "set"):
                self._asked(stanza, excess)
            elif stanza.get("id", "").startswith(_NOTICE):
                self.on_acknowledged(stanza.get("from", ""))
            else:
                self._answered(stanza, excess)
        elif stanza.tag == "presence":
            self.on_presence(stanza)
        elif stanza.tag == "message" and not excess:
            self.on_message(stanza)

    def receive_local(self, message: LocalMessage) -> None:
        if isinstance(message, LocalCall):
            request = Request(self, message.sender, message.id)
            self._called(request, lambda: _read_local(message, self.network.limits.stanza_bytes))
        elif self._is_awaited(message.id, message.sender):
            failed = isinstance(message.reply, Fault)
            self._conclude(message.id, message.reply if failed else message)

    def _answered(self, iq: Element, excess: Fault | None) -> None:
        stanza_id = iq.get("id", "")
        if self._is_awaited(stanza_id, iq.get("from", "")):
            self._conclude(
                stanza_id, Bounced.in_stanza(iq) if iq.get("type") == "error" else excess or iq
            )

    def _is_awaited(self, stanza_id: str, sender: str) -> bool:
        """Ids can be guessed, so only who was asked may answer."""
        return stanza_id in self._awaited and self._awaited[stanza_id][0] == sender

    def _new_id(self) -> str:
        return f"{_OURS}{self.network.local.run}.{next(_serials)}"

    def _await(self, to: str, stanza_id: str, timeout: float) -> Deferred[Any]:
        timer = self.network.clock.callLater(timeout, self._time_out, stanza_id, timeout)
        answer: Deferred[Any] = Deferred()
        self._awaited[stanza_id] = to, answer, timer
        return answer

    def _time_out(self, stanza_id: str, timeout: float) -> None:
        self._conclude(stanza_id, Unreachable(Problem("no_answer", {"seconds": timeout})))

    def _conclude(self, stanza_id: str, outcome: Element | LocalAnswer | Fault) -> None:
        _, answer, timer = self._awaited.pop(stanza_id)
        if not self._awaited:
            self._awaited.clear()  # Only this gives back its memory.
        if timer.active():
            timer.cancel()
        if isinstance(outcome, Fault):
            answer.errback(outcome)
        else:
            answer.callback(outcome)

    def _asked(self, iq: Element, excess: Fault | None) -> None:
        sender, stanza_id = iq.get("from"), iq.get("id", "")
        if not sender:
            return
        if (query := child(iq, "query", codec.RPC)) is not None:
            self._called(Request(self, sender, stanza_id), lambda: _read_call(query, excess))
        elif excess:
            self.send(bounce(iq, "policy-violation", excess.text))
        elif child(iq, "ping", PING) is not None:
            self.send_iq("result", stanza_id, sender, "")
        elif not len(iq) or iq[0].get("xmlns") not in (disco.INFO, disco.ITEMS):
            self.send(bounce(iq, "service-unavailable"))
        else:
            try:
                self.admit(sender, is_call=False)
            except Fault as fault:
                self.send(bounce(iq, "resource-constraint", fault.text))
            else:
                self.on_discovery(lambda: self._answer_discovery(iq))

    def _answer_discovery(self, iq: Element) -> None:
        if payload := self._describe(iq[0].get("xmlns"), iq[0].get("node") or None):
            sender = iq.attrib["from"]
            self.charge(sender, work_of(self.send_iq("result", iq.get("id", ""), sender, payload)))
        else:
            self.send(bounce(iq, "item-not-found"))

    def _called(self, request: Request, read: Callable[[], tuple[str, list[Value]]]) -> None:
        try:
            self.admit(request.sender, is_call=True)
            request.method, request.args = read()
        except Fault as fault:
            request.answer(fault)
        else:
            self.on_call(request)

    def _describe(self, namespace: str | None, node: str | None) -> str | None:
        if namespace == disco.ITEMS:
            items = self.items(node)
            return None if items is None else disco.encode_items(items, node)
        if node == f"{VOLITY_CAPS}#{self.role}":
            return disco.encode_info(Info(features=[node]), node)
        info = self.info(None if node == f"{VOLITY_CAPS}#1.0" else node)
        return None if info is None else disco.encode_info(info, node)


def run_of(stanza_id: str) -> str:
    """The `LocalDelivery.run` of whoever made the request with this id, if it is one of ours."""
    return stanza_id.removeprefix(_OURS).partition(".")[0]


def _within_limit(stanza: str) -> bytes:
    data = stanza.encode()
    if len(data) > MAX_STANZA:
        raise Unencodable(f"a stanza of more than {MAX_STANZA} bytes")
    return data


def _read_local(call: LocalCall, most: int) -> tuple[str, list[Value]]:
    """A weight is an upper bound, so only a heavy call is written out to be measured."""
    if call.args.weight > most and len(codec.encode_call(call.method, call.args).encode()) > most:
        raise over_limit("stanza_bytes", most)
    return call.method, call.args


def _read_call(query: Element, excess: Fault | None) -> tuple[str, list[Value]]:
    if excess:
        raise excess
    return codec.decode_call(query)
