"""Jabber-RPC's wire forms, with the standard library's XML-RPC as a second opinion."""

import math
import re
from unittest.mock import Mock
from xml.etree.ElementTree import Element
from xmlrpc import client as xmlrpc

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from frivolity.protocol.errors import Code, Fault, Token
from frivolity.protocol.states import State
from frivolity.protocol.values import (
    INTS,
    MAX_BYTES,
    MAX_DEPTH,
    Arguments,
    Unencodable,
    is_text,
    weight,
)
from frivolity.xmpp.codec import decode_call, decode_response, encode_call, encode_response
from frivolity.xmpp.markup import tag, text
from frivolity.xmpp.parser import StanzaParser, StreamLimits

seeded = settings(derandomize=True, database=None, deadline=None)
strings = (st.text() | st.text("<>&'\"\r\n\t ]")).filter(is_text)
values = st.recursive(
    st.booleans()
    | st.integers(INTS[0], INTS[-1])
    | st.floats(allow_nan=False, allow_infinity=False)
    | strings,
    lambda inner: st.lists(inner) | st.dictionaries(strings, inner),
    max_leaves=10,
)
arguments = st.lists(values, max_size=4)
scraps = st.sampled_from(["", "1", "-0", "1e999", "nan", "2147483648", "\u0661", "1_0", " ", "<"])
kinds = st.sampled_from(
    ["value", "array", "data", "struct", "member", "name", "int", "double", "string", "nil"]
)
jumbles = st.recursive(
    scraps.map(text),
    lambda inner: st.builds(
        lambda kind, parts: tag(kind, *parts), kinds, st.lists(inner, max_size=3)
    ),
    max_leaves=8,
)


def read(markup):
    """As it would come off a link."""
    found = []
    parser = StanzaParser(StreamLimits(), Mock(), lambda stanza, _: found.append(stanza), Mock())
    parser.feed(f"<stream>{markup}".encode())
    return found[0]


def call_with(value):
    params = f"<params><param><value>{value}</value></param></params>"
    return read(f"<query><methodCall><methodName>m</methodName>{params}</methodCall></query>")


def response(body):
    return read(f"<query><methodResponse>{body}</methodResponse></query>")


def fault_with(code):
    members = tag("member", "<name>faultCode</name>", tag("value", code))
    members += "<member><name>faultString</name><value>why</value></member>"
    return response(f"<fault><value><struct>{members}</struct></value></fault>")


def from_xmlrpc(*args, **keys):
    document = xmlrpc.dumps(*args, **keys).removeprefix("<?xml version='1.0'?>")
    # It writes a carriage return as it is, which any XML parser reads as a line feed.
    return read(tag("query", document.replace("\r", "&#13;")))


def code_of(decode, query):
    with pytest.raises(Fault) as caught:
        decode(query)
    return caught.value.code


def same(one, other):
    """Unlike `==`, this tells 1 from 1.0 and True."""
    return repr(one) == repr(other)


@seeded
@given(arguments)
@example([5e-324, 1.7976931348623157e308, -0.0, "\r\n", " ", "]]>", {"": ""}])
def test_a_call_is_read_alike_by_us_and_by_xmlrpc(args):
    wire = encode_call("game.mark", args)
    assert same(decode_call(read(wire)), ("game.mark", args))
    assert same(xmlrpc.loads(re.sub("</?query[^>]*>", "", wire)), (tuple(args), "game.mark"))
    assert same(decode_call(from_xmlrpc(tuple(args), "game.mark")), ("game.mark", args))


@seeded
@given(values)
def test_a_response_is_read_alike_by_us_and_by_xmlrpc(value):
    wire = encode_response(value)
    assert same(decode_response(read(wire)), value)
    assert same(xmlrpc.loads(re.sub("</?query[^>]*>", "", wire)), ((value,), None))
    assert same(decode_response(from_xmlrpc((value,), methodresponse=True)), value)


def test_a_fault_is_read_alike_by_us_and_by_xmlrpc():
    wire = encode_response(Fault(Code.FORBIDDEN, "<no>"))
    with pytest.raises(xmlrpc.Fault, match="607: '<no>'"):
        xmlrpc.loads(re.sub("</?query[^>]*>", "", wire))
    for query in (read(wire), from_xmlrpc(xmlrpc.Fault(607, "<no>"))):
        with pytest.raises(Fault, match=r"<no> \(fault 607\)"):
            decode_response(query)


@pytest.mark.parametrize(
    ("value", "form"),
    [
        (-(2**31), "<int>-2147483648</int>"),
        (Code.SYNTAX, "<int>601</int>"),
        (True, "<boolean>1</boolean>"),
        (False, "<boolean>0</boolean>"),
        (4.0, "<double>4.0</double>"),
        (1e-7, "<double>0.0000001</double>"),
        (1e20, "<double>100000000000000000000</double>"),
        ("", "<string></string>"),
        ((1,), "<array><data><value><int>1</int></value></data></array>"),
        ({"a": 1}, "<struct><member><name>a</name><value><int>1</int></value></member></struct>"),
    ],
)
def test_what_is_sent_has_no_exponent_no_whitespace_and_always_a_type(value, form):
    assert encode_response(value) == (
        "<query xmlns='jabber:iq:rpc'><methodResponse><params>"
        f"<param><value>{form}</value></param></params></methodResponse></query>"
    )


