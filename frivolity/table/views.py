"""The numbered view: made once for each audience, and shown to watchers in place of calls."""

from dataclasses import replace

from msgspec import structs

from frivolity.game.game import Viewer
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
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
from frivolity.table import burst, consent, subscriptions, turns
from frivolity.table.calls import play
from frivolity.table.effects import Append, Conclude, Save, Send, Show
from frivolity.table.match import TABLE
from frivolity.table.roster import Participant
from frivolity.table.table import PUBLIC, Place, Table

MOST_CALLS = 500
"""After so many, a watcher's calls start again from the game's description of itself."""

Members = dict[str, Value]


def publish(table: Table) -> None:
    """End an event. A table that nobody has ever watched numbers nothing."""
    views = table.views
    if not (views.places and (table.changed or _has_told(table))):
        return
    heard = _take_calls(table)
    movers = {each.entry.seat for each in table.effects if isinstance(each, Append)}
    is_new_position = _begins_position(table, movers)
    public, stamps = _public(table)
    _review_places(table)
    told = {jid if jid in views.places else PUBLIC for jid in heard if movers and heard[jid].calls}

    made: dict[tuple[str | None, Viewer], Members] = {}
    shown, views.shown, has_risen = views.shown, {}, False
    for jid in dict.fromkeys([PUBLIC, *views.places, *views.watchers]):
        player = table.players.get(jid)
        if not (player or jid == PUBLIC):
            continue
        audience = (player.seat, table.viewer(player)) if player else (None, None)
        if audience not in made:
            made[audience] = public | _private(table, player or Participant(PUBLIC))
        members, change = made[audience], heard.get(jid) or ViewChange({})
        known, now = shown.get(jid, {}), members | stamps
        views.shown[jid] = now
        news = [name for name in now if name not in known or known[name] != now[name]]

        place = views.places.get(jid)
        has_moved = bool(audience[0]) and audience[0] in movers
        if place and (news or has_moved or jid in told):
            place.number, has_risen = max(place.number + 1, views.places[PUBLIC].number), True
            if has_moved or is_new_position:
                place.since = place.number
        now["number"] = number = (place or views.places[PUBLIC]).number
        change.members = {name: members[name] for name in (members if change.is_whole else news)}
        if "news" in change.members:
            change.members["news"] = table.news_in_words()
        if change.is_whole or number != known.get("number"):
            change.members["number"] = number
        if jid in views.watchers and change != ViewChange({}):
            # Ahead of the reply, so that whoever is answered already knows the new number.
            table.effects.insert(0, Show(jid, change))
    if has_risen and not table.changed:
        table.effects.append(Save())


def _has_told(table: Table) -> bool:
    return any(isinstance(each, Send | Append) for each in table.effects)


def _begins_position(table: Table, movers: set[str]) -> bool:
    """A timer, a start, an end or a turn that comes to someone. Not one move among several."""
    before, waiting = table.views.waiting, set(turns.current(table).waiting)
    table.views.waiting = waiting
    has_ended = any(isinstance(each, Conclude) for each in table.effects)
    return has_ended or TABLE in movers or bool(movers and waiting - before - movers)


def _review_places(table: Table) -> None:
    """Whoever may see what others do not has a number of their own, which shows them nothing."""
    views = table.views
    holders = {jid for each in views.holders.values() for jid in each}
    for jid in views.places.keys() - table.players.keys() - holders - {PUBLIC}:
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
    for index, sent in enumerate(table.effects):
        if not (isinstance(sent, Send) and (theirs := heard.keys() & sent.recipients)):
            continue
        others = [jid for jid in sent.recipients if jid not in theirs]
        table.effects[index] = replace(sent, recipients=others)
        for jid in theirs:
            change = heard[jid]
            match sent.method.split(".", 1):
                case ["volity", "start_game" | "game_has_started"]:
                    change.calls, change.restarts_calls = [], True
                    in_game.add(jid)
                case ["volity", "receive_state" | "end_game" as name]:
                    change.is_whole |= name == "receive_state"
                    in_game.discard(jid)
                case ["volity", "message"]:
                    change.messages.append(sent.args[0])
                case ["game", name] if jid in in_game:
                    if not (name == "view" and table.ruleset.sends_view):
                        change.calls.append([name, *sent.args])
    for jid, change in heard.items():
        watchers[jid] = 0 if change.restarts_calls else watchers[jid] + len(change.calls)
    return heard


def _public(table: Table) -> tuple[Members, dict[str, object]]:
    """The members that all share, and what to compare in place of those that count down."""
    anyone = Participant(PUBLIC)
    _follow_game(table)
    turn, playing, is_setup = turns.public(table), table.playing, table.state is State.SETUP
    turn_stamp, timers_stamp = subscriptions.stamps(table, turn)
    objection = subscriptions.ask(table, anyone, "objection") if is_setup else {}
    view = TableView(
        number=0,
        state=table.state,
        seat=None,
        view={},
        moves=Moves([], []),
        clocks=turn["clocks"],
        turn=Turn(**{name: value for name, value in turn.items() if name != "clocks"}),
        timers=Timers(**play.get_timers(table, anyone)),
        game=table.views.game,
        holders=table.views.holders,
        people=[
            Person(each.jid, each.seat, each.ready, not each.present, each.is_bot)
            for each in table.players.values()
        ],
        required=list(table.outline.required),
        reserved=dict(table.reserved),
        asking_to_share=consent.asking_to_share(table),
        asking_to_suspend=list(playing.asking_to_suspend) if playing else [],
        objection=objection.get("tokens", []),
        terms=table.terms.dump(),
        options=dict(table.options),
        settings=table.settings.announced(),
        creator=table.access.creator,
        is_private=table.access.private,
        news=table.news,
    )
    members = structs.asdict(view)
    del members["number"]
    return members, {"clocks": turn_stamp, "turn": turn_stamp, "timers": timers_stamp}


def _private(table: Table, player: Participant) -> Members:
    moves = player.seat and subscriptions.ask(table, player, "moves")
    return {
        "seat": player.seat,
        "view": subscriptions.ask(table, player, "view"),
        "moves": Moves(**moves) if moves else Moves([], []),
    }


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
