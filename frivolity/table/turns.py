"""A game in play: its steps, whose turn it is, and how its time runs."""

from collections.abc import Mapping, Sequence

import msgspec

from frivolity.game.game import Move, Told
from frivolity.game.ruleset import Ruleset
from frivolity.game.timing import CLOCKS, ClockOption
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value, is_surely_light, page
from frivolity.table.effects import Append, Report, Send
from frivolity.table.match import TABLE, TAKEBACK, Entry, RulesetError
from frivolity.table.table import (
    MOST_TAKEBACKS,
    Action,
    Participant,
    Table,
    Terms,
    Turn,
)

_encode = msgspec.json.Encoder(order="sorted").encode

# Taking a step

MAX_UNATTENDED_STEPS = 3000
"""Bots finish a game of Hearts in about 700, but with some options they would never finish."""
_UNDOABLE = ("resume", TAKEBACK)


def play(table: Table, entry: Entry) -> bool:
    """A move or a timer. If it returns true the game is over, and needs `lifecycle.finish`."""
    playing = table.playing
    assert playing and table.match
    declines = _declines_suspension(table, entry.seat)
    step(table, entry)
    if declines:
        playing.asking_to_suspend, table.changed = [], True
    unattended = 0 if table.players.has_seated_human() else playing.unattended + 1
    table.changed |= unattended != playing.unattended
    playing.unattended = unattended
    return bool(table.match.context.result) or unattended >= MAX_UNATTENDED_STEPS


def step(table: Table, entry: Entry) -> None:
    """Put an entry to the game, and tell everyone what came of it."""
    assert table.playing and table.match
    eliminated, listed = table.eliminated, _listed_before(table, entry)
    waited_for = current(table).waiting if table.playing.yet_to_play else ()
    optional = _optional_moves(table) if entry.seat != TABLE or table.playing.offers else {}
    told = table.match.play(entry)
    advance(table, entry, told, listed)
    if optional:
        _note_offers(table, entry, listed, optional, any(each.reaches(None) for each in told))
    note_who_played(table, entry, listed, waited_for, eliminated)
    publish(table, told)
    if table.deadlines.pop("stall", None) is not None or table.eliminated != eliminated:
        table.changed = True


def publish(table: Table, told: list[Told]) -> None:
    assert table.playing and table.match
    journal, listeners = table.match.journal, table.players.listeners()
    entry, clocks = journal[-1], option_clocks(table)
    if table.terms:
        entry = entry._replace(turn=public(table) | ({"clocks": clocks} if clocks else {}))
    _note_what_was_shown(table, told)
    table.effects.append(Append(table.playing.id, len(journal) - 1, entry))
    for each in told:
        recipients = [player.jid for player in listeners if each.reaches(player.seat)]
        args = fill(each.call.args, clocks)
        table.effects.append(Send(recipients, f"game.{each.call.name}", args))


def _note_what_was_shown(table: Table, told: list[Told]) -> None:
    """Any step ends a request for a takeback. Only one that all can see changes the rest."""
    playing, match = table.playing, table.match
    assert playing and match
    entry, heard = match.journal[-1], [each.call for each in told if each.reaches(None)]
    before = playing.takeback, playing.fixed_steps, playing.has_secrets
    playing.takeback, playing.undoable = None, {}
    if (heard or entry.seat == TABLE) and not playing.has_secrets:
        playing.has_chance |= match.step_drew_chance
        if match.step_drew_chance or (entry.seat == TABLE and entry.name not in _UNDOABLE):
            playing.fixed_steps = len(match.journal)
        seats = match.context.players if any(it.audience is not None for it in told) else ()
        seen = ([it.call for it in told if it.reaches(seat)] for seat in seats)
        turn = current(table)
        is_concealed = turn.secret or len(turn.waiting) > 1
        playing.has_secrets = is_concealed or any(each != heard for each in seen)
    table.changed |= before != (playing.takeback, playing.fixed_steps, playing.has_secrets)