@pytest.mark.parametrize(
    "value",
    [None, 2**31, -(2**31) - 1, math.nan, math.inf, "\0", "\ud800", "\uffff", b"", {1: 1}, {1}],
    ids=ascii,
)
def test_what_would_break_a_client_or_a_stream_is_never_sent(value):
    with pytest.raises(Unencodable):
        encode_call("m", [[value]])


@seeded
@given(values)
@example("'" * 100)
def test_a_value_takes_no_more_than_its_weight(value):
    envelope = len(encode_response([])) - len("<value><array><data></data></array></value>")
    assert len(encode_response(value).encode()) - envelope <= weight(value)


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("<i4>+7</i4>", 7),
        ("\n <int> -7 </int>\n", -7),
        ("<double>4.0</double>", 4.0),
        ("<double>4</double>", 4.0),
        ("<double>-.5</double>", -0.5),
        ("<double>1.0E10</double>", 1e10),
        (" untyped ", " untyped "),
        ("", ""),
        ("<string/>", ""),
        ("<string><![CDATA[<]]>&#13;</string>", "<\r"),
        ("<array><data/></array>", []),
        ("<struct><member><value/><name>a</name></member></struct>", {"a": ""}),
    ],
)
def test_what_other_programs_send_is_accepted(form, value):
    assert same(decode_call(call_with(form)), ("m", [value]))


def test_a_call_needs_no_params():
    query = read("<query><methodCall><methodName> m </methodName></methodCall></query>")
    assert decode_call(query) == ("m", [])


@pytest.mark.parametrize(
    "form",
    [
        "<nil/>",
        "<i8>1</i8>",
        "<base64>AA==</base64>",
        "<dateTime.iso8601>20060716T19:20:30</dateTime.iso8601>",
        "<boolean>true</boolean>",
        *(tag("int", n) for n in ["", "1.5", "2147483648", "1_0", "\u0661", "9" * 5000]),
        *(tag("double", n) for n in ["", ".", "nan", "inf", "1e999", "1_0"]),
    ],
    ids=lambda form: ascii(form[:30]),
)
def test_a_value_of_no_type_of_ours_is_605(form):
    assert code_of(decode_call, call_with(form)) == Code.ARGUMENT_TYPE


@pytest.mark.parametrize(
    "form",
    [
        "<int>1</int><int>2</int>",
        "<string>a<b/></string>",
        "<array/>",
        "<array><data><int>1</int></data></array>",
        "<struct><member><name>a</name></member></struct>",
        "<struct><member><value/></member></struct>",
    ],
)
def test_a_misshapen_value_is_601(form):
    assert code_of(decode_call, call_with(form)) == Code.SYNTAX


def test_a_misshapen_call_or_response_is_601():
    for query in [Element("query"), read("<query><methodCall/></query>")]:
        assert code_of(decode_call, query) == Code.SYNTAX
    two = tag("params", "<param><value/></param>" * 2)
    for query in [None, Element("query"), *map(response, ["", "<params/>", two, "<fault/>"])]:
        assert code_of(decode_response, query) == Code.SYNTAX


@pytest.mark.parametrize(
    ("form", "code"),
    [
        ("<double>606.0</double>", 606),
        ("<double>606.5</double>", 601),
        ("<double>1e99</double>", 601),
        ("<boolean>1</boolean>", 601),
        ("606", 601),
    ],
)
def test_a_fault_has_a_code_that_could_be_passed_on(form, code):
    assert code_of(decode_response, fault_with(form)) == code


def test_nesting_is_limited():
    deepest = 1
    for _ in range(MAX_DEPTH):
        deepest = [deepest]
    assert decode_response(from_xmlrpc((deepest,), methodresponse=True)) == deepest
    assert code_of(decode_call, from_xmlrpc(([deepest],), "m")) == Code.ARGUMENT_VALUE


@seeded
@given(jumbles)
def test_any_markup_gives_a_fault_or_a_call_that_can_be_sent_on(jumble):
    try:
        call = decode_call(call_with(jumble))
    except Fault as fault:
        assert fault.code in (Code.SYNTAX, Code.ARGUMENT_TYPE)
    else:
        assert same(decode_call(read(encode_call(*call))), call)


@pytest.mark.parametrize("count", [0, 1, 200, 2000])
def test_checked_arguments_are_copied_as_any_others(count):
    values = [{"state": State.ACTIVE, "token": Token("a<b"), "moves": [("m", 1.0, True)] * 2}]
    values += [5e-324] * min(count, 200) + [""] * count
    quick, usual = Arguments.of_checked(values), Arguments(values)
    assert repr(quick) == repr(usual)
    assert quick.weight <= MAX_BYTES


def test_checked_arguments_that_are_too_large_are_refused():
    with pytest.raises(Unencodable):
        Arguments.of_checked(["x" * MAX_BYTES])
