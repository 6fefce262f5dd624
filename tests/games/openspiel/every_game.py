"""`make test-openspiel`: all that `frivolity game list` shows of OpenSpiel."""

import os

import pytest

from frivolity.games.openspiel import catalog
from frivolity.kit import check_game
from tests.games.openspiel.play import look_for_leaks

GAMES = int(os.environ.get("GAMES") or 2)


@pytest.mark.timeout(0)
@pytest.mark.parametrize("name", catalog.names())
def test_it_passes_the_check(name):
    game = catalog.load(name)
    report = check_game(game, games=GAMES)
    assert report.ok and not report.notes, str(report)
    if hasattr(game, "change_secrets"):
        look_for_leaks(game, range(2 * GAMES))