def may_take_back(table: Table) -> list[str]:
    """The seats to which a takeback is worth offering. Asking for one makes the full check."""
    playing, match = table.playing, table.match
    if not (playing and match and table.allows_takebacks) or playing.has_secrets:
        return []
    if playing.takeback or playing.takebacks_made >= MOST_TAKEBACKS:
        return []
    seats: set[str] = set()
    number = len(match.journal) - 1
    while number >= playing.fixed_steps and len(seats) < len(playing.history):
        entry = match.journal[number]
        if entry.seat != TABLE:
            seats.add(entry.seat)
        number = (entry.args[0] if (entry.seat, entry.name) == (TABLE, TAKEBACK) else number) - 1
    return [seat for seat in playing.history if seat in seats]


def _has_notices(table: Table) -> bool:
    return table.terms.is_slow or table.has_push


def _optional_moves(table: Table) -> dict[str, set[str]]:
    """By seat, their names. They are looked for only where an offer could bring a notice."""
    match = table.match
    if not (match and _has_notices(table) and table.ruleset.lists_moves) or match.context.result:
        return {}
    try:
        return {
            seat: {it.name for it in match.legal_moves(seat, table.game_time) if it.optional}
            for seat in table.players.seats_of_people()
        }
    except RulesetError:
        return {}  # Whoever next asks for the moves reports it.


def _note_offers(
    table: Table, entry: Entry, listed: Sequence[Move], before: dict[str, set[str]], is_public: bool
) -> None:
    """An offer is an optional move, made in public, that opens optional moves to another seat."""
    playing, after = table.playing, _optional_moves(table)
    assert playing
    is_answer = entry.name in playing.offers.get(entry.seat, ())
    playing.offers = {
        seat: names for seat, names in playing.offers.items() if after.get(seat, set()) & set(names)
    }
    is_optional = entry.seat != TABLE and not (listed and _is_expected(table, entry, listed))
    if is_optional and is_public and not (is_answer or current(table).secret):
        for seat in after.keys() - {entry.seat}:
            if opened := after[seat] - before[seat]:
                playing.offers[seat] = sorted(opened)


def keep_holidays(table: Table) -> None:
    """Stop the clocks of those who are on holiday, and start those of any who are back early."""
    clocks = table.playing.clocks if table.playing and table.terms.is_slow else None
    for player in table.players.people_with_seats():
        if clocks and player.seat in clocks.left and player.account in table.holidays:
            left = max(table.holidays[player.account] - table.now, 0)
            clocks.stand_still(player.seat, table.game_time, left)


def _declines_suspension(table: Table, mover: str) -> bool:
    """To play on is to say no, except where that would show who has a secret move."""
    assert table.playing
    asking = table.playing.asking_to_suspend
    if not asking or mover in asking or current(table).secret:
        return False
    return mover in table.players.seats_of_people() - table.out_of_game


# Whose turn it is, and keeping the clocks in step


def current(table: Table) -> Turn:
    """The truth, which may be a secret."""
    if not (table.playing and table.match and table.state in IN_PLAY):
        return Turn()
    if clocks := table.playing.clocks:
        return Turn(clocks.waiting, clocks.is_secret)
    return _ask(table)


def deadlines(table: Table) -> dict[str, float]:
    """When each running clock runs out, in the table's time."""
    playing = table.playing
    if not (playing and playing.clocks and table.state in IN_PLAY):
        return {}
    return {seat: playing.epoch + time for seat, time in playing.clocks.deadlines().items()}


def public(table: Table) -> dict[str, Value]:
    """The value of `frivolity.get_turn`."""
    turn, playing = current(table), table.playing
    shown: dict[str, Value] = {"waiting": list(turn.waiting), "clocks": {}}
    if playing and turn.secret:
        shown["waiting"] = [seat for seat in playing.history if seat not in table.eliminated]
        shown["secret"] = True
    if playing and playing.clocks:
        shown["clocks"] = playing.clocks.shown(table.terms, time := table.game_time)
        if playing.clocks.own_bots:
            shown["cannot_run_out"] = list(table.in_order(playing.clocks.own_bots))
        ends = playing.clocks.holidays.items()
        if ends and (away := {seat: round(end - time, 3) for seat, end in ends if end > time}):
            shown["holidays"] = away
        notice = max(playing.clocks.since - time, 0)
        delay = round(notice + (standstill_end(table) or table.now) - table.now, 3)
        if delay and table.state in IN_PLAY:
            shown["starts_in"] = delay
    return shown


