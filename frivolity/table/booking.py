"""A game that was arranged for certain people: setting it up, and getting it started."""

from collections.abc import Mapping, Sequence
from random import SystemRandom

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.listings import Challenge, ChallengeState
from frivolity.protocol.table_spec import NamedSeat, TableSpec
from frivolity.table import lifecycle, turns
from frivolity.table.setup import Setup
from frivolity.table.table import Booking, Participant, Table, Terms

OFFERS = ("challenge", "pairing", "rematch")
"""The origins whose bookings are shown to their people as challenges."""

_ENDINGS: dict[str, ChallengeState] = {
    "": "open",
    "declined": "declined",
    "withdrawn": "withdrawn",
    "discarded": "withdrawn",
    "not_started": "expired",
    "deserted": "expired",
}

RecentSeats = Mapping[str, Sequence[str]]


def arrange(table: Table, spec: TableSpec, recent: RecentSeats | None = None) -> None:
    """Make a new table what the spec asks for, or raise a `Fault` that says what is wrong.

    `recent` has the seats of each account's last games, which a lot evens out.
    """
    table.settings.show_table &= spec.visibility == "listed"
    if spec.seats:
        _book(table, spec, recent or {})
    elif spec != TableSpec(
        key=spec.key, creator=spec.creator, quotas=spec.quotas, visibility=spec.visibility
    ):
        raise Fault.of("spec_without_seats")
    if spec.visibility == "private":
        table.access.private = True
        table.access.admitted = sorted({table.access.creator, *table.reserved.values()})


def book_rematch(table: Table, maker: str, seat_count: int) -> None:
    """For a slow game. Those who are here keep the seats that they have."""
    here = {p.seat: jids.bare(p.jid) for p in table.players.people_with_seats() if p.seat}
    table.reserved = here | table.reserved
    table.booking = Booking(
        dict(table.reserved),
        agreed=set(),
        origin={"kind": "rematch", "id": lifecycle.latest_game_id(table)},
        has_open_seats=len(table.reserved) < seat_count,
        locks_terms=True,
        locks_options=True,
        starts_at_once=False,
        start_within=table.policy.suspended_timeout,
        maker=maker,
    )


def challenges(table_id: str, table: Table) -> list[Challenge]:
    """The table's own, if it is booked, and its invitations."""
    booking, found = table.booking, []
    usual = table.ruleset.with_defaults(table.policy.options)
    ending = _ENDINGS.get(table.closed, "void")
    game = table.terms.dump(), {key: it for key, it in table.options.items() if it != usual[key]}
    if booking and (kind := booking.origin.get("kind", "")) in OFFERS:
        seats = booking.missing if table.closed else booking.seats.keys() - booking.agreed
        awaited = sorted(booking.seats[seat] for seat in seats)
        if ending == "withdrawn":
            awaited = [booking.maker]
        people = booking.maker, [*booking.seats.values()], awaited
        found.append(
            Challenge(table_id, kind, "accepted" if table.playing else ending, *people, *game)
        )
    for account, (inviter, state) in table.access.invited.items():
        state = ending if state == "open" else state
        people = inviter, [inviter, account], [inviter if state == "withdrawn" else account]
        found.append(Challenge(table_id, "invitation", state, *people, *game))
    return found


def review(table: Table) -> None:
    """In setup: whoever has agreed is seated and ready, as soon as the game could use them."""
    if not (booking := table.booking):
        return
    for seat, account in booking.seats.items():
        devices = _devices(table, account)
        if any(each.ready for each in devices):
            booking.agreed.add(seat)
        if seat not in booking.agreed:
            continue
        if not devices and table.starts_without_players:
            table.players[account] = Participant(account, present=False, seat=seat, ready=True)
        elif devices and not any(each.seat for each in devices):
            devices[0].seat = seat
            table.announce_seat(devices[0], unreadies=False)
        for player in devices:
            if player.seat and not player.ready:
                player.ready = True
                if player.present:
                    table.broadcast("volity.player_ready", player.jid)


def seat_of(table: Table, jid: str) -> str | None:
    """The seat that is booked for this account."""
    seats = table.booking.seats.items() if table.booking else ()
    return next((seat for seat, account in seats if account == jids.bare(jid)), None)


def check_seat(table: Table, player: Participant, seat: str) -> None:
    if not (booking := table.booking):
        return
    own = seat_of(table, player.jid)
    if own and seat != own:
        raise Fault.of("booked_for_another_seat")
    if not own and (seat in booking.seats or not booking.has_open_seats):
        raise Fault.of("seat_reserved")


def withdraw(table: Table, player: Participant) -> None:
    """Take back an account's agreement, on all its devices."""
    if table.booking and not table.playing and (seat := seat_of(table, player.jid)):
        table.booking.agreed.discard(seat)
        table.changed = True
        for each in _devices(table, jids.bare(player.jid)):
            if each.ready:
                each.ready = False
                table.broadcast("volity.player_unready", each.jid)


