"""Following a game, and playing it."""

from functools import cache, partial
from hashlib import sha256

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.calls import Declaration, find, rpc
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Unencodable, Value, as_json, page, sendable
from frivolity.table import bots, burst, clock_options, consent, lifecycle, outages, timers, turns
from frivolity.table.calls import stopping
from frivolity.table.effects import Send
from frivolity.table.match import Entry
from frivolity.table.roster import Participant
from frivolity.table.simulation import public_step
from frivolity.table.table import PUBLIC, Place, Table

ANSWERS_KEPT = 20
"""For each player. A move that is sent again after so many more is refused as stale."""


@rpc("volity.send_state")
def send_state(table: Table, caller: Participant) -> None:
    burst.send(table, caller)
    table.changed |= not caller.listening
    caller.listening = True
    bots.welcome(table, caller)


@rpc("frivolity.subscribe")
def subscribe(table: Table, caller: Participant) -> None:
    if caller.jid not in table.subscribers:
        table.subscribers[caller.jid] = {}
        table.changed = True


@rpc("frivolity.watch")
def watch(table: Table, caller: Participant) -> None:
    send_state(table, caller)
    table.views.places.setdefault(PUBLIC, Place(0, 0))
    table.changed |= caller.jid not in table.views.watchers
    table.views.watchers[caller.jid] = 0


@rpc("frivolity.move")
def move_after(table: Table, caller: Participant, after: int, move: list[Value]) -> None:
    """`after` is the number of the view that the move answers, so that it can be sent again."""
    if not (move and isinstance(move[0], str)):
        raise Fault.of("nameless_move")
    (name, *args), place = move, table.views.places.get(caller.jid)
    digest = sha256(as_json([after, move])).hexdigest()[:12]
    if place and digest in place.answers:
        return
    declared = find(game_calls(table.ruleset), f"game.{name}")
    if declared.seated and not (place or caller.seat):
        raise Refusal("volity.not_seated")
    if declared.seated and not (place and place.since <= after <= place.number):
        raise Fault.of("stale_move")
    if table.state not in IN_PLAY:
        raise Refusal("volity.game_not_in_progress")
    if declared.seated and not caller.seat:
        raise Refusal("volity.not_seated")
    declared.handler(table, caller, *declared.signature.accept(args))
    if place and declared.seated:
        place.answers = [*place.answers, digest][-ANSWERS_KEPT:]


@rpc("frivolity.get_turn")
def get_turn(table: Table, caller: Participant) -> Value:
    return turns.public(table)


@rpc("frivolity.get_moves", IN_PLAY, seated=True)
def get_moves(table: Table, caller: Participant) -> Value:
    assert table.match and caller.seat
    if not table.ruleset.lists_moves:
        raise Fault.of("moves_not_listed")
    moves = sorted(table.match.legal_moves(caller.seat, table.game_time), key=lambda m: m.optional)
    listed = page([move.name, *move.args] for move in moves)
    expected = sum(not move.optional for move in moves)
    examples = sorted({move.name for move in moves if move.example})
    return {
        "expected": listed[:expected],
        "optional": listed[expected:],
        "complete": len(listed) == len(moves),
        **({"examples": examples} if examples else {}),
    }


@rpc("frivolity.get_view")
def get_view(table: Table, caller: Participant) -> Value:
    if not table.ruleset.has_view:
        raise Fault.of("no_view")
    last = table.last_game
    match = last.match if last else table.match
    clocks = last.clocks if last else turns.option_clocks(table, at_last_step=True)
    return clock_options.fill(match.view(table.viewer(caller)), clocks) if match else {}


@rpc("frivolity.get_history", IN_PLAY, seated=True)
def get_history(table: Table, caller: Participant, start: int = 0) -> Value:
    assert table.match
    if not table.ruleset.has_no_secrets:
        raise Fault.of("game_has_secrets")
    total = len(table.match.journal)
    steps = page(public_step(table.match, number) for number in range(max(start, 0), total))
    return {"steps": steps, "total": total}


@rpc("frivolity.get_timers")
def get_timers(table: Table, caller: Participant) -> Value:
    running = table.match.context.timers if table.match else {}
    left: dict[str, Value] = {
        "game": {name: round(time - table.game_time, 3) for name, time in running.items()}
    }
    if clocks := turns.option_clocks(table):
        turn = turns.public(table)
        left["game"] |= {seat: clocks[seat] for seat in turn["waiting"] if seat in clocks}
        if "starts_in" in turn:
            left["starts_in"] = turn["starts_in"]
    if "departure" in table.deadlines:
        left["departure"] = round(table.deadlines["departure"] - table.now, 3)
    if absences := timers.absences(table):
        left["absent"] = {seat: round(time - table.now, 3) for seat, time in absences.items()}
    if (end := outages.standstill_end(table)) is not None:
        left.setdefault("starts_in", round(end - table.now, 3))
    return left


@rpc("frivolity.get_game")
def get_game(table: Table, caller: Participant) -> Value:
    """What a burst does not say of the game in progress."""
    if not table.playing:
        return {}
    return {
        "id": table.playing.id,
        "seats": list(table.playing.history),
        "eliminated": list(table.eliminated),
        "vacant": table.vacancies(),
        "holders": {seat: list(accounts) for seat, accounts in table.playing.history.items()},
    } | ({"held": table.hold} if table.hold else {})


@rpc("frivolity.get_table")
def get_table(table: Table, caller: Participant) -> Value:
    """What Volity's broadcasts do not say of the table."""
    playing, players = table.playing, table.players.values()
    return {
        "creator": table.access.creator,
        "private": table.access.private,
        "away": [
            {"jid": p.jid, "seat": p.seat, "ready": p.ready} for p in players if not p.present
        ],
        "reserved": dict(table.reserved),
        "asking_to_share": consent.asking_to_share(table),
        "asking_to_suspend": list(playing.asking_to_suspend) if playing else [],
        "eliminated": list(table.eliminated),
        "forfeits": playing.listed_forfeits() if playing else [],
        "news": table.news_in_words(),
    }


@cache
def game_calls(ruleset: Ruleset) -> dict[str, Declaration]:
    return {
        f"game.{name}": Declaration(partial(handler, name), each.signature, IN_PLAY, seated)
        for handler, declared, seated in [
            (_move, ruleset.moves, True),
            (_ask, ruleset.queries, False),
        ]
        for name, each in declared.items()
    }


def _move(name: str, table: Table, caller: Participant, *args: Value) -> None:
    assert caller.seat
    if table.terms and (name, args) == ("resign", ()) and "seat_forfeited" in table.ruleset.hooks:
        stopping.resign(table, caller)
        return
    try:
        entry = Entry(table.game_time, caller.seat, name, sendable(args))
    except Unencodable as error:
        raise Fault.of("unsendable_move", what=str(error)) from None
    lifecycle.play(table, entry)


def _ask(name: str, table: Table, caller: Participant, *args: Value) -> None:
    assert table.match
    seat = caller.seat
    asking = [p.jid for p in table.players.listeners() if (p.seat == seat if seat else p is caller)]
    for each in table.match.ask(seat, name, args, table.game_time):
        table.effects.append(Send(asking, f"game.{each.name}", each.args))
