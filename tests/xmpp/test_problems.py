"""A problem reaches a Volity client as a fault's code and words, and a host of ours as itself."""

import ast
import string
from pathlib import Path

import pytest

import frivolity
from frivolity.i18n import Words
from frivolity.protocol.errors import Fault, Refusal, Token, over_limit
from frivolity.protocol.problems import CATALOGUE, ON_THE_WIRE, Problem
from frivolity.xmpp.codec import decode_response, encode_response
from tests.xmpp.test_codec import read


def received(wire):
    with pytest.raises(Fault) as caught:
        decode_response(read(wire))
    return caught.value


def test_a_volity_client_gets_a_code_and_words_alone():
    wire = encode_response(over_limit("work per second", 5))
    assert wire == encode_response(Fault(609, "limit work per second (5) reached"))
    assert wire.count("<member>") == 2
    assert not received(wire).is_limit


def test_a_host_of_ours_gets_the_problem():
    fault = received(encode_response(over_limit("tables_per_player", 5), with_problem=True))
    assert (fault.code, fault.is_limit) == (609, True)
    assert fault.problem.worded(Words()) == {
        "code": "limit_tables_per_player",
        "params": {"limit": "tables_per_player", "most": 5},
        "retry_after": 0,
        "is_temporary": True,
        "detail": "This host allows no more than 5 tables per player.",
    }


@pytest.mark.parametrize(
    "dumped",
    [None, 3, "[", '["of_a_later_version",{},null]', '["timeout_range",{},null]',
     '["no_answer",{"seconds":[]},null]', '["no_such_seat",{},null]'],
)  # fmt: skip
def test_a_problem_that_cannot_be_read_leaves_the_words(dumped):
    fault = Fault.received(606, "{no} thanks", dumped)
    assert (fault.code, fault.text, fault.problem.code) == (606, "{no} thanks", "foreign_fault")


def test_a_problem_of_the_site_has_a_fault_code():
    assert str(Fault.carrying(Problem("muted"))) == "A moderator has muted you. (fault 607)"


@pytest.mark.parametrize(
    ("refusal", "detail"),
    [
        (Refusal("volity.relay_failed", "{1}"), "{1} could not be reached."),
        (Refusal("follow", Token("game.H"), Token("seat.seat1")), "Follow hearts, Seat 1."),
        (Refusal("too_high", 7), "Too high: 7."),
    ],
)
def test_a_refusal_is_a_problem_named_by_its_token(refusal, detail):
    worded = refusal.problem({"follow": "Follow {0}, {1}.", "H": "hearts"}).worded(Words())
    assert (worded["code"], worded["detail"]) == (refusal.tokens[0], detail)


def calls_in_the_source():
    for path in Path(frivolity.__file__).parent.rglob("*.py"):
        source = path.read_text()
        if "bench" not in path.parts and ("Fault" in source or "over_limit" in source):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and node.args:
                    yield f"{path.name}:{node.lineno}", ast.unparse(node.func), node


def test_each_fault_that_we_raise_is_in_a_catalogue_with_its_params():
    for place, name, call in calls_in_the_source():
        first = call.args[0]
        if name == "over_limit" and isinstance(first, ast.Constant):
            assert f"limit_{first.value.replace(' ', '_')}" in ON_THE_WIRE, place
        elif name == "Fault.of" and isinstance(first, ast.Constant):
            sentence = (ON_THE_WIRE.get(first.value) or CATALOGUE[first.value])[1]
            wanted = {each[1] for each in string.Formatter().parse(sentence) if each[1]}
            assert wanted == {each.arg for each in call.keywords}, place
