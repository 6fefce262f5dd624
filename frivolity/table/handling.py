"""The one way into a table: an event, from the call to the views that it changes."""

import sys
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from hashlib import sha256
from typing import assert_never

from msgspec import json, structs

from frivolity.game.game import Viewer
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.calls import Declaration, declared_in, find, rpc
from frivolity.protocol.errors import Fault, Refusal, internal_error
from frivolity.protocol.states import AT_REST, IN_PLAY, State
from frivolity.protocol.values import Unencodable, Value, as_json, sendable
from frivolity.protocol.views import (
    Ending,
    GameFacts,
    Moves,
    Person,
    TableView,
    Timers,
    Turn,
    ViewChange,
)
from frivolity.table import (
    attendance,
    burst,
    consent,
    events,
    lifecycle,
    standings,
    subscriptions,
    turns,
)
from frivolity.table.calls import configuration, creator, guests, play, seating, stopping, takebacks
from frivolity.table.effects import (
    Append,
    Conclude,
    DeferredReply,
    Effect,
    Reply,
    Report,
    Save,
    Send,
    Show,
)
from frivolity.table.match import TABLE, Entry, ReplayError, RulesetError
from frivolity.table.settling import expire, settle
from frivolity.table.table import PUBLIC, Participant, Place, Private, Table

# An event


def handle(table: Table, event: events.Event, now: float) -> list[Effect]:
    """Let an event happen at this time, after any timers that are due."""
    if match := table.match:
        match.answers = {}
    turns.pass_time(table, now)
    while (deadline := turns.next_deadline(table)) is not None and deadline <= now:
        expire(table, deadline)
        settle(table)

    if not table.closed:
        _apply(table, event)
    elif isinstance(event, events.Called):
        table.effects.append(Reply(Refusal("volity.jid_not_present", event.caller)))
    if table.changed:
        settle(table)
        table.effects.append(Save())
    if isinstance(event, events.Rejoined) and event.calls_were_lost and not table.closed:
        for player in table.players.listeners():
            burst.push(table, player)
    _show_views(table)
    if table.subscribers:
        subscriptions.publish(table, ask)
    if table.progressed and not table.changed:
        table.effects.append(Save(is_only_progress=True))

    if match:
        match.answers = None
    effects, table.effects, table.changed, table.progressed = table.effects, [], False, False
    return effects


def _apply(table: Table, event: events.Event) -> None:
    match event:
        case events.Called():
            _answer(table, event)
            turns.heard_from(table, event.caller)
        case events.Arrived(jid, is_bot):
            attendance.arrive(table, jid, is_bot)
        case events.Departed(jid, by_accident):
            if not by_accident:
                turns.heard_from(table, jid)
            attendance.depart(table, jid)
        case events.Renamed(jid):
            attendance.rename(table, jid)
        case events.Spoke(jid):
            if table.access.awaits_private_chat:
                table.access.has_private_chat = table.changed = True
            attendance.mark_speaker(table, jid)
        case events.Rejoined(occupants, _, woke):
            attendance.reconcile(table, occupants, woke)
            standings.review(table)
        case events.StandingsChanged():
            standings.review(table)
        case events.CaughtUp(jid):
            if player := table.players.get(jid):
                burst.push(table, player)
        case events.Allowed(seed, confirmed):
            if table.state is State.AUTHORIZING and not table.playing and standings.obstacle(table):
                lifecycle.refuse(table, None)
            elif table.state is State.AUTHORIZING:
                lifecycle.allow(table, seed, confirmed)
        case events.Refused(refusal):
            if table.state is State.AUTHORIZING:
                lifecycle.refuse(table, refusal)
        case events.Closed(reason):
            lifecycle.close(table, reason)
        case events.WentOnHoliday(account, seconds):
            if table.allows_holidays:
                table.holidays[account], table.changed = table.now + seconds, True
                turns.keep_holidays(table)
        case events.Ticked():
            pass
        case _:
            assert_never(event)


def _answer(table: Table, call: events.Called) -> None:
    """The reply goes ahead of whatever the call caused."""
    place = len(table.effects)
    try:
        outcome = answer(table, call.caller, call.method, call.args)
    except (Refusal, Fault) as error:
        outcome = error
    except RulesetError as error:
        outcome = internal_error()
        table.effects.append(Report(error))
    except ReplayError as error:
        outcome = internal_error()
        lifecycle.hold(table, error)
    table.effects.insert(place, outcome if isinstance(outcome, DeferredReply) else Reply(outcome))


# Calls, and the checks that all of them pass


