PARLOR = "parlor@example.org"
GAME = "http://example.org/game"
ANN, BOB, CY, DI = (f"{name}@example.org" for name in ("ann", "bob", "cy", "di"))


def record(*places, **members):
    """Each place is a list of seats' histories. By default, Ann beats Bob."""
    places = places or ([[ANN]], [[BOB]])
    named = [{f"s{p}{n}": each for n, each in enumerate(tied)} for p, tied in enumerate(places)]
    return {
        "game_uri": GAME,
        "parlor": PARLOR,
        "seats": {seat: history for tied in named for seat, history in tied.items()},
        "winners": [list(tied) for tied in named],
        "end_time": "2026-03-01T12:00:00Z",
        "finished": True,
        **members,
    }
