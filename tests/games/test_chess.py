import subprocess
import sys
from random import Random

import chess
import chess.pgn
import pytest

from frivolity.game import Call, Move, RandomBot, Refusal
from frivolity.games.chess import Chess
from frivolity.games.chess.bots import Tactician
from frivolity.games.chess.scoresheet import fen_of
from frivolity.kit import PracticeTable

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
DRAW = [["white", "black"]]
THERE_AND_BACK = "g1f3 g8f6 f3g1 f6g8 "
OPERA = (
    "e2e4 e7e5 g1f3 d7d6 d2d4 c8g4 d4e5 g4f3 d1f3 d6e5 f1c4 g8f6 f3b3 d8e7 b1c3 c7c6 c1g5 b7b5 "
    "c3b5 c6b5 c4b5 b8d7 e1c1 a8d8 d1d7 d8d7 h1d1 e7e6 b5d7 f6d7 b3b8 d7b8 d1d8"
)
LOYD_STALEMATE = (
    "e2e3 a7a5 d1h5 a8a6 h5a5 h7h5 h2h4 a6h6 a5c7 f7f6 c7d7 e8f7 d7b7 d8d3 b7b8 d3h7 b8c8 f7g6 c8e6"
)


class Club(PracticeTable):
    def __init__(self, fen=None, seed=0, **options):
        super().__init__(Chess, seed)
        self.white, self.black = self.start(**options)
        if fen:
            self.game.board = chess.Board(fen)
            self.white.recover()
            self.black.recover()

    @property
    def mover(self):
        return getattr(self, self.game.turn)

    def play(self, moves):
        for uci in moves.split():
            self.mover.play("move_piece", uci)
        return self

    def ending(self):
        last = self.white.told()[-1]
        assert last.name == "game_over"
        return last.args

    def refuses(self, player, token, *call):
        before = player.recover(), player.legal_moves()
        with pytest.raises(Refusal) as caught:
            player.play(*call)
        assert caught.value.tokens == [token]
        assert token.startswith("volity.") or token.removeprefix("game.") in Chess.sentences
        assert not player.told()
        assert (player.recover(), player.legal_moves()) == before
        assert Move(*call) not in before[1]

    def play_out(self, white, black):
        while self.in_play:
            self.mover.play(self.mover.consult(white if self.mover is self.white else black))


def awaited(player):
    return [move.args[0] for move in player.legal_moves() if not move.optional]


def claims(player):
    return [move.args[0] for move in player.legal_moves() if move.name == "claim_draw"]


