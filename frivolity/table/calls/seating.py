"""Sitting, standing, sharing a seat, and readiness."""

from contextlib import suppress

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.problems import Problem
from frivolity.protocol.states import AT_REST, State
from frivolity.table import announcing, booking, consent, lifecycle, readiness, standings
from frivolity.table.table import Participant, Table


@rpc("volity.sit", AT_REST)
def sit(table: Table, caller: Participant, jid: str, seat: str = "") -> str:
    player = table.players.require(jid)
    if not player.listening:
        raise Refusal("volity.jid_not_ready", jid)
    seat = seat or player.seat or _free_seat(table, player)
    _check_seat(table, player, seat)
    if seat != player.seat:
        asked = consent.needed_to_share(table, player, seat) if table.terms else []
        if asked and caller not in asked:
            raise Fault.of("seat_is_anothers")
        _move(table, caller, player, seat)
    return seat


@rpc("volity.stand", AT_REST)
def stand(table: Table, caller: Participant, jid: str) -> None:
    player = table.players.require(jid)
    if player.seat:
        _move(table, caller, player, None)


@rpc("frivolity.take_seat", AT_REST)
def take_seat(table: Table, caller: Participant, seat: str) -> bool:
    if seat:
        _check_seat(table, caller, seat)
        if not consent.needed_to_share(table, caller, seat):
            sit(table, caller, caller.jid, seat)
            return True
    caller.asking_for = seat or None
    table.changed = True
    return False


@rpc("frivolity.answer_share", AT_REST, seated=True)
def answer_share(table: Table, caller: Participant, jid: str, agreed: bool) -> None:
    player = table.players.require(jid)
    seat = player.asking_for
    if not (seat and caller in consent.needed_to_share(table, player, seat)):
        raise Fault.of("seat_not_asked_for")
    if agreed:
        sit(table, caller, jid, seat)
    else:
        player.asking_for = None
        table.note("share_declined", jid=jid, by=caller.jid)


@rpc("volity.ready", AT_REST, seated=True)
def ready(table: Table, caller: Participant) -> None:
    readiness.declare(table, caller)


@rpc("volity.unready", AT_REST)
def unready(table: Table, caller: Participant) -> None:
    booking.withdraw(table, caller)
    for player in (caller, *(table.players.same_person(caller) if table.terms.is_slow else ())):
        if player.ready:
            player.ready = False
            table.broadcast("volity.player_unready", player.jid)


@rpc("frivolity.rematch", {State.SETUP}, seated=True)
def rematch(table: Table, caller: Participant) -> None:
    """Only the first call after a game changes the seats, so that everyone can make it."""
    if not table.games_completed:
        raise Fault.of("no_game_yet")
    standings.require_none(table)
    if table.last_seats:
        is_challenge = table.terms.is_slow and len(table.players.seats_of_people()) > 1
        if is_challenge and table.policy.standings.is_muted(caller.account):
            raise Fault.carrying(Problem("muted"))
        table.rematch_of = lifecycle.latest_game_id(table)
        _rotate(table, caller.account)
        table.note("rematch", by=caller.jid)
        announcing.review_outline(table)
    with suppress(Refusal, Fault):
        readiness.declare(table, caller)


def _rotate(table: Table, asker: str) -> None:
    """An aborted game earns nobody another seat."""
    last, table.last_seats = table.last_seats, {}
    seats = table.in_order([*last, *table.players.taken(), *table.reserved])
    after = dict(zip(seats, seats if table.was_aborted else seats[1:] + seats[:1], strict=True))
    busy = {*table.reserved.values(), *(jids.bare(p.jid) for p in table.players.values() if p.seat)}
    free = set(seats) - table.players.taken()
    gone: dict[str, str] = {}
    for seat, who in last.items():
        may_be_asked = standings.may_ask(table, asker, who) and standings.may_join(table, who)
        is_apart = table.policy.standings.has_block(who, gone.values())
        if who and who not in busy and seat in free and may_be_asked and not is_apart:
            gone[seat] = who
    table.reserved = {after[seat]: account for seat, account in (gone | table.reserved).items()}
    table.players.clear_readiness()
    for player in table.players.values():
        if player.seat:
            player.seat = after[player.seat]
            if player.present:
                table.broadcast("volity.player_sat", player.jid, player.seat)
    # In a slow game the asker stays ready, so nobody else may take the place of one who leaves.
    if table.terms.is_slow and (gone or len(table.players.seats_of_people()) > 1):
        booking.book_rematch(table, asker, len(seats))


def _free_seat(table: Table, player: Participant) -> str:
    if table.playing:
        candidates = [*table.vacancies(), *table.playing.history]
        taken = table.players.occupied()
    else:
        own = table.seats_reserved_for(player)
        candidates = [*own, *table.outline.required, *table.ruleset.seats]
        taken = table.players.taken() | (table.reserved.keys() - own)
    for seat in candidates:
        if seat not in taken:
            return seat
    raise Refusal("volity.no_seat")


def _check_seat(table: Table, player: Participant, seat: str) -> None:
    if seat not in table.ruleset.seats:
        raise Fault.of("no_such_seat")
    if table.playing and seat not in table.playing.history:
        raise Refusal("volity.seat_not_available")
    if seat != player.seat:
        consent.require_not_fixed(table)
        booking.check_seat(table, player, seat)
        standings.check_seat(table, player)
        if table.reserved.get(seat) not in (None, jids.bare(player.jid)):
            raise Fault.of("seat_reserved")


def _move(table: Table, caller: Participant, player: Participant, seat: str | None) -> None:
    consent.require_not_fixed(table)
    if table.playing:
        _check_move_in_suspension(table, caller, player, seat)
    elif table.terms and not caller.seat and player.seat and not player.is_bot:
        raise Fault.of("watcher_cannot_unseat")
    if not seat and booking.seat_of(table, player.jid):
        if jids.bare(caller.jid) != jids.bare(player.jid):
            raise Fault.of("booked_seat_is_theirs")
        booking.withdraw(table, player)
    own_affair = caller is player and consent.is_out(table, player)
    for offered in table.seats_reserved_for(player):
        if seat and seat != offered:
            # Those who are ready are so for a game with this player.
            del table.reserved[offered]
            if seat in table.players.taken():
                table.unready_aloud()
            else:
                table.reserved[seat] = player.account
    player.seat, player.ready, player.asking_for = seat, False, None
    table.announce_seat(player, unreadies=not own_affair)


def _check_move_in_suspension(
    table: Table, caller: Participant, player: Participant, seat: str | None
) -> None:
    """A loser must not unseat the opponent and then kill the game alone."""
    if caller is not player:
        if player.held and not player.is_bot:
            raise Fault.of("seat_is_theirs_to_give")
        if not caller.seat:
            raise Fault.of("only_seated_move_others")
        consent.require_say(table, caller)
    elif seat and not (seat in table.eliminated and seat in consent.former_seats(table, player)):
        consent.require_in_game(table, player)
