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
        self._ended = 0
        """How many of the stanza's elements have ended."""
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
            if self._depth == _STANZA and not self._excess and self._is_too_big():
                self._skip_the_rest()

    def _renew(self, header: bytes) -> None:
        parser = self._expat = expat.ParserCreate("UTF-8", intern=None)
        if hasattr(parser, "SetReparseDeferralEnabled"):
            parser.SetReparseDeferralEnabled(False)
        parser.Parse(header)
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.StartDoctypeDeclHandler = _refuse_doctype

    # Outside a stanza, or in one that is being skipped.

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parser = self._expat
        if self._depth == _STREAM and parser.CurrentByteIndex > RENEWAL_BYTES:
            raise _WornOut(parser.GetInputContext())
        self._depth += 1
        if self._depth == _STANZA:
            builder = self._builder = TreeBuilder()
            self._stanza = builder.start(name, attributes)
            self._began, self._ended = parser.CurrentByteIndex, 0
            parser.StartElementHandler = builder.start
            parser.CharacterDataHandler = builder.data
            parser.EndElementHandler = self._end_in_stanza
        elif self._depth == _STREAM:
            self._root = name
            self._opened(Element(name, attributes))

    def _end(self, name: str) -> None:
        self._depth -= 1
        if self._depth == _STREAM:
            excess, self._excess = self._excess, None
            self._received(self._stanza, excess)
        elif not self._depth:
            self._closed()

    # Inside one, expat feeds the builder itself, and `_depth` stands still.

    def _end_in_stanza(self, name: str) -> None:
        self._ended += 1
        if self._builder.end(name) is self._stanza:
            if self._ended > self._limits.stanza_depth:
                self._cut_below_limit()
            if self._is_too_big():
                self._excess = over_limit("stanza_bytes", self._limits.stanza_bytes)
            self._stop_building()
            self._end(name)

    def _is_too_big(self) -> bool:
        return self._expat.CurrentByteIndex - self._began > self._limits.stanza_bytes

    def _skip_the_rest(self) -> None:
        self._depth = _STREAM + sum(1 for _ in self._stanza.iter()) - self._ended
        self._cut_below_limit()
        self._excess = over_limit("stanza_bytes", self._limits.stanza_bytes)
        self._stop_building()

    def _cut_below_limit(self) -> None:
        level = [self._stanza]
        for _ in range(self._limits.stanza_depth - 1):
            if not (level := [each for parent in level for each in parent]):
                return
        for element in filter(len, level):
            del element[:]
            self._excess = self._excess or over_limit("stanza_depth", self._limits.stanza_depth)

    def _stop_building(self) -> None:
        parser = self._expat
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = None


def _refuse_doctype(*declaration: object) -> None:
    """XMPP forbids it, and its entities would make text that the size limit does not count."""
    raise expat.ExpatError("a stream cannot declare a document type")
