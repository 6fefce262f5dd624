"""Two clients of berserk play fool's mate, and then Stockfish plays one of them."""

import os
import random
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import berserk
import chess
import chess.engine

FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]
waits = []


def client_of(name):
    session = berserk.TokenSession(token := os.environ[f"TOKEN_{name}"])
    client = berserk.Client(session, base_url=sys.argv[1])
    assert "bot:play" in client.oauth.test_tokens(token)[token]["scopes"]
    assert client.account.get()["username"] == name
    return client


def play(client, choose):
    """Accept a challenge if one comes, and play one game. Gives its last state."""
    for event in client.bots.stream_incoming_events():
        if event["type"] == "challenge":
            client.bots.accept_challenge(event["challenge"]["id"])
        elif event["type"] == "gameStart":
            game, is_white = event["game"]["gameId"], event["game"]["color"] == "white"
            break
    assert [each["gameId"] for each in client.games.get_ongoing()] == [game]
    client.bots.post_message(game, "Good luck!")
    for event in client.bots.stream_game_state(game):
        state = event.get("state", event)
        if state["type"] == "gameState" and state["status"] == "started":
            board = chess.Board()
            for move in state["moves"].split():
                board.push_uci(move)
            if board.turn == is_white:
                move, began = choose(board), time.monotonic()
                client.bots.make_move(game, move)
                waits.append(time.monotonic() - began)
    return state


def match(fish, fool, fish_chooses, fool_chooses):
    with ThreadPoolExecutor() as pool:
        games = pool.submit(play, fish, fish_chooses), pool.submit(play, fool, fool_chooses)
        made = fish.challenges.create("Fool", False, 300, 2, color="black")
        for state in (each.result() for each in games):
            assert (state["status"], state["winner"]) == ("mate", "black"), state
    assert fish.games.export(made["id"])["status"] == "mate"
    print(fish.games.export(made["id"], as_pgn=True))


def scripted(board):
    return FOOLS_MATE[board.ply()]


fish, fool, chance = client_of("Fish"), client_of("Fool"), random.Random(1)
fool.bots.decline_challenge(fish.challenges.create("Fool", False, days=1)["id"])
fish.challenges.cancel(fish.challenges.create("Fool", False, 60, 0)["id"])
match(fish, fool, scripted, scripted)
stockfish = shutil.which("stockfish") or "/usr/games/stockfish"
with chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
    match(
        fish,
        fool,
        lambda board: engine.play(board, chess.engine.Limit(depth=8)).move.uci(),
        lambda board: chance.choice(list(board.legal_moves)).uci(),
    )
print(f"berserk {berserk.__version__}: {len(waits)} moves, the slowest in {max(waits):.2f} s")
