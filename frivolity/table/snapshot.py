"""What a host keeps of a table beside its game's journal: a snapshot, and a summary.

Every key is written out here, so that renaming an attribute cannot change the format. A key
that is read with a default is missing from what the first release stored, and most such are left
out while they are empty.
"""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.states import AT_REST, IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.table import announcing, bots, lifecycle, readiness, turns
from frivolity.table.access import Access
from frivolity.table.effects import Report
from frivolity.table.match import Entry, Match, ReplayError
from frivolity.table.table import (
    Booking,
    Clocks,
    CurrentGame,
    Forfeit,
    OwnBot,
    Participant,
    Place,
    Policy,
    Roster,
    Settings,
    Table,
    Takeback,
    Terms,
)

# The snapshot: the table as plain data


def take(table: Table) -> dict[str, Value]:
    playing, access = table.playing, table.access
    optional = {
        "terms": table.terms.dump(),
        "creator": access.creator,
        "private": access.private,
        "admitted": access.admitted,
        "removed": access.removed,
        "invited": {account: list(each) for account, each in access.invited.items()},
        "was_aborted": table.was_aborted,
        "rematch_of": table.rematch_of,
        "kept_open": table.kept_open,
        "holidays": table.holidays,
        "reserved": table.reserved,
        "booking": table.booking and _dump_booking(table.booking),
        "last_seats": table.last_seats,
        "news": table.news,
        "subscribers": list(table.subscribers),
        "watchers": list(table.views.watchers),
        "places": {jid: [p.number, p.since, p.answers] for jid, p in table.views.places.items()},
    }
    return _unless_empty(optional) | {
        "now": table.now,
        "state": table.state.value,
        "closed": table.closed,
        "options": table.options,
        "deadlines": table.deadlines,
        "games_started": table.games_started,
        "games_completed": table.games_completed,
        "bots_started": table.bots_started,
        "invitations": table.invitations,
        "settings": table.settings.announced(),
        "private_chat": access.has_private_chat,
        "players": list(map(_dump_player, table.players.values())),
        "bots": {
            jid: {"uri": bot.uri, "stands_in_for": bot.stands_in_for}
            for jid, bot in table.bots.items()
        },
        "playing": playing and _dump_playing(playing),
    }


def _unless_empty(members: dict[str, Value]) -> dict[str, Value]:
    return dict(compress(members.items(), members.values()))


def game_of(snapshot: dict[str, Value]) -> str | None:
    """The id of the game whose journal `restore` needs."""
    return str(snapshot["playing"]["id"]) if snapshot["playing"] else None


