"""The stanza parser: any chunking, the limits, hostile names, and bounded memory."""

import tracemalloc
from xml.etree.ElementTree import tostring
from xml.parsers.expat import ExpatError

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frivolity.protocol.values import is_text
from frivolity.xmpp import parser
from frivolity.xmpp.markup import tag, text
from frivolity.xmpp.parser import StanzaParser, StreamLimits

HEADER = b"<?xml version='1.0'?><stream:stream xmlns='jabber:client' id='s1'>"
SMALL = StreamLimits(stanza_bytes=100, stanza_depth=3)
TOO_BIG, TOO_DEEP = "limit stanza_bytes (100) reached", "limit stanza_depth (3) reached"

seeded = settings(derandomize=True, database=None, deadline=None)
words = st.text(max_size=20).filter(is_text)
names = st.sampled_from(["iq", "a", "x:y", "é", "stream:stream"])
stanzas = st.recursive(
    st.builds(tag, names, id=words),
    lambda inner: st.builds(
        lambda name, content: tag(name, *content),
        names,
        st.lists(inner | words.map(text), max_size=3),
    ),
    max_leaves=6,
)


def events(*chunks, limits=SMALL):
    """What is delivered. Of a stanza past a limit, only the outermost element is promised."""
    seen = []

    def received(stanza, excess):
        whole = tostring(stanza, "unicode")
        seen.append((stanza.tag, stanza.attrib, excess.text) if excess else whole)

    stream = StanzaParser(limits, lambda root: seen.append(root.attrib), received, lambda: None)
    for chunk in chunks:
        stream.feed(chunk)
    return seen


def delivered(*chunks, limits=SMALL):
    return events(HEADER, *chunks, limits=limits)[1:]


def chop(data, size):
    return [data[n : n + size] for n in range(0, len(data), size)]


def test_a_stream_opens_delivers_and_closes():
    seen = []
    stream = StanzaParser(
        SMALL,
        lambda root: seen.append(root.get("id")),
        lambda stanza, excess: seen.append((stanza.findtext("body"), excess)),
        lambda: seen.append("closed"),
    )
    stream.feed(HEADER + b" <message><body>a &lt; b</body></message>")
    assert seen == ["s1", ("a < b", None)]
    stream.feed(b"\n</stream:stream>")
    assert seen[2:] == ["closed"]


@seeded
@given(st.lists(stanzas | st.just(" \r\n"), max_size=6), st.integers(1, 90), st.integers(20, 300))
def test_neither_chunking_nor_renewal_changes_what_is_delivered(sent, size, renewal):
    data = HEADER + "".join(sent).encode()
    whole = events(data)
    assert len(whole) == 1 + sum(not each.isspace() for each in sent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parser, "RENEWAL_BYTES", renewal)
        assert events(*chop(data, size)) == whole


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_the_size_limit_does_not_depend_on_where_the_closing_tag_is_split(size):
    fits, too_big = (b"<message>%s</message>" % (b"x" * n) for n in (91, 92))
    assert delivered(*chop(fits + too_big, size)) == [fits.decode(), ("message", {}, TOO_BIG)]


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"x" * 200, TOO_BIG),
        (b"<a/>" * 50, TOO_BIG),
        (b"<a b='%s'/>" % (b"x" * 200), TOO_BIG),
        (b"<a><b><c/></b></a>", TOO_DEEP),
    ],
)
def test_a_stanza_past_a_limit_can_be_answered_and_spares_the_next(content, fault, size):
    data = b"<iq id='1'>%s</iq><iq><a><b>deepest</b></a></iq>" % content
    assert delivered(*chop(data, size)) == [
        ("iq", {"id": "1"}, fault),
        "<iq><a><b>deepest</b></a></iq>",
    ]


def test_nesting_far_past_the_limit_is_only_a_fault():
    data = b"<iq>%s%s</iq>" % (b"<a>" * 30_000, b"</a>" * 30_000)
    assert delivered(data, limits=StreamLimits()) == [("iq", {}, "limit stanza_depth (64) reached")]


@pytest.mark.parametrize(
    "payload",
    [
        "<a xmlns='with a space' />",
        "<a xmlns='with}a{brace' />",
        "<a xmlns='' />",
        "<a xmlns='http://www.w3.org/XML/1998/namespace' />",
        "<a xmlns='http://www.w3.org/2000/xmlns/' />",
        "<a xmlns:xml='urn:other' xmlns:xmlns='urn:other' xmlns:empty='' />",
        "<a xmlns:p='urn:same' xmlns:q='urn:same' p:b='1' q:b='2' />",
        "<unbound:a also:b='1' />",
        "<a:b:c />",
        "<stream:error />",
        "<stream:stream />",
    ],
)
def test_a_hostile_namespace_is_only_text(payload):
    stanza = f"<iq>{payload}</iq>"
    assert delivered(stanza.encode(), b"<iq/>") == [stanza.replace("'", '"'), "<iq />"]


@pytest.mark.parametrize("data", [b"<a></b>", b"<a>\x00</a>", b"<a>\xff</a>", b"<a>&b;</a>"])
def test_broken_xml_is_an_error(data):
    with pytest.raises(ExpatError):
        delivered(data)


def test_a_stream_cannot_declare_entities_that_would_outgrow_the_size_limit():
    with pytest.raises(ExpatError, match="document type"):
        events(b"<!DOCTYPE s [<!ENTITY e '%s'>]><s><iq>&e;&e;</iq>" % (b"x" * 1000))


def test_a_long_feed_is_delivered_whole_across_renewals():
    sent = [f'<iq id="{n}">{"x" * 1000}</iq>' for n in range(1500)]
    assert delivered("".join(sent).encode(), limits=StreamLimits()) == sent


@pytest.mark.parametrize("chunk", ["<iq><{0} {0}=''/></iq>", "<{0} {0}=''/></iq><iq>"])
def test_new_names_take_bounded_memory_wherever_the_chunks_end(chunk):
    stream = StanzaParser(StreamLimits(), lambda root: None, lambda *_: None, lambda: None)
    stream.feed(HEADER if chunk.startswith("<iq>") else HEADER + b"<iq>")
    tracemalloc.start()
    try:
        for number in range(10_000):
            stream.feed(chunk.format(f"n{number:0200}").encode())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * parser.RENEWAL_BYTES