def option_clocks(table: Table, *, at_last_step: bool = False) -> dict[str, float]:
    """What `CLOCKS` stands for. Empty unless the game's options have set the table's clock."""
    clocks = table.playing.clocks if table.playing else None
    if not (clocks and table.ruleset.options and terms_set_by(table.ruleset, table.options)):
        return {}
    return clocks.shown(table.terms, 0 if at_last_step else table.game_time) | clocks.stopped


def _stamp(table: Table, shown: dict[str, Value]) -> object:
    """Changes when `shown` does, but not as it counts down, and not with a secret move."""
    playing = table.playing
    if not (playing and (clocks := playing.clocks) and table.state in IN_PLAY):
        return shown
    if clocks.is_secret:
        times = dict.fromkeys(clocks.left, clocks.secret_since)
    else:
        times = clocks.left | clocks.deadlines()
    return shown["waiting"], times, playing.epoch, standstill_end(table), clocks.holidays


def listed_moves(table: Table, seat: str) -> list[Move]:
    """Those that the rules list for a seat, if its clock, `yet_to_play` or an offer needs them."""
    assert table.playing and table.match
    clocks = table.playing.clocks
    if seat == TABLE or not table.ruleset.lists_moves:
        return []
    is_timed = clocks and seat in clocks.waiting
    if not (is_timed or table.playing.yet_to_play or _has_notices(table)):
        return []
    try:
        return [] if table.match.context.result else table.match.legal_moves(seat, table.game_time)
    except RulesetError as error:
        table.effects.append(Report(error))
        return []


def _listed_before(table: Table, entry: Entry) -> list[Move]:
    """As `listed_moves`. For a move that is known to be expected, the rules are not asked again."""
    assert table.match
    if (entry.seat, entry.name) in table.match.only_expected:
        return [Move(entry.name, *entry.args)]
    return listed_moves(table, entry.seat)


def advance(table: Table, entry: Entry, told: list[Told], listed: Sequence[Move] = ()) -> None:
    """The game has accepted an entry. `listed` is what `listed_moves` gave for its seat before."""
    assert table.playing and table.match
    if clocks := table.playing.clocks:
        expected = _is_expected(table, entry, listed)
        reopens = not expected and _has_more_choice(listed, listed_moves(table, entry.seat))
        is_public = any(each.reaches(None) for each in told)
        action = Action(entry.seat, is_public, expected, reopens, table.match.context.ends_turn)
        clocks.advance(table.terms, entry.time, _ask(table), action)
        table.progressed = True
        # With no clock running, the table needs a timer against a stall.
        table.changed |= entry.seat == TABLE or not clocks.deadlines()


def note_who_played(
    table: Table,
    entry: Entry,
    listed: Sequence[Move],
    waited_for: Sequence[str],
    eliminated: Sequence[str],
) -> None:
    """The last three arguments are as they were before the game accepted the entry.

    A step of play that puts a seat out, as a village's vote does, counts for that seat and for all
    that it did not wait for. Otherwise to keep silent would be a way to void the game.
    """
    playing = table.playing
    assert playing
    if not (playing.yet_to_play and _is_play(table, entry, listed, waited_for)):
        return
    put_out = set(table.eliminated) - set(eliminated)
    played = {entry.seat, *put_out, *(waited_for if put_out else ())} - set(playing.forfeited)
    if not played.isdisjoint(playing.yet_to_play):
        playing.yet_to_play = [seat for seat in playing.yet_to_play if seat not in played]
        table.progressed = True


def _is_play(table: Table, entry: Entry, listed: Sequence[Move], waited_for: Sequence[str]) -> bool:
    """A timer, or a move that the game waited for. If it waited for nobody, any move."""
    assert table.playing and table.match
    if entry.seat == TABLE:
        return entry.name == "timer"
    if not waited_for:
        return True
    if entry.seat not in waited_for:
        return False
    if listed or entry.name in table.ruleset.turn_bound:
        return _is_expected(table, entry, listed)
    # With no list, a move that any seat may make is judged by what came of it.
    passed_turn = not table.match.context.result and entry.seat not in current(table).waiting
    return passed_turn or not table.ruleset.turn_bound


