"""Bytes to stanzas, in such a way that no stanza a server passes on can break the stream.

Namespace processing is off. With it on, expat rejects names that servers accept (a namespace
that holds the separator, or a reserved one), and one user could drop a link that carries every
table. So `xmlns` is an attribute like any other, which serves because servers write it out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from frivolity.protocol.errors import Fault, over_limit

RENEWAL_BYTES = 1 << 18
"""expat never forgets a name that it has seen, so it is replaced after this much input."""

_STREAM, _STANZA = 1, 2
_PIECE_BYTES = 1 << 16
"""Small enough for expat to take at once, so that it holds all that it has yet to parse."""


@dataclass(frozen=True)
class StreamLimits:
    stanza_bytes: int = 1 << 18
    stanza_depth: int = 64
    queued_bytes: int = 1 << 26


class _WornOut(Exception):
    """Stops expat where a stanza begins. The argument is the input from there on."""


class StanzaParser:
    """A stanza that is past a limit is delivered cut short, with the fault that names it."""

    def __init__(
        self,
        limits: StreamLimits,
        opened: Callable[[Element], None],
        received: Callable[[Element, Fault | None], None],
        closed: Callable[[], None],
    ) -> None:
        self._limits = limits
        self._opened = opened
        self._received = received
        self._closed = closed
        self._depth = 0
        self._root = ""
        self._builder = TreeBuilder()
        self._stanza = Element("")
        self._began = 0
        self._deepest = 0
        self._excess: Fault | None = None
        self._renew(b"")

    def feed(self, data: bytes) -> None:
        """Raises `expat.ExpatError` if the server itself has broken the stream."""
        for start in range(0, len(data), _PIECE_BYTES):
            try:
                self._expat.Parse(data[start : start + _PIECE_BYTES])
            except _WornOut as worn:
                self._renew(f"<{self._root}>".encode())
                self.feed(*worn.args)
            if self._depth >= _STANZA:
                self._check_size()

    def _renew(self, header: bytes) -> None:
        parser = self._expat = expat.ParserCreate("UTF-8", intern=None)
        if hasattr(parser, "SetReparseDeferralEnabled"):
            parser.SetReparseDeferralEnabled(False)
        parser.Parse(header)
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.StartDoctypeDeclHandler = _refuse_doctype

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self._depth == _STREAM and self._expat.CurrentByteIndex > RENEWAL_BYTES:
            raise _WornOut(self._expat.GetInputContext())
        self._depth = depth = self._depth + 1
        if _STANZA < depth <= self._deepest:
            self._builder.start(name, attributes)
        elif depth == _STANZA:
            self._builder = TreeBuilder()
            self._stanza = self._builder.start(name, attributes)
            self._expat.CharacterDataHandler = self._builder.data
            self._began = self._expat.CurrentByteIndex
            self._deepest = _STREAM + self._limits.stanza_depth
        elif depth == _STREAM:
            self._root = name
            self._opened(Element(name, attributes))
        elif not self._excess:
            self._excess = over_limit("stanza_depth", self._limits.stanza_depth)

    def _end(self, name: str) -> None:
        depth = self._depth
        self._depth = depth - 1
        if _STANZA <= depth <= self._deepest:
            self._builder.end(name)
        if depth == _STANZA:
            self._check_size()
            self._expat.CharacterDataHandler = None
            excess, self._excess = self._excess, None
            self._received(self._stanza, excess)
        elif depth == _STREAM:
            self._closed()

    def _check_size(self) -> None:
        if self._expat.CurrentByteIndex - self._began > self._limits.stanza_bytes:
            self._excess = over_limit("stanza_bytes", self._limits.stanza_bytes)
            self._deepest = 0
            self._expat.CharacterDataHandler = None


def _refuse_doctype(*declaration: object) -> None:
    """XMPP forbids it, and its entities would make text that the size limit does not count."""
    raise expat.ExpatError("a stream cannot declare a document type")