def restore(
    referee: str,
    ruleset: Ruleset,
    policy: Policy,
    snapshot: dict[str, Value],
    journal: Iterable[Sequence[Value]],
) -> Table:
    """The ruleset may have changed since. If it has changed the game, the table is held."""
    table = Table(referee, ruleset, policy)
    table.now = snapshot["now"]
    table.state = State(snapshot["state"])
    table.closed = snapshot["closed"]
    table.options = ruleset.with_defaults(snapshot["options"])
    table.deadlines = snapshot["deadlines"]
    table.games_started = snapshot["games_started"]
    table.games_completed = snapshot["games_completed"]
    table.bots_started = snapshot["bots_started"]
    table.invitations = snapshot["invitations"]
    table.settings = _load_settings(snapshot["settings"])
    table.terms = Terms.parse(snapshot.get("terms", {}))
    table.access = Access(
        creator=snapshot.get("creator", ""),
        private=snapshot.get("private", False),
        admitted=snapshot.get("admitted", []),
        removed=snapshot.get("removed", []),
        has_private_chat=bool(snapshot.get("private_chat", snapshot.get("private"))),
        invited={account: (by, it) for account, (by, it) in snapshot.get("invited", {}).items()},
    )
    table.was_aborted = snapshot.get("was_aborted", False)
    table.rematch_of = snapshot.get("rematch_of", "")
    table.kept_open = snapshot.get("kept_open", False)
    table.holidays = snapshot.get("holidays", {})
    table.reserved = snapshot.get("reserved", {})
    table.booking = _load_booking(snapshot["booking"]) if snapshot.get("booking") else None
    table.last_seats = snapshot.get("last_seats", {})
    table.news = snapshot.get("news", [])
    table.players = Roster((each["jid"], _load_player(each)) for each in snapshot["players"])
    table.subscribers = dict.fromkeys(snapshot.get("subscribers", ()), ())
    table.views.watchers = dict.fromkeys(snapshot.get("watchers", ()), 0)
    table.views.places = {jid: Place(*each) for jid, each in snapshot.get("places", {}).items()}
    table.bots = {jid: OwnBot(b["uri"], b["stands_in_for"]) for jid, b in snapshot["bots"].items()}
    if snapshot["playing"]:
        table.playing = _load_playing(snapshot["playing"], table.seats_of_own_bots())
        entries = [Entry.load(entry) for entry in journal]
        _restore_game(table, table.playing, entries)
        if "yet_to_play" not in snapshot["playing"] and not table.out_of_game:
            moved = {entry.seat for entry in entries}
            table.playing.yet_to_play = [s for s in table.playing.history if s not in moved]
    else:
        _stand_from_lost_seats(table)
    announcing.review_outline(table)
    # Nobody is there to hear any of this: they get a burst when the referee is back.
    table.effects = [effect for effect in table.effects if isinstance(effect, Report)]
    table.changed = table.progressed = False
    return table


def _restore_game(table: Table, playing: CurrentGame, journal: list[Entry]) -> None:
    if table.state in IN_PLAY and journal:
        table.now = max(table.now, playing.epoch + journal[-1].time)
    table.match = Match(table.ruleset, table.policy.guard)
    try:
        if not journal:
            raise ReplayError("its journal is missing")
        if not playing.history.keys() <= set(table.ruleset.seats):
            raise ReplayError("the game no longer has the same seats")
        table.match.restore(journal)
        if table.match.context.result:
            raise ReplayError("the game would now be over")
    except ReplayError as error:
        lifecycle.hold(table, error)


def _stand_from_lost_seats(table: Table) -> None:
    seats = table.ruleset.seats
    table.reserved = {seat: account for seat, account in table.reserved.items() if seat in seats}
    table.last_seats = {seat: each for seat, each in table.last_seats.items() if seat in seats}
    if table.booking and not table.booking.seats.keys() <= set(seats):
        table.booking = None
    for player in list(table.players.values()):
        if player.seat and player.seat not in seats:
            bots.unseat(table, player)
            table.players.clear_readiness()


def _dump_booking(booking: Booking) -> dict[str, Value]:
    return {
        "seats": booking.seats,
        "agreed": sorted(booking.agreed),
        "origin": booking.origin,
        "has_open_seats": booking.has_open_seats,
        "locks_terms": booking.locks_terms,
        "locks_options": booking.locks_options,
        "starts_at_once": booking.starts_at_once,
        "start_within": booking.start_within,
        "missing": booking.missing,
        "maker": booking.maker,
        "is_exempt": booking.is_exempt,
    }


def _load_booking(stored: dict[str, Value]) -> Booking:
    return Booking(
        seats=stored["seats"],
        agreed=set(stored["agreed"]),
        origin=stored["origin"],
        has_open_seats=stored["has_open_seats"],
        locks_terms=stored["locks_terms"],
        locks_options=stored["locks_options"],
        starts_at_once=stored["starts_at_once"],
        start_within=stored["start_within"],
        maker=stored["maker"],
        is_exempt=stored["is_exempt"],
        missing=stored["missing"],
    )


def _dump_player(player: Participant) -> dict[str, Value]:
    return {
        "jid": player.jid,
        "is_bot": player.is_bot,
        "present": player.present,
        "listening": player.listening,
        "seat": player.seat,
        "ready": player.ready,
        "held": player.held,
        "asking_for": player.asking_for,
        "knows_terms": player.knows_terms,
    }


