from enum import Enum, StrEnum

from hypothesis import example, given, settings
from hypothesis import strategies as st

from frivolity.protocol.values import Unencodable, copy_and_weigh, sendable

Suit, Side = StrEnum("Suit", "hearts"), Enum("Side", {"left": "left"})
ATOMS = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(), st.binary(max_size=2)),
    st.text(st.sampled_from('a1 "\\[]{}\n\x00\x7f\ufffe\ud800é'), max_size=4),
    st.sampled_from([Suit.hearts, Side.left, 2**31, -(2**31), {1}]),
)
VALUES = st.recursive(
    ATOMS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner)
        | st.dictionaries(st.sampled_from(["a", "\x01", 1, Suit.hearts]), inner)
    ),
    max_leaves=5,
)


def nested(depth):
    return ["]", nested(depth - 1), "["] if depth else "core"


def outcome(copy, value):
    try:
        return repr(copy(value))
    except Unencodable as error:
        return str(error)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(VALUES)
@example(nested(16))
@example(nested(17))
@example({"cells": [1.0, -0.0, 1e300, True]})
def test_the_quick_copy_takes_and_refuses_what_the_full_check_does(value):
    assert outcome(sendable, value) == outcome(lambda it: copy_and_weigh(it)[0], value)