def allow_change(table: Table) -> None:
    """Before an option or a setting changes. Nobody has agreed to the game that results."""
    if table.booking:
        if table.booking.locks_options:
            raise Fault.of("options_locked")
        table.booking.agreed.clear()


def decline(table: Table, seat: str, by: str) -> None:
    assert table.booking
    table.note("seat_declined", seat=seat, jid=table.booking.seats[seat], by=by)
    table.booking.missing = [seat]
    lifecycle.close(table, "withdrawn" if jids.bare(by) == table.booking.maker else "declined")


def expire(table: Table) -> None:
    booking = table.booking
    assert booking
    came = booking.agreed & table.players.taken()
    booking.missing = [seat for seat in booking.seats if seat not in came]
    players = [booking.seats[seat] for seat in booking.missing]
    table.note("not_started", seats=booking.missing, players=players)
    lifecycle.close(table, "not_started")


def _book(table: Table, spec: TableSpec, recent: RecentSeats) -> None:
    if not spec.key:
        raise Fault.of("spec_needs_key")
    _configure(table, spec)
    seats = _assign(table, spec.seats)
    is_exempt = bool(spec.origin and spec.origin.exempt)
    if obstacle := table.policy.standings.obstacle(seats.values(), heeds_blocks=not is_exempt):
        raise Fault.of(obstacle)
    agreed = {jids.normalize(each.account) for each in spec.seats if each.agreed}
    if spec.is_by_lot:
        asked_for = {each.seat for each in spec.seats}
        seats |= _draw({seat: it for seat, it in seats.items() if seat not in asked_for}, recent)
    is_settled = not spec.has_open_seats and all(each.agreed for each in spec.seats)
    if spec.starts_at_once and not (table.terms and is_settled):
        raise Fault.of("spec_cannot_start_at_once")
    if not spec.has_open_seats:
        _check_playable(table, table.in_order(seats))
    policy = table.policy
    usual = policy.suspended_timeout if table.terms.is_slow else policy.new_table_timeout
    table.reserved = dict(seats)
    table.booking = Booking(
        seats,
        agreed={seat for seat, account in seats.items() if account in agreed},
        origin={"kind": spec.origin.kind, "id": spec.origin.id} if spec.origin else {},
        has_open_seats=spec.has_open_seats,
        locks_terms=spec.terms is not None,
        locks_options=spec.options is not None,
        starts_at_once=spec.starts_at_once,
        start_within=spec.start_within or usual,
        maker=table.access.creator if spec.origin and spec.origin.kind == "challenge" else "",
        is_exempt=is_exempt,
    )


def _draw(seats: dict[str, str], recent: RecentSeats) -> dict[str, str]:
    """Each seat goes to whoever has had least of their share of it. The lot settles ties."""
    left, drawn = SystemRandom().sample([*seats.values()], len(seats)), {}
    for seat in seats:
        had = {account: recent.get(account, ()) for account in left}
        excess = {account: it.count(seat) * len(seats) - len(it) for account, it in had.items()}
        drawn[seat] = min(excess, key=excess.__getitem__)
        left.remove(drawn[seat])
    return drawn


def _configure(table: Table, spec: TableSpec) -> None:
    declared = table.ruleset.options
    for key, value in (spec.options or {}).items():
        if not (key in declared and declared[key].allows(value)):
            raise Fault.of("spec_option", option=key[:40])
    table.options = table.ruleset.with_defaults(table.policy.options | (spec.options or {}))
    has_own_clock = any(x.clock and table.options[key] != x.default for key, x in declared.items())
    if has_own_clock and spec.terms is not None:
        raise Fault.of("spec_two_clocks")
    if has_own_clock:
        table.terms = turns.terms_set_by(table.ruleset, table.options)
    elif spec.terms is not None:
        table.terms = Terms.parse(spec.terms)
    if table.terms.rated and not table.ruleset.knows_turns:
        raise Fault.of("rated_needs_turns")


def _assign(table: Table, wanted: list[NamedSeat]) -> dict[str, str]:
    """In the order of `wanted`."""
    order = dict.fromkeys([*table.setup().outline().required, *table.ruleset.seats])
    named = {each.seat for each in wanted}
    left = (seat for seat in order if seat not in named)
    seats: dict[str, str] = {}
    for each in wanted:
        seat, account = each.seat or next(left, ""), jids.normalize(each.account)
        if seat not in order or seat in seats:
            raise Fault.of("spec_seat", account=each.account[:100])
        if not jids.is_valid(account) or jids.resource(account) or account in seats.values():
            raise Fault.of("spec_account", account=each.account[:100])
        seats[seat] = account
    return seats


def _check_playable(table: Table, seats: tuple[str, ...]) -> None:
    setup = Setup(table.ruleset, table.policy.guard, table.options, seats)
    setup.check()
    if not set(setup.outline().required) <= set(seats):
        raise Refusal("volity.empty_seats")


def _devices(table: Table, account: str) -> list[Participant]:
    return [each for each in table.players.values() if jids.bare(each.jid) == account]