def _is_expected(table: Table, entry: Entry, listed: Sequence[Move]) -> bool:
    if not listed:
        return entry.name in table.ruleset.turn_bound
    named = [move for move in listed if move.name == entry.name]
    exact = [move for move in named if list(move.args) == list(entry.args)]
    return any(not move.optional for move in exact or named)


def _has_more_choice(before: Sequence[Move], after: Sequence[Move]) -> bool:
    old, new = ([move for move in moves if not move.optional] for moves in (before, after))
    return len(new) > len(old) and all(move in new for move in old)


def _ask(table: Table) -> Turn:
    assert table.match
    match = table.match
    answers = {} if match.answers is None else match.answers
    if match.context.result:
        return Turn()
    if (key := (Turn, table.now, match.context.suspended)) not in answers:
        try:
            waiting, secret = match.waiting_for(table.game_time), match.turn_is_secret()
        except RulesetError as error:
            table.effects.append(Report(error))
            return Turn()
        out = match.context.eliminated
        answers[key] = Turn([it for it in waiting if it not in out] if out else [*waiting], secret)
    turn: Turn = answers[key]
    return turn


# A ruleset's options that set the clock, and `CLOCKS` to show it


def terms_set_by(ruleset: Ruleset, options: Mapping[str, Value]) -> Terms:
    """Those of an open table, unless the options give a bank."""
    struct: dict[str, Value] = {
        option.sets: options[key] * option.unit
        for key, option in ruleset.options.items()
        if isinstance(option, ClockOption)
    }
    return Terms.parse(struct) if struct.get("bank") else Terms()


def fill(value: Value, clocks: Mapping[str, float]) -> Value:
    """With no clocks to show, the value is left as it is."""
    if not clocks:
        return value
    if isinstance(value, dict):
        return dict(clocks) if value == CLOCKS else {k: fill(v, clocks) for k, v in value.items()}
    return [fill(each, clocks) for each in value] if isinstance(value, list | tuple) else value


# Deadlines

ABSENT = "absent "
"""Followed by a seat, the name of the deadline for someone to be back in it."""


def next_deadline(table: Table) -> float | None:
    if (end := standstill_end(table)) is not None:
        return min([end, *(time for name, time in table.deadlines.items() if name in table.bots)])
    game, clocks = game_deadlines(table), deadlines(table)
    times = [*table.deadlines.values(), *game.values(), *clocks.values()]
    return min(times) if times else None


def game_deadlines(table: Table) -> dict[str, float]:
    """The running game's timers, in the table's time."""
    if not (table.playing and table.match and table.state in IN_PLAY):
        return {}
    timers = table.match.context.timers
    return {name: table.playing.epoch + time for name, time in timers.items()} if timers else {}


def absences(table: Table) -> dict[str, float]:
    """When each empty seat forfeits."""
    named = table.deadlines.items()
    return {name.removeprefix(ABSENT): time for name, time in named if name.startswith(ABSENT)}


# Giving time back after an outage, while the players find their way to the room

PERSON_RETURN = 60
BOT_RETURN = 900
"""The parlor's bots log in a few at a time, so after a restart the last may be minutes away."""


def begin_wait(table: Table) -> None:
    """A seat that looks filled is waited for too, as its occupant may yet prove to be gone."""
    if not (table.playing and table.state in IN_PLAY):
        return
    table.playing.returning_checked = table.now
    for player in table.players.values():
        is_awaited = player.present or not table.terms.is_slow
        if is_awaited and player.seat and player.seat not in table.eliminated:
            patience = BOT_RETURN if player.jid in table.bots else PERSON_RETURN
            table.playing.returning[player.seat] = table.now + patience


def heard_from(table: Table, jid: str) -> None:
    player = table.players.get(jid)
    if not (table.playing and player and player.listening and player.seat):
        return
    if table.playing.returning.pop(player.seat, None) is not None:
        table.changed = True


