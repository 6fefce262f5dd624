"""Twisted's XML stream for logging in, with our parser under it."""

from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from twisted.internet.interfaces import IPushProducer
from twisted.words.protocols.jabber import xmlstream
from twisted.words.xish import domish
from zope.interface import implementer

from frivolity.protocol.errors import Fault, over_limit
from frivolity.xmpp.parser import StanzaParser, StreamLimits


@implementer(IPushProducer)
class Stream(xmlstream.XmlStream):
    """Until `divert`, everything goes to Twisted's observers; after it, only stream errors do."""

    transport: Any

    def __init__(self, authenticator: xmlstream.Authenticator, limits: StreamLimits) -> None:
        xmlstream.XmlStream.__init__(self, authenticator)
        self.on_input: Callable[[], None] = lambda: None
        self.trouble = ""
        """Why we cut the connection, if we did."""
        self.may_log_in: Callable[[], bool] = lambda: True
        self._limits = limits
        self._deliver: Callable[[Element, Fault | None], None] | None = None
        self._queued: int | None = None

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        # Each read is a turn of the reactor, and a move at any table waits for several turns.
        self.transport.bufferSize = 4096
        xmlstream.XmlStream.connectionMade(self)

    def send(self, obj: object) -> None:
        """A host that froze during a login must not finish it, and so push out its successor."""
        if self._deliver or self.may_log_in():
            xmlstream.XmlStream.send(self, obj)
        else:
            self.cut("another host may have taken over")

    def divert(self, deliver: Callable[[Element, Fault | None], None]) -> None:
        self._deliver = deliver
        self.transport.registerProducer(self, True)

    def write(self, data: bytes) -> None:
        if self._queued is not None:
            self._queued += len(data)
            if self._queued > self._limits.queued_bytes:
                self.cut(over_limit("queued_bytes", self._limits.queued_bytes).text)
                return
        self.transport.write(data)

    def close(self) -> None:
        if self._deliver:
            self.sendFooter()
            self.transport.unregisterProducer()
            self._deliver = None
        self.transport.loseConnection()

    def cut(self, trouble: str) -> None:
        self.trouble = self.trouble or trouble
        self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self.on_input()
        try:
            self._parser.feed(data)
        except ExpatError as error:
            self.cut(f"the server sent broken XML: {error}")

    def pauseProducing(self) -> None:
        self._queued = self._queued or 0

    def resumeProducing(self) -> None:
        self._queued = None

    def stopProducing(self) -> None:
        pass

    def _initializeStream(self) -> None:
        self._parser = StanzaParser(self._limits, self._opened, self._received, self.close)

    def _opened(self, root: Element) -> None:
        self.onDocumentStart(_to_domish(root, self.namespace))

    def _received(self, stanza: Element, excess: Fault | None) -> None:
        if self._deliver and stanza.tag != "stream:error":
            self._deliver(stanza, excess)
        elif (other := stanza.findtext("see-other-host")) is not None:
            # Only the operator chooses which hosts are contacted.
            self.cut(f"the server redirects to {other[:100]!r}: to go there, set it as `host`")
        else:
            self.onElement(_to_domish(stanza, self.namespace))


def _to_domish(element: Element, inherited: str) -> domish.Element:
    attributes = dict(element.attrib)
    default = attributes.pop("xmlns", inherited)
    prefix, _, name = element.tag.rpartition(":")
    converted = domish.Element((xmlstream.NS_STREAMS if prefix else default, name), default)
    converted.attributes = attributes
    if element.text:
        converted.addContent(element.text)
    for each in element:
        converted.addChild(_to_domish(each, default))
    return converted
