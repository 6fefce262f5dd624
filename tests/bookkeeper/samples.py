from frivolity.bookkeeper import ladders
from frivolity.bookkeeper.rating import pace_of
from frivolity.store.tables import Store

PARLOR = "parlor@example.org"
GAME = "http://example.org/game"
WEREWOLF = "http://volity.org/games/werewolf/"
ANN, BOB, CY, DI, ED = (f"{name}@example.org" for name in ("ann", "bob", "cy", "di", "ed"))
LIVE = {"bank": 300, "increment": 2, "rated": True}


def open_records(folder):
    """That part of a store, with the whole's `transaction` and `close`."""
    store = Store.open(folder)
    store.records.transaction, store.records.close = store.transaction, store.close
    return store.records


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


def enter(records, *games):
    """As the bookkeeper does, where nobody is a guest or a bot."""
    for game in games:
        ladders.add_record(records, game, pace_of(game, lambda _: False))


def finish_rebuilding(records):
    while ladders.rebuild_some(records):
        pass