def answer(table: Table, caller: str, method: str, args: Sequence[Value]) -> Value:
    """Make the protocol's checks, in its order, and then the call."""
    if method in ("frivolity.answer_seat", "frivolity.withdraw_invitation"):
        player = table.players.get(caller) or Participant(caller, present=False)
    else:
        player = table.players.require(caller)
    return answer_for(table, player, method, args)


def answer_for(table: Table, player: Participant, method: str, args: Sequence[Value]) -> Value:
    """For one who need not be in the room."""
    declared = find(_declarations(table.ruleset), method)
    if table.state not in declared.states:
        raise Refusal(_wrong_state(table.state))
    if declared.seated and not player.seat:
        raise Refusal("volity.not_seated")
    return declared.handler(table, player, *declared.signature.accept(args))


@cache
def _declarations(ruleset: Ruleset) -> dict[str, Declaration]:
    return {
        **declared_in(seating, guests, configuration, play, stopping, takebacks, creator),
        **declared_in(turns, sys.modules[__name__]),
        **configuration.game_calls(ruleset),
        **game_calls(ruleset),
    }


def _wrong_state(state: State) -> str:
    if state in AT_REST:
        return "volity.game_not_in_progress"
    return "volity.game_in_progress" if state in IN_PLAY else "volity.authorizing_in_progress"


def ask(table: Table, player: Participant, name: str) -> Value:
    """A member is empty where its call would be turned down."""
    try:
        return answer_for(table, player, f"frivolity.get_{name}", ())
    except (Refusal, Fault):
        return {}
    except RulesetError as error:
        table.effects.append(Report(error))
        return {}


# A game's moves and queries

ANSWERS_KEPT = 20
"""For each player. A move that is sent again after so many more is refused as stale."""


@rpc("frivolity.move")
def move_after(table: Table, caller: Participant, after: int, move: list[Value]) -> None:
    """`after` is the number of the view that the move answers, so that it can be sent again."""
    if not (move and isinstance(move[0], str)):
        raise Fault.of("nameless_move")
    (name, *args), place = move, table.views.places.get(caller.jid)
    digest = sha256(as_json([after, move])).hexdigest()[:12] + " "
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
        place.answers = (place.answers + digest)[-ANSWERS_KEPT * len(digest) :]


