"""Against gacrux itself: it pairs from our TRF, and checks that file and our tie-breaks."""

import json
import subprocess
import sys

from frivolity.site.dutch import pair_dutch
from frivolity.tournament import changes
from frivolity.tournament.standings import standings
from frivolity.tournament.trf import as_trf
from tests.tournament.rig import field, pair, play_out, seeds_win


def gacrux(tool, trf, *flags):
    command = [sys.executable, "-m", f"gacrux.{tool}", "-f", "TRF", *flags]
    return json.loads(subprocess.run(command, input=trf, capture_output=True, text=True).stdout)


def check(tournament):
    trf = as_trf(tournament, "Caf\xe9\n001 night")
    assert gacrux("pairingchecker", trf, "-c", "-m", "dutch")["status"]["code"] == 0
    answer = gacrux("tiebreakchecker", trf, "-s", "-t", "PTS", "BH/C1", "BH", "SB", "WON")
    competitors = answer["tiebreakResult"]["competitors"]
    theirs = {it["cid"]: list(map(float, it["tiebreakScore"])) for it in competitors}
    numbers = {it.id: number for number, it in enumerate(tournament.seeded(), 1)}
    ours = {numbers[it.player]: [it.points, *it.tie_breaks] for it in standings(tournament)}
    assert ours == theirs


def test_an_event_with_upsets_passes_the_checkers():
    tournament = field(13, "swiss", rounds=4)
    changes.forbid(tournament, "p1", "p7")
    assert play_out(tournament, 3, 0.18, pair_dutch) == "complete"
    assert {it.method for it in tournament.rounds} == {"dutch"}
    assert any(it.joined for it in tournament.entrants.values())
    assert any(it.is_withdrawn for it in tournament.entrants.values())
    assert ["p1", "p7"] not in [sorted(it.players) for it in tournament.games()]
    check(tournament)


def test_sitting_out_gains_no_bye_and_the_file_still_passes_the_checkers():
    tournament = field(7, "swiss", rounds=3)
    assert pair(tournament, pair_dutch).byes == ["p7"]
    seeds_win(tournament)
    changes.withdraw(tournament, "p6")
    pair(tournament, pair_dutch)
    seeds_win(tournament)
    changes.enter(tournament, "p6", "Player 6")
    last = pair(tournament, pair_dutch)
    assert (last.method, last.byes, len(last.games)) == ("dutch", ["p5"], 3)
    assert tournament.active() == list(tournament.entrants)
    seeds_win(tournament)
    check(tournament)


def test_a_large_field_is_paired_without_the_engine():
    round_ = pair(field(202, "swiss"), dutch=None)
    assert round_.method == "quick"
    assert [it.players for it in round_.games[:2]] == [["p1", "p102"], ["p103", "p2"]]