def _load_player(stored: dict[str, Value]) -> Participant:
    return Participant(
        jid=stored["jid"],
        is_bot=stored["is_bot"],
        present=stored["present"],
        listening=stored["listening"],
        seat=stored["seat"],
        ready=stored["ready"],
        held=stored["held"],
        asking_for=stored.get("asking_for"),
        knows_terms=stored.get("knows_terms", False),
    )


def _dump_playing(playing: CurrentGame) -> dict[str, Value]:
    optional = {
        "hidden": playing.hidden,
        "clocks": playing.clocks and _dump_clocks(playing.clocks),
        "forfeits": [{"seats": each.seats, "reason": each.reason} for each in playing.forfeits],
        "asking_to_suspend": playing.asking_to_suspend,
        "suspension_agreed": playing.suspension_agreed,
        "takeback": playing.takeback and [playing.takeback.step, playing.takeback.agreed],
        "takebacks_made": playing.takebacks_made,
        "fixed_steps": playing.fixed_steps,
        "has_chance": playing.has_chance,
        "has_secrets": playing.has_secrets,
        "offers": playing.offers,
        "was_held": playing.was_held,
        "stopped_by_hold": playing.stopped_by_hold,
        "unattended": playing.unattended,
        "returning": playing.returning,
        "returning_checked": playing.returning_checked,
    }
    return _unless_empty(optional) | {
        "id": playing.id,
        "history": playing.history,
        "epoch": playing.epoch,
        "paused_at": playing.paused_at,
        "confirmed": playing.confirmed,
        "reacted": playing.reacted,
        "yet_to_play": playing.yet_to_play,
    }


def _load_playing(stored: dict[str, Value], own_bots: set[str]) -> CurrentGame:
    return CurrentGame(
        id=stored["id"],
        history=stored["history"],
        epoch=stored["epoch"],
        paused_at=stored["paused_at"],
        confirmed=stored["confirmed"],
        reacted=stored["reacted"],
        hidden=stored.get("hidden", False),
        clocks=_load_clocks(stored["clocks"], own_bots) if stored.get("clocks") else None,
        yet_to_play=stored.get("yet_to_play", []),
        forfeits=[Forfeit(each["seats"], each["reason"]) for each in stored.get("forfeits", [])],
        asking_to_suspend=stored.get("asking_to_suspend", []),
        suspension_agreed=stored.get("suspension_agreed", False),
        takeback=Takeback(*stored["takeback"]) if stored.get("takeback") else None,
        takebacks_made=stored.get("takebacks_made", 0),
        fixed_steps=stored.get("fixed_steps", 0),
        has_chance=stored.get("has_chance", False),
        has_secrets=stored.get("has_secrets", False),
        offers=stored.get("offers", {}),
        was_held=stored.get("was_held", False),
        stopped_by_hold=stored.get("stopped_by_hold", False),
        unattended=stored.get("unattended", 0),
        returning=stored.get("returning", {}),
        returning_checked=stored.get("returning_checked", 0.0),
    )


def _dump_clocks(clocks: Clocks) -> dict[str, Value]:
    return {
        "left": clocks.left,
        "since": clocks.since,
        "waiting": clocks.waiting,
        "moved": clocks.moved,
        "taken_back": clocks.taken_back,
        "banks": clocks.banks,
        "secret_since": clocks.secret_since,
        "stopped": clocks.stopped,
        "holidays": clocks.holidays,
    }


def _load_clocks(stored: dict[str, Value], own_bots: set[str]) -> Clocks:
    return Clocks(
        left=stored["left"],
        since=stored["since"],
        own_bots=own_bots,
        waiting=stored["waiting"],
        moved=stored["moved"],
        taken_back=stored["taken_back"],
        banks=stored["banks"],
        secret_since=stored["secret_since"],
        stopped=stored.get("stopped", {}),
        holidays=stored.get("holidays", {}),
    )


