"""Which games there are, and that their classes say what is true of OpenSpiel."""

import re
from pathlib import Path

import pyspiel
import pytest

from frivolity.cli import main
from frivolity.game.ruleset import Ruleset, UnusableGame, load_ruleset
from frivolity.games.openspiel import catalog
from frivolity.games.openspiel.adapter import SimultaneousGame
from frivolity.games.openspiel.refused import REFUSED
from frivolity.games.openspiel.secrets import SecretGame
from frivolity.table.match import Match, opening

TYPES = {each.short_name: each for each in pyspiel.registered_games()}


def test_each_game_is_hosted_or_has_a_cause_that_the_manual_gives():
    refused = " ".join(REFUSED.values()).split()
    assert sorted([*catalog.names(), *refused]) == sorted(TYPES)
    manual = (Path(__file__).parents[3] / "docs/openspiel.md").read_text()
    assert f"hosts {len(catalog.names())} of them" in manual
    rows = re.findall(r"^\| (`.*`) \| (It.*|Between.*) \|$", manual, re.MULTILINE)
    listed = {cause.lower(): re.sub("[`,]", "", games) for games, cause in rows}
    assert listed == REFUSED


@pytest.mark.parametrize("name", catalog.names())
def test_it_starts_at_both_ends_of_each_option_and_of_its_seats(name):
    game, kind = catalog.load(name), TYPES[name]
    assert issubclass(game, SimultaneousGame) == (kind.dynamics.name == "SIMULTANEOUS")
    has_secrets = kind.information.name == "IMPERFECT_INFORMATION"
    assert issubclass(game, SecretGame) == has_secrets or name == "coop_box_pushing"
    assert game.has_winner or kind.utility.name != "ZERO_SUM"
    ruleset = Ruleset(game)
    assert ruleset.has_no_secrets != issubclass(game, SimultaneousGame | SecretGame)
    for end in (0, -1):
        options = {key: (it.choices or (False, True))[end] for key, it in ruleset.options.items()}
        seats = game.seats[: (game.seat_counts or [None])[end]]
        match = Match(ruleset)
        match.play(opening(options, seats, "seed"))
        assert len(match.game.position.observations) == len(seats)
        assert match.legal_moves(match.waiting_for()[0], 0)
    assert all(it.choices or type(it.default) is bool for it in ruleset.options.values())


def test_the_list_has_seats_length_and_kind(capsys):
    assert main(["game", "list"]) == 0
    rows = {row[0]: row[1:4] for row in map(str.split, capsys.readouterr().out.splitlines())}
    assert rows["werewolf"] == ["5-24", "25", "party"]
    assert rows["openspiel:oh_hell"] == ["3-7", "5", "cards"]
    assert sum(name.startswith("openspiel:") for name in rows) == len(catalog.names())


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("hexx", "did you mean openspiel:hex?"),
        ("openspiel:manacla", "did you mean openspiel:mancala?"),
        ("openspiel:", "`frivolity game list` shows them all"),
        ("openspiel:hex(board_size=9)", "under the parlor's `options:`"),
        ("openspiel:dark_chess", "cannot be hosted: its observation counts the moves"),
    ],
)
def test_a_wrong_name_says_what_to_do(name, advice):
    with pytest.raises(UnusableGame, match=re.escape(advice)):
        load_ruleset(name)


@pytest.mark.parametrize(("version", "found"), [("", "it is not"), ("1.5", "1.5 is")])
def test_without_the_extra_no_game_is_listed_and_each_says_what_to_install(
    monkeypatch, version, found
):
    monkeypatch.setattr(catalog, "_installed_version", lambda: version)
    assert catalog.names() == []
    with pytest.raises(UnusableGame, match=rf"{found} installed: run pip .*\[openspiel\]"):
        catalog.load("hex")
