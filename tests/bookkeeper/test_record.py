import pytest

from frivolity.bookkeeper.record import checked
from frivolity.protocol.errors import Fault
from tests.bookkeeper.samples import ANN, BOB, record


def test_a_record_gets_one_spelling():
    given = record(
        [["Ann@Example.org", ANN]],
        [[BOB]],
        end_time="2026-03-01T13:30:00.25+01:30",
        finished=1,
        history=[1, {"a": 2}],
        signature="dropped",
    )
    assert checked(given) == record(history=[1, {"a": 2}])


def test_what_terms_add_is_kept():
    given = record(
        terms={"bank": 60, "increment": 1, "rated": True},
        forfeits=[{"seat": "s10", "reason": "time"}],
        aborted=False,
        hidden=True,
        teams=True,
    )
    assert checked(given) == given


def test_finished_is_the_default():
    given = record()
    del given["finished"]
    assert checked(given)["finished"] is True


@pytest.mark.parametrize("member", ["game_uri", "parlor", "seats", "winners", "end_time"])
def test_a_missing_member_is_named(member):
    given = record()
    del given[member]
    with pytest.raises(Fault, match=f"{member}.*606"):
        checked(given)


@pytest.mark.parametrize(
    "members",
    [
        {"game_uri": ""},
        {"game_uri": "x" * 2001},
        {"parlor": "not a jid"},
        {"seats": {}, "winners": []},
        {"seats": [ANN, BOB]},
        {"seats": {"s00": ANN, "s10": BOB}},
        {"seats": {"s00": [], "s10": [BOB]}},
        {"seats": {"s00": [7], "s10": [BOB]}},
        {"seats": {"s00": [f"{ANN}/home"], "s10": [BOB]}},
        {"winners": ["s00", "s10"]},
        {"winners": [["s00"]]},
        {"winners": [["s00"], ["s10"], ["s00"]]},
        {"winners": [["s00"], ["other"]]},
        {"winners": [["s00"], [["s10"]]]},
        {"end_time": "yesterday"},
        {"end_time": "2026-03-01T12:00:00"},
        {"end_time": "0001-01-01T00:00:00+01:00"},
        {"start_time": 5},
        {"finished": "yes"},
        {"game_id": 5},
        {"notes": ["a"]},
        {"terms": 5},
        {"terms": {"bank": "long"}},
        {"terms": {"rated": "yes"}},
        {"forfeits": ["s00"]},
        {"forfeits": [{"seat": "s00"}]},
        {"forfeits": [{"seat": "other", "reason": "time"}]},
        {"hidden": "yes"},
        {"teams": [["s00"]]},
    ],
)
def test_a_malformed_record_is_606(members):
    with pytest.raises(Fault, match="606"):
        checked(record(**members))