def _load_settings(stored: dict[str, Value]) -> Settings:
    return Settings(
        language=stored["language"],
        show_table=stored["show_table"],
        record_games=stored["record_games"],
        timeout=stored["timeout"],
        timeout_reaction=stored["timeout_reaction"],
        kill_game=stored["kill_game"],
    )


# The summary: for lists, notices and putting the table to sleep


class SeatSummary(NamedTuple):
    """For that account's eyes alone: in a secret turn it has the truth."""

    seat: str
    challenged: bool = False
    """Whether the seat is reserved for the account, which has not yet got ready in it."""
    waited_for: bool = False
    """For a move; for an answer to a challenge; or, in a slow game, to be ready as another is."""
    deadline: float | None = None
    """When its clock runs out, or the wait for it to come back, in the table's time."""
    asked: str = ""
    """What it has yet to answer: `takeback`, `suspension` or the game's own `offer`."""


def seats_of(table: Table) -> dict[str, SeatSummary]:
    """By bare JID, each person who holds a seat or is offered one."""
    if table.closed:
        return {}
    people, deadlines = table.players.people_with_seats(), _nearest_deadlines(table)
    waiting = set(turns.current(table).waiting) if people else set()
    if table.terms.is_slow and table.state in AT_REST and any(each.ready for each in people):
        waiting = {each.seat for each in readiness.unready(table) if each.seat}
    seats = {
        each.account: SeatSummary(
            seat, False, seat in waiting, deadlines.get(seat), _asked(table, seat)
        )
        for each in people
        if (seat := each.seat)
    }
    accepted = {each.seat for each in people if each.ready}
    agreed = table.booking.agreed if table.booking else set()
    for seat, account in table.reserved.items():
        if seat in agreed:
            seats.setdefault(account, SeatSummary(seat, waited_for=agreed >= set(table.reserved)))
        elif seat not in accepted:
            seats[account] = SeatSummary(seat, challenged=True, waited_for=True)
    return seats


def _nearest_deadlines(table: Table) -> dict[str, float]:
    nearest = turns.deadlines(table)
    if "departure" in table.deadlines:
        nearest = dict.fromkeys(table.vacancies(), table.deadlines["departure"])
    for seat, time in turns.absences(table).items():
        nearest[seat] = min(time, nearest.get(seat, time))
    return nearest


def _asked(table: Table, seat: str) -> str:
    playing = table.playing
    if not (playing and (playing.takeback or playing.asking_to_suspend or playing.offers)):
        return ""
    if table.state not in IN_PLAY or seat in table.out_of_game:
        return ""
    requests = {"takeback": table.asking_to_take_back, "suspension": playing.asking_to_suspend}
    unanswered = (name for name, agreed in requests.items() if agreed and seat not in agreed)
    return next(unanswered, "offer" if seat in playing.offers else "")


def secret_deadline(table: Table) -> float | None:
    """In a secret turn, when the countdown that everyone is shown ends, in the table's time."""
    playing = table.playing
    if not (playing and playing.clocks and turns.current(table).secret):
        return None
    return playing.epoch + playing.clocks.secret_since + table.terms.allowance


def can_sleep(table: Table) -> bool:
    """Whether nothing will happen until a person comes or `turns.next_deadline` is reached.

    Anyone in the room but the parlor's own bots keeps a table awake, as they would lose the room.
    So does a hold, since a sleeping table would not learn that its rules have been mended.
    """
    if not table.terms.is_slow or table.closed or table.state is State.AUTHORIZING:
        return False
    if table.hold or any(each.jid not in table.bots for each in table.players.present()):
        return False
    if table.bots.keys() & table.deadlines.keys():
        return False
    if table.state in AT_REST:
        unready = readiness.unready(table)
        only_bots_lag = unready and all(each.is_bot for each in unready)
        return not (only_bots_lag and table.players.people_with_seats())
    return table.players.occupied().isdisjoint(turns.current(table).waiting)
