"""Chance, secrets, results and bots, in a few of the games. `make test-openspiel` checks all."""

import re

import pytest

from frivolity.game import RandomBot, Refusal
from frivolity.games.openspiel import catalog
from frivolity.games.openspiel.bots import EngineBot
from frivolity.games.openspiel.plain import boards, cards, research
from frivolity.games.openspiel.plain.layouts import OnGrid
from frivolity.games.openspiel.secrets import SecretGame
from frivolity.kit import PracticeTable, check_game
from frivolity.kit.check.findings import Flaw
from tests.games.openspiel.play import look_for_leaks, positions


def played(game, *moves, seed=0, **options):
    table = PracticeTable(game, seed)
    seats = game.seats[: min(game.seat_counts, default=None)]
    players = {player.seat: player for player in table.start(*seats, **options)}
    for move in moves:
        players[table.game.waiting_for()[0]].play("play", move)
    return table, *players.values()


def to_the_end(table, players, bot=RandomBot):
    while table.in_play:
        player = next(each for each in players if each.legal_moves())
        player.play(player.consult(bot))
    return table.records[-1]


@pytest.mark.parametrize("game", [research.LeducPoker, research.MatrixPd])
def test_a_sample_passes_the_check(game):
    report = check_game(game, games=2)
    assert report.ok, report


def test_the_deal_follows_the_seed_and_outlasts_a_restart():
    hands = [played(cards.Euchre, seed=seed)[1].view["text"] for seed in (1, 1, 2)]
    assert hands[0] == hands[1] != hands[2]
    table, north, *_ = played(cards.Euchre, "Pass", seed=1)
    before = north.view
    table.restart()
    assert north.view == before and before["recent"][0][1] == "Pass"


def test_a_simultaneous_move_is_shown_once_all_have_chosen():
    table, first, second = played(cards.Goofspiel)
    second.play("play", "Bid: 13")
    assert second.view["chosen"] == "Bid: 13" and not second.legal_moves()
    assert (first.view["turn"], first.view["recent"], first.view["chosen"]) == (["player0"], [], "")
    first.play("play", "Bid: 1")
    assert table.game.view(None)["recent"] == [["player0", "Bid: 1"], ["player1", "Bid: 13"]]


@pytest.mark.parametrize("game", [cards.Euchre, cards.UniversalPoker, cards.Goofspiel])
def test_a_seat_that_has_two_turns_in_a_row_earns_time_for_each(game):
    table = PracticeTable(game, terms={"bank": 100, "increment": 10})
    seats = game.seats[: min(game.seat_counts, default=None)]
    players, movers = {each.seat: each for each in table.start(*seats)}, []
    while len(movers) < 2 or movers[-1] != movers[-2]:
        waiting = table.game.waiting_for()
        movers.append(next((seat for seat in movers[-1:] if seat in waiting), waiting[0]))
        moves = players[movers[-1]].legal_moves()
        players[movers[-1]].play(next(each for each in moves if each.args != ("Fold",)))
    assert table.turn["clocks"] == {seat: 100 + 10 * movers.count(seat) for seat in seats}


def test_a_watcher_sees_the_open_moves_and_no_card():
    table, *_ = played(research.KuhnPoker, "Bet")
    assert table.game.view(None) == {
        "turn": ["player1"],
        "recent": [["player0", "Bet"]],
        "text": "",
    }


def test_a_move_that_is_not_listed_is_refused():
    with pytest.raises(Refusal, match="illegal"):
        played(research.TicTacToe, "1,1", "1,1")


def test_partners_are_a_team_and_a_co_operative_game_has_one_place():
    table, *players = played(cards.Euchre)
    record = to_the_end(table, players)
    assert record["teams"] and sorted(record["winners"]) == [["east", "west"], ["north", "south"]]
    table, *players = played(research.TinyHanabi)
    record = to_the_end(table, players)
    assert record["winners"] == [["player0", "player1"]] and len({*record["scores"].values()}) == 1


class DarkChess(SecretGame):
    spiel, name, reveals = "dark_chess", "Dark Chess", r"^\S+"


class RepeatedLeduc(SecretGame):
    spiel, name, public_moves = "repeated_leduc_poker", "Repeated Leduc", ".*"
    reveals = r"\[(Private|Public|Money): [^]]*\]"


class ShowsAWatcherAHand(research.KuhnPoker):
    public_lines = ".+"


class TellsInItsMoves(research.KuhnPoker):
    def name_move(self, player, action, text):
        return f"{text} against {self.actions[1 - player]}"


class TellsOfAHiddenMove(boards.PhantomTtt):
    def show(self, viewer):
        return {"last": [step.text for step in self.steps[-1:]]}


@pytest.mark.parametrize(
    "game", [DarkChess, RepeatedLeduc, ShowsAWatcherAHand, TellsInItsMoves, TellsOfAHiddenMove]
)
def test_the_check_finds_a_leak(game):
    with pytest.raises(Flaw, match="only what is hidden"):
        look_for_leaks(game, range(6))


@pytest.mark.parametrize(
    "name", [name for name, game in catalog.PLAIN.items() if issubclass(game, OnGrid)]
)
def test_a_grid_is_whole_and_a_mark_is_put_on_the_cell_that_names_it(name):
    for match in positions(catalog.PLAIN[name], 1, 2):
        view = match.view(match.waiting_for()[0])
        cells, files, ranks = (view["grid"][key] for key in ("cells", "files", "ranks"))
        assert len(cells) == len(files) * len(ranks) >= 9
    if match.ruleset.has_no_secrets and name not in ("connect_four", "pentago"):
        (text,) = match.journal[1].args
        file, rank = (re.findall(r"([a-z])(\d+)", text) or [re.findall(r"\d+", text)[::-1]])[-1]
        assert match.view(None)["grid"]["cells"][ranks.index(rank) * len(files) + files.index(file)]


class Quick(EngineBot):
    name, playouts, seconds = "Quick", 200, 30


def test_a_bot_takes_a_win_and_answers_a_simultaneous_game():
    _, x, _ = played(research.TicTacToe, "0,0", "1,0", "0,1", "1,1")
    assert x.consult(Quick).args == ("0,2",)
    _, first, _ = played(research.MatrixPd)
    assert first.consult(Quick).args == ("Defect",)


def test_a_bot_with_secrets_goes_by_its_own_card():
    answers = {}
    for seed in range(8):
        _, _, second = played(research.KuhnPoker, "Bet", seed=seed)
        answers[second.view["text"][0]] = second.consult(Quick).args[0]
    assert (answers["0"], answers["2"]) == ("Pass", "Bet")