@cache
def game_calls(ruleset: Ruleset) -> dict[str, Declaration]:
    return {
        f"game.{name}": Declaration(partial(handler, name), each.signature, IN_PLAY, seated)
        for handler, declared, seated in [
            (_move, ruleset.moves, True),
            (_query, ruleset.queries, False),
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
    if turns.play(table, entry):
        lifecycle.finish(table)


def _query(name: str, table: Table, caller: Participant, *args: Value) -> None:
    assert table.match
    seat = caller.seat
    asking = [p.jid for p in table.players.listeners() if (p.seat == seat if seat else p is caller)]
    for each in table.match.ask(seat, name, args, table.game_time):
        table.effects.append(Send(asking, f"game.{each.name}", each.args))


# The numbered view: made once for each audience, and shown to watchers in place of calls

MOST_CALLS = 500
"""After so many, a watcher's calls start again from the game's description of itself."""

Members = dict[str, Value]

_BLANK: list[Value] = [None] * len(structs.fields(TableView))
_NEW, _NO_CHANGE, _NO_MOVES = object(), ViewChange({}), Moves([], [])
_NONE_LISTED = {"expected": [], "optional": [], "complete": True}
_UNKNOWN = (_NEW,) * len(Private._fields)
_OFTEN_THE_SAME = {
    *("required", "reserved", "objection", "terms", "options", "settings"),
    *("asking_to_share", "asking_to_suspend", "asking_to_take_back"),
}
_shared = lru_cache(256)(json.decode)
"""One value for all the tables that have it, so nobody may change a member."""
_TELLING = {Send, Append}
_ANYONE = Participant(PUBLIC)
"""For whom the public view is made. Only queries are asked in its name."""


def _show_views(table: Table) -> None:
    """End an event. A table that nobody has ever watched numbers nothing."""
    views = table.views
    if not (views.places and (table.changed or _has_told(table))):
        return
    heard = _take_calls(table)
    movers = {each.entry.seat for each in table.effects if type(each) is Append}
    is_new_position = _begins_position(table, movers)
    is_settled = bool(views.public) and not table.changed
    public = views.public = views.public or TableView(*_BLANK)
    news = {} if is_settled else _settled_news(table, public)
    news |= _news_of_play(table, public)
    if not is_settled:
        _review_places(table)
    told = {jid if jid in views.places else PUBLIC for jid in heard if movers and heard[jid].calls}

    made: dict[tuple[str | None, Viewer], Private] = {}
    worded = None
    shown, views.shown, everyone = views.shown, {}, views.places[PUBLIC]
    for jid in {PUBLIC: None, **views.places, **views.watchers}:
        player = table.players.get(jid)
        if not (player or jid == PUBLIC):
            continue
        seat, _ = audience = (player.seat, table.viewer(player)) if player else (None, None)
        if audience not in made:
            made[audience] = _private(table, player or _ANYONE)
        private, (known, last_number) = made[audience], shown.get(jid) or (None, None)
        members = news.copy() if known else structs.asdict(public)
        for name, now, before in zip(Private._fields, private, known or _UNKNOWN, strict=True):
            if now != before:
                members[name] = now

        place, has_moved = views.places.get(jid), bool(seat) and seat in movers
        if place and (members or has_moved or jid in told):
            place.number, table.progressed = max(place.number + 1, everyone.number), True
            if has_moved or is_new_position:
                place.since = place.number
        _, number = views.shown[jid] = private, (place or everyone).number
        if not (change := heard.get(jid)):
            continue
        change.members = structs.asdict(public) | private._asdict() if change.is_whole else members
        if "news" in change.members:
            change.members["news"] = worded = worded or table.news_in_words()
        if change.is_whole or number != last_number:
            change.members["number"] = number
        if change != _NO_CHANGE:
            # Ahead of the reply, so that whoever is answered already knows the new number.
            table.effects.insert(0, Show(jid, change))


def _renew(public: TableView, members: Members) -> Members:
    """Put the members in the view, and return those that differed."""
    news = {}
    for name, it in members.items():
        if it == (before := getattr(public, name)):
            continue
        # A shared value has lists where an option had tuples, so it is compared again.
        if name not in _OFTEN_THE_SAME or (it := _shared(as_json(it))) != before:
            setattr(public, name, it)
            news[name] = it
    return news


def _has_told(table: Table) -> bool:
    return not _TELLING.isdisjoint(map(type, table.effects))


def _begins_position(table: Table, movers: set[str]) -> bool:
    """A timer, a start, an end or a turn that comes to someone. Not one move among several."""
    before, waiting = table.views.waiting, tuple(turns.current(table).waiting)
    table.views.waiting = waiting
    has_ended = Conclude in map(type, table.effects)
    return has_ended or TABLE in movers or bool(movers and set(waiting).difference(before, movers))


def _review_places(table: Table) -> None:
    """Whoever may see what others do not has a number of their own, which shows them nothing."""
    views = table.views
    for jid in views.places.keys() - table.players.keys() - {PUBLIC}:
        is_holder = any(jid in each for each in views.holders.values())
        # A restart forgets who held the last game's seats, and one may yet repeat its last move.
        if not is_holder and (views.game or not views.places[jid].answers):
            del views.places[jid]
    for player in table.players.values():
        is_numbered = player.seat and (player.jid in views.watchers or not player.is_bot)
        if is_numbered and player.jid not in views.places:
            views.places[player.jid] = Place(number := views.places[PUBLIC].number, number)


def _take_calls(table: Table) -> dict[str, ViewChange]:
    """Take the watchers out of the event's calls, and keep what no member of the view has."""
    watchers = table.views.watchers
    sends = [each for each in table.effects if isinstance(each, Send)]
    methods = {each.method for each in sends}
    for jid, count in list(watchers.items()):
        if not (jid in table.players and table.players[jid].listening):
            del watchers[jid]
            continue
        # Only with a call that they hear anyway, or a fresh start could betray a secret move.
        has_too_many = count >= MOST_CALLS and any(jid in each.recipients for each in sends)
        if table.playing and (has_too_many or "volity.resume_game" in methods):
            burst.push(table, table.players[jid])

    heard = {jid: ViewChange({}) for jid in watchers}
    in_game = set(watchers if table.playing or "volity.end_game" in methods else ())
    others = []
    for sent in table.effects:
        if not (isinstance(sent, Send) and (theirs := heard.keys() & sent.recipients)):
            others.append(sent)
            continue
        if len(theirs) < len(sent.recipients):
            rest = [jid for jid in sent.recipients if jid not in theirs]
            others.append(Send(rest, sent.method, sent.args))
        family, _, name = sent.method.partition(".")
        call = [name, *sent.args]
        for jid in theirs:
            change = heard[jid]
            if family == "game":
                if jid in in_game and not (name == "view" and table.ruleset.sends_view):
                    change.calls.append(call)
            elif sent.method in ("volity.start_game", "volity.game_has_started"):
                change.calls, change.restarts_calls = [], True
                in_game.add(jid)
            elif sent.method in ("volity.receive_state", "volity.end_game"):
                change.is_whole |= name == "receive_state"
                in_game.discard(jid)
            elif sent.method == "volity.message":
                change.messages.append(sent.args[0])
    table.effects = others
    for jid, change in heard.items():
        watchers[jid] = 0 if change.restarts_calls else watchers[jid] + len(change.calls)
    return heard


def _settled_news(table: Table, public: TableView) -> Members:
    """Renew the shared members that change only with `Table.changed`. Returns those that differ."""
    _follow_game(table)
    playing, views = table.playing, table.views
    objection = ask(table, _ANYONE, "objection") if table.state is State.SETUP else {}
    is_anyone_asking = any(each.asking_for for each in table.players.values())
    members = {
        "state": table.state,
        "game": views.game,
        "holders": views.holders,
        "people": [
            Person(each.jid, each.seat, each.ready, not each.present, each.is_bot)
            for each in table.players.values()
        ],
        "required": list(table.outline.required),
        "reserved": dict(table.reserved),
        "asking_to_share": consent.asking_to_share(table) if is_anyone_asking else {},
        "asking_to_suspend": list(playing.asking_to_suspend) if playing else [],
        "asking_to_take_back": table.asking_to_take_back,
        "has_secrets": bool(playing and playing.has_secrets),
        "objection": objection.get("tokens", []),
        "terms": table.terms.dump(),
        "options": dict(table.options),
        "settings": table.settings.announced(),
        "creator": table.access.creator,
        "is_private": table.access.private,
        "news": table.news,
    }
    news = _renew(public, members)
    views.game, views.holders = public.game, public.holders
    return news


def _news_of_play(table: Table, public: TableView) -> Members:
    """Likewise for those that any step can change. What counts down is no news by doing so."""
    views, turn = table.views, turns.public(table)
    turn_before, timers_before = views.stamps or (None, None)
    turn_stamp, timers_stamp = views.stamps = turns.stamps(table, turn)
    members: Members = {
        "may_take_back": turns.may_take_back(table),
        "has_chance": bool(table.playing and table.playing.has_chance),
        "clocks": turn.pop("clocks"),
        "turn": Turn(**turn),
        "timers": Timers(**turns.get_timers(table, _ANYONE)),
    }
    news = _renew(public, members)
    for name, is_news in [
        ("clocks", turn_stamp != turn_before),
        ("turn", turn_stamp != turn_before),
        ("timers", timers_stamp != timers_before),
    ]:
        if is_news:
            news[name] = getattr(public, name)
        elif name in news:
            del news[name]
    return news


def _private(table: Table, player: Participant) -> Private:
    moves = player.seat and ask(table, player, "moves")
    listed = Moves(**moves) if moves and moves != _NONE_LISTED else _NO_MOVES
    return Private(player.seat, ask(table, player, "view"), listed)


def _follow_game(table: Table) -> None:
    """Keep the game's facts and its seats' holders, which the table forgets when it ends."""
    views, playing = table.views, table.playing
    seated: dict[str, list[str]] = {}
    for player in table.players.values():
        if player.seat and (player.present or not playing):
            seated.setdefault(player.seat, []).append(player.jid)
    ended = next((each for each in table.effects if isinstance(each, Conclude)), None)
    if game_id := playing.id if playing else ended and ended.game_id:
        if not (views.game and views.game.id == game_id):
            views.game, views.holders = GameFacts(game_id, dict(table.options), [], [], False), {}
        history = playing.history if playing else ended.record["seats"] if ended else {}
        away = {p.seat: [p.jid] for p in table.players.values() if p.seat}
        views.holders = {
            seat: seated.get(seat) or views.holders.get(seat) or away.get(seat) or accounts[-1:]
            for seat, accounts in history.items()
        }
    if playing:
        facts = list(table.eliminated), table.vacancies(), bool(table.hold)
        views.game = GameFacts(playing.id, dict(table.options), *facts)
    elif ended and views.game:
        views.game = structs.replace(views.game, is_held=False, ending=_ending(table, ended))
    elif not views.game:
        views.holders = {seat: seated[seat] for seat in table.in_order(seated)}


def _ending(table: Table, ended: Conclude) -> Ending:
    latest = table.news[::-1]
    item = next(each for each in latest if each["kind"] == "ended")
    proposers = (each["by"] for each in latest if each.get("key") == "kill_game")
    by = next(proposers, "") if item["reason"] == "killed" else item["by"]
    return Ending(item["reason"], by, item["winners"], ended.record.get("forfeits", []))