def test_the_calls_of_a_first_move():
    club = Club()
    assert len(awaited(club.white)) == 20
    assert awaited(club.black) == []
    assert club.play("e2e4").black.told() == [
        Call("position", START),
        Call("turn", "white", ""),
        Call(
            "moved",
            "white",
            "e2e4",
            "e4",
            "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        ),
        Call("turn", "black", ""),
    ]


def test_a_check_names_the_square_of_the_king():
    assert Club().play("e2e4 f7f6 d1h5").white.told()[-1] == Call("turn", "black", "e8")


def test_fools_mate():
    club = Club().play("f2f3 e7e5 g2g4 d8h4")
    assert club.ending() == ("0-1", "black", "checkmate")
    assert club.winners == [["black"], ["white"]]


def test_the_opera_game_is_recorded_as_pgn():
    tags, moves = Club().play(OPERA).records[-1]["history"].split("\n\n")
    assert {'[Result "1-0"]', '[Date "????.??.??"]', '[TimeControl "-"]'} <= {*tags.splitlines()}
    assert " ".join(moves.split()) == (
        "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 "
        "9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 "
        "15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0"
    )


@pytest.mark.parametrize("plies", [0, 1, 60])
@pytest.mark.parametrize("fen", [START, "r3k2r/1P4pp/8/8/8/8/1p4PP/R3K2R b KQkq - 3 17"])
def test_the_pgn_and_the_view_are_what_the_library_would_write(fen, plies):
    club, board, random = Club(fen), chess.Board(fen), Random(1)
    while club.in_play and len(board.move_stack) < plies:
        board.push_uci(uci := random.choice(awaited(club.mover)))
        assert club.play(uci).white.view["fen"] == board.fen()
    if club.in_play:
        club.white.play("resign")
    game = chess.pgn.Game.from_board(board)
    game.headers.update(Result=club.ending()[0], TimeControl="-", Termination="normal")
    assert club.white.view["pgn"] == game.accept(chess.pgn.StringExporter())


@pytest.mark.parametrize(
    "fen",
    [
        START,
        "r3k2r/pppppppp/8/P1P2P1P/p1p2p1p/8/PPPPPPPP/R3K2R w KQkq - 0 1",
        "8/2p5/8/KP5r/8/8/8/7k b - - 0 1",
    ],
)
def test_a_fen_is_what_the_library_would_write(fen):
    random = Random(0)
    for _ in range(20):
        board = chess.Board(fen)
        while board.ply() < 40 and (moves := list(board.legal_moves)):
            board.push(random.choice(moves))
            assert fen_of(board) == board.fen()


def test_en_passant_and_underpromotion():
    club = Club().play("e2e4 a7a6 e4e5 d7d5 e5d6 a6a5 d6c7 a5a4")
    club.refuses(club.white, "game.illegal_move", "move_piece", "c7b8")
    assert club.play("c7b8n").white.view["moves"].split()[4::2] == ["exd6", "dxc7", "cxb8=N"]


@pytest.mark.parametrize("uci", ["e1e3", "e8e7", "0000", "", "O-O", "e1h1", "Q@e4", "e1c1"])
def test_illegal_moves(uci):
    club = Club("3rk3/8/8/8/8/8/8/R3K2R w KQ - 0 1")
    club.refuses(club.white, "game.illegal_move", "move_piece", uci)
    assert "e1g1" in awaited(club.white)


def test_moving_or_claiming_out_of_turn():
    club = Club().play(THERE_AND_BACK * 2)
    club.refuses(club.black, "volity.not_your_turn", "move_piece", "e7e5")
    club.refuses(club.black, "volity.not_your_turn", "claim_draw", "")


@pytest.mark.parametrize(
    ("fen", "moves", "reason"),
    [
        (None, LOYD_STALEMATE, "stalemate"),
        (None, THERE_AND_BACK * 4, "fivefold_repetition"),
        ("4k3/8/8/8/8/8/4r3/4KB2 w - - 0 1", "f1e2", "insufficient_material"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 148 90", "a1a2 e8e7", "seventyfive_moves"),
    ],
)
def test_automatic_draws(fen, moves, reason):
    club = Club(fen).play(moves)
    assert club.ending() == ("1/2-1/2", "", reason)
    assert club.winners == DRAW


def test_mate_on_the_seventy_fifth_move_wins():
    club = Club("4k3/8/4K3/8/8/8/8/R7 w - - 149 90").play("a1a8")
    assert club.ending() == ("1-0", "white", "checkmate")


def test_claiming_a_repetition_that_stands():
    club = Club().play(THERE_AND_BACK)
    club.refuses(club.white, "game.no_claim", "claim_draw")
    club.play(THERE_AND_BACK).white.play("claim_draw")
    assert club.ending() == ("1/2-1/2", "", "threefold_repetition")


def test_claiming_a_repetition_with_the_move_that_makes_it():
    club = Club().play(THERE_AND_BACK + "g1f3 g8f6 f3g1")
    assert claims(club.black) == ["f6g8"]
    club.refuses(club.black, "game.no_claim", "claim_draw", "")
    club.refuses(club.black, "game.no_claim", "claim_draw", "f6h5")
    club.refuses(club.black, "game.illegal_move", "claim_draw", "f6f5")
    club.black.play("claim_draw", "f6g8")
    assert club.ending() == ("1/2-1/2", "", "threefold_repetition")
    assert club.records[-1]["history"].endswith("4. Ng1 Ng8 1/2-1/2")


def test_a_position_with_other_castling_rights_is_another_position():
    club = Club("4k3/8/8/8/8/8/8/4K2R w K - 0 1").play("h1h2 e8e7 h2h1 e7e8 " * 2)
    assert "" not in claims(club.white)


def test_claiming_fifty_moves():
    club = Club("4k3/p7/8/8/8/8/8/R3K3 w - - 98 70")
    assert claims(club.white) == []
    club.play("a1a2")
    club.refuses(club.black, "game.no_claim", "claim_draw", "a7a6")
    assert sorted(claims(club.black)) == ["e8d7", "e8d8", "e8e7", "e8f7", "e8f8"]
    club.play("e8e7").white.play("claim_draw", "")
    assert club.ending() == ("1/2-1/2", "", "fifty_moves")


def test_an_offer_outlasts_the_move_of_its_maker():
    club = Club()
    club.white.play("offer_draw")
    club.refuses(club.white, "game.no_offer", "accept_draw")
    club.refuses(club.black, "game.offer_stands", "offer_draw")
    club.play("e2e4").black.play("accept_draw")
    assert club.ending() == ("1/2-1/2", "", "agreement")


def test_a_move_declines_an_offer():
    club = Club()
    club.black.play("offer_draw")
    assert Call("draw_declined", "white") in club.play("e2e4").black.told()
    club.refuses(club.white, "game.no_offer", "accept_draw")
    club.refuses(club.white, "game.no_offer", "decline_draw")


def test_one_offer_for_each_move():
    club = Club()
    club.white.play("offer_draw")
    club.black.play("decline_draw")
    club.refuses(club.white, "game.offered_already", "offer_draw")
    club.play("e2e4").white.play("offer_draw")
    assert club.black.told()[-1] == Call("draw_offered", "white")


def test_resigning_out_of_turn():
    club = Club()
    club.black.play("resign")
    assert club.ending() == ("1-0", "white", "resignation")


def test_the_clock_runs_for_the_mover_and_gains_its_increment():
    club = Club(minutes=1, increment=2).play("d2d4 d7d5")
    club.advance(12)
    assert Call("clocks", {"white": 52, "black": 62}) in club.play("e2e4").black.told()
    club.advance(61.5)
    assert club.white.call("frivolity.get_timers")["game"] == {"black": 0.5}
    club.advance(0.5)
    assert club.white.told()[-2:] == [
        Call("clocks", {"white": 52, "black": 0}),
        Call("game_over", "1-0", "white", "flag_fall"),
    ]
    assert '[TimeControl "60+2"]\n[Termination "time forfeit"]' in club.records[-1]["history"]


@pytest.mark.parametrize(
    ("fen", "winners"),
    [
        ("4k3/8/8/8/8/8/8/Q3K3 w - - 0 1", DRAW),
        ("4kn2/8/8/8/8/8/P7/4K3 w - - 0 1", [["black"], ["white"]]),
    ],
)
def test_only_a_side_that_could_mate_wins_on_time_or_by_resignation(fen, winners):
    flagged, resigned = Club(minutes=1).play("e2e4 e7e5"), Club(fen)
    flagged.game.board = chess.Board(fen)
    flagged.advance(60)
    resigned.white.play("resign")
    assert flagged.winners == resigned.winners == winners


def test_the_clock_stands_still_in_a_suspension_and_survives_a_restart():
    club = Club(minutes=1).play("e2e4 e7e5")
    club.advance(20)
    club.white.call("volity.suspend_game")
    club.black.call("volity.suspend_game")
    club.advance(500)
    club.restart()
    club.ready()
    club.advance(39)
    assert Call("clocks", {"white": 1, "black": 60}) in club.white.recover()
    club.advance(1)
    assert club.winners == [["black"], ["white"]]


def test_a_burst_begins_at_the_last_capture_or_pawn_move_and_a_bot_can_go_on_from_it():
    club = Club().play("e2e4 e7e5 d2d4 e5d4 " + THERE_AND_BACK * 2)
    moves = [call for call in club.white.told() if call.name == "moved"]
    assert club.white.recover()[2:-1] == [Call("position", moves[2].args[3]), *moves[3:]]
    assert club.white.consult(Tactician) in club.white.legal_moves()


def test_a_burst_after_a_restart_has_every_move_that_bears_on_a_claim():
    club = Club().play(THERE_AND_BACK * 2)
    moves = [call for call in club.white.told() if call.name == "moved"]
    club.black.play("offer_draw")
    club.restart()
    assert club.join().recover() == [
        Call("minutes", "", 0),
        Call("increment", "", 0),
        Call("position", START),
        *moves,
        Call("turn", "white", ""),
        Call("draw_offered", "black"),
    ]
    assert "" in claims(club.white)


def test_without_the_library_the_error_names_the_extra():
    code = "import sys; sys.modules['chess'] = None; import frivolity.games.chess"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "install the frivolity[chess] extra" in run.stderr.splitlines()[-1]


def test_the_bot_mates_the_random_one_with_either_colour():
    for bots, winner in ((Tactician, RandomBot), "white"), ((RandomBot, Tactician), "black"):
        club = Club()
        club.play_out(*bots)
        assert club.ending()[1:] == (winner, "checkmate")


def test_the_bot_mates_with_a_rook_against_its_own_defence():
    club = Club("8/8/8/4k3/8/8/8/R3K3 w - - 0 1")
    club.play_out(Tactician, Tactician)
    assert club.ending() == ("1-0", "white", "checkmate")


def test_the_bot_finds_morphys_queen_sacrifice_from_a_burst():
    club = Club().play(OPERA.removesuffix("b3b8 d7b8 d1d8"))
    club.white.recover()
    assert club.white.consult(Tactician) == Move("move_piece", "b3b8")


@pytest.mark.parametrize(("turn", "reply"), [("w", "move_piece"), ("b", "accept_draw")])
def test_the_bot_takes_a_draw_only_when_losing(turn, reply):
    club = Club(f"4k3/8/8/8/8/8/8/R3K3 {turn} - - 0 1")
    (club.black if turn == "w" else club.white).play("offer_draw")
    assert club.mover.consult(Tactician).name == reply


def test_the_bot_claims_a_repetition_when_losing():
    club = Club("4k3/8/8/8/8/8/8/R3K3 w - - 0 1").play("a1a2 e8e7 a2a1 e7e8 a1a2 e8e7 a2a1")
    assert club.black.consult(Tactician) == Move("claim_draw", "e7e8")


def test_the_view_has_the_position_the_moves_and_the_ending():
    club = Club(minutes=1).play("e2e4 f7f6")
    club.black.play("offer_draw")
    club.advance(10)
    club.play("d1h5")
    assert club.black.view == {
        "fen": "rnbqkbnr/ppppp1pp/5p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2",
        "turn": "black",
        "check": "e8",
        "last": "d1h5",
        "moves": "e4 f6 Qh5+",
        "first_move": 1,
        "offer_by": "",
        "declined_by": "white",
        "clocks": {"white": 50.0, "black": 60.0},
    }
    club.advance(5)
    club.black.play("resign")
    ending = {"result": "1-0", "winner": "white", "reason": "resignation"}
    assert club.white.view.items() >= {**ending, "clocks": {"white": 50.0, "black": 55.0}}.items()


def test_the_view_lists_only_the_latest_moves(monkeypatch):
    monkeypatch.setattr("frivolity.games.chess.scoresheet.MOVES_SHOWN", 2)
    view = Club().play("e2e4 e7e5 g1f3 b8c6 f1b5").white.view
    assert (view["first_move"], view["moves"]) == (2, "Nf3 Nc6 Bb5")