def standstill_end(table: Table) -> float | None:
    """If the game's time is standing still, when it goes on at the latest."""
    if not (table.playing and table.playing.returning and table.state in IN_PLAY):
        return None
    back = {player.seat for player in table.players.listeners()}
    missing = (end for seat, end in table.playing.returning.items() if seat not in back)
    return max(missing, default=None)


def pass_time(table: Table, now: float) -> None:
    """Move the table's time on, and postpone the game by as much of it as was a standstill."""
    playing, table.now = table.playing, now
    if not (playing and playing.returning and now > playing.returning_checked):
        return
    if (end := standstill_end(table)) is not None:
        lost = min(now, end) - playing.returning_checked
        playing.epoch += lost
        for name in table.deadlines.keys() - table.bots.keys():
            table.deadlines[name] += lost
    playing.returning = {seat: end for seat, end in playing.returning.items() if end > now}
    playing.returning_checked = now
    table.changed = True


# What a player may ask of the game in play


@rpc("frivolity.get_turn")
def get_turn(table: Table, caller: Participant) -> Value:
    return public(table)


@rpc("frivolity.get_moves", IN_PLAY, seated=True)
def get_moves(table: Table, caller: Participant) -> Value:
    assert table.match and caller.seat
    if not table.ruleset.lists_moves:
        raise Fault.of("moves_not_listed")
    moves = table.match.legal_moves(caller.seat, table.game_time)
    expected = [(move.name, *move.args) for move in moves if not move.optional]
    optional = [(move.name, *move.args) for move in moves if move.optional]
    everything = list(map(list, expected + optional))  # Made from tuples, lists take less.
    listed = everything if is_surely_light(everything) else page(everything)
    examples = {move.name for move in moves if move.example}
    return {
        "expected": listed[: len(expected)],
        "optional": listed[len(expected) :],
        "complete": len(listed) == len(moves),
        **({"examples": sorted(examples)} if examples else {}),
    }


@rpc("frivolity.get_view")
def get_view(table: Table, caller: Participant) -> Value:
    if not table.ruleset.has_view:
        raise Fault.of("no_view")
    last = table.last_game
    match = last.match if last else table.match
    clocks = last.clocks if last else option_clocks(table, at_last_step=True)
    return fill(match.view(table.viewer(caller)), clocks) if match else {}


@rpc("frivolity.get_timers")
def get_timers(table: Table, caller: Participant) -> Value:
    running = table.match.context.timers if table.match else {}
    left: dict[str, Value] = {
        "game": {name: round(time - table.game_time, 3) for name, time in running.items()}
    }
    if clocks := option_clocks(table):
        turn = public(table)
        left["game"] |= {seat: clocks[seat] for seat in turn["waiting"] if seat in clocks}
        if "starts_in" in turn:
            left["starts_in"] = turn["starts_in"]
    if "departure" in table.deadlines:
        left["departure"] = round(table.deadlines["departure"] - table.now, 3)
    if "suspension" in table.deadlines:
        left["suspension"] = round(table.deadlines["suspension"] - table.now, 3)
    if absent := absences(table):
        left["absent"] = {seat: round(time - table.now, 3) for seat, time in absent.items()}
    if (end := standstill_end(table)) is not None:
        left.setdefault("starts_in", round(end - table.now, 3))
    return left


def hash_of(value: object) -> int:
    """Kept in place of a value that is only compared, which would take far more memory."""
    return hash(_encode(value))


def stamps(table: Table, turn: dict[str, Value]) -> tuple[int, int]:
    """For the turn and the timers. Compared as they tick, those would betray secret moves."""
    for_turn = hash_of(_stamp(table, turn))
    running, own = table.match and table.match.context.timers, table.deadlines
    for_game = (running, game_deadlines(table)) if running else None
    absent = (own and absences(table)) or None
    for_table = own.get("departure"), own.get("suspension"), absent, standstill_end(table)
    return for_turn, hash_of([for_game, for_table, for_turn if option_clocks(table) else None])
