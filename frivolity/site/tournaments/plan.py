"""What is fixed when a tournament is made, and the refusal of what could not work."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import Ruleset, load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.problems import Problem
from frivolity.protocol.table_spec import NamedSeat, TableSpec
from frivolity.protocol.values import Value
from frivolity.site.tournaments.messages import Admission, NewTournament
from frivolity.table import booking
from frivolity.table.table import Policy, Table, Terms
from frivolity.tournament import changes
from frivolity.tournament.model import Settings

LIVE_TURNS, SLOW_TURNS = 300, 100
"""Of each seat, for which a game is given time unless the organiser says otherwise."""
SPARE_SECONDS = 900
"""For a ruleset's own timers."""
ARENA_MINUTES = 60


class Plan(Struct, kw_only=True, frozen=True):
    name: str
    description: str
    organiser: str
    """Empty if the operator's command made it."""
    parlor: str
    game_name: str
    ruleset: str
    """Its URI."""
    history_format: str = ""
    settings: Settings
    seat_names: list[str]
    """A smaller table has the first of them."""
    terms: dict[str, Value]
    options: dict[str, Value]
    admission: Admission
    """Its `invited` are accounts."""
    starts: float | None
    repeat_days: int
    time_zone: str = ""
    minutes: float
    last_day: float | None
    break_seconds: int
    game_seconds: float

    @property
    def is_slow(self) -> bool:
        return "per_move" in self.terms

    def repeated(self, now: float) -> "Plan | None":
        """The next of its series that is still to come."""
        if not (self.repeat_days and self.starts):
            return None
        zone = ZoneInfo(self.time_zone) if self.time_zone else None
        first, today = (datetime.fromtimestamp(each, zone) for each in (self.starts, now))
        period = timedelta(self.repeat_days)
        later = period * (1 + max((today - first) // period, 0))

        def moved(time: float) -> float:
            seconds, fraction = divmod(time, 1)
            return (datetime.fromtimestamp(seconds, zone) + later).timestamp() + fraction

        last_day = self.last_day and moved(self.last_day)
        return replace(self, starts=moved(self.starts), last_day=last_day)


def plan_of(
    request: NewTournament,
    organiser: str,
    parlors: Mapping[str, ParlorSettings],
    invited: list[str] | None,
    now: float,
) -> Plan:
    """`invited` are all who can enter, if there is a list."""
    if not (name := " ".join(request.name.split())):
        raise Problem("tournament_needs_name")
    named = (each for jid, each in parlors.items() if request.game in (jid, each.game))
    if not (parlor := next(named, None)):
        raise Problem("tournament_game_unknown", {"game": request.game[:80]})
    if not (terms := Terms.parse(request.terms)):
        raise Problem("tournament_needs_clock")
    asked = [key for key, value in asdict(request).items() if value is not None]
    changes.check_asked(request.format, asked)
    _check_times(request, now)
    _check_ratings(request.admission)
    ruleset = load_ruleset(parlor.game)
    seatings = _seatings(ruleset, terms, request.options)
    settings = _settings(request, list(seatings), None if invited is None else len(invited))
    changes.check(
        settings, seatings, ruleset.game.has_winner, None if invited is None else len(invited)
    )
    settings = replace(settings, partners=_partners(ruleset))
    each_seat = terms.per_move * SLOW_TURNS or terms.bank + terms.increment * LIVE_TURNS
    return Plan(
        name=name,
        description=request.description.strip(),
        organiser=organiser,
        parlor=jids.bare(parlor.jid),
        game_name=ruleset.name,
        ruleset=ruleset.uri,
        history_format=ruleset.game.history_format,
        settings=settings,
        seat_names=seatings[settings.seats],
        terms=terms.dump(),
        options=request.options,
        admission=replace(request.admission, invited=invited, code=request.admission.code.strip()),
        starts=request.starts,
        repeat_days=request.repeat_days,
        time_zone=request.time_zone,
        minutes=request.minutes or ARENA_MINUTES,
        last_day=request.last_day,
        break_seconds=request.break_seconds,
        game_seconds=60 * (request.game_minutes or 0) or settings.seats * each_seat + SPARE_SECONDS,
    )


def _check_times(request: NewTournament, now: float) -> None:
    if request.starts and request.starts < now - 60:
        raise Problem("tournament_start_past")
    if request.last_day and request.last_day <= (request.starts or now):
        raise Problem("tournament_ends_first")
    if request.repeat_days and not request.starts:
        raise Problem("tournament_repeat_needs_start")
    try:
        if request.time_zone:
            ZoneInfo(request.time_zone)
    except (KeyError, ValueError, OSError):
        raise Problem("tournament_time_zone_unknown", {"zone": request.time_zone}) from None


def _check_ratings(admission: Admission) -> None:
    least, most = admission.least_rating, admission.most_rating
    if least is not None and most is not None and least > most:
        raise Problem("tournament_ratings_reversed")


def _seatings(ruleset: Ruleset, terms: Terms, options: dict[str, Value]) -> dict[int, list[str]]:
    """The seats for each number that can play, found by booking a table as the parlor would."""
    found, objection = {}, None
    for size in range(1, len(ruleset.seats) + 1):
        table = Table("referee@example.org/trial", ruleset, Policy(), "")
        seats = [NamedSeat(f"player{each}@example.org") for each in range(size)]
        spec = TableSpec(key="trial", seats=seats, terms=terms.dump(), options=options)
        try:
            booking.arrange(table, spec)
        except (Refusal, Fault) as error:
            objection = error
        else:
            found[size] = list(table.reserved)
    if objection and not found:
        raise objection
    return found


def _partners(ruleset: Ruleset) -> tuple[int, ...]:
    if [len(side) for side in ruleset.game.partner_seats] != [2, 2]:
        return ()
    others = (it for seat in ruleset.seats for it in ruleset.side_of(seat) if it != seat)
    return tuple(map(ruleset.seats.index, others))


def _settings(request: NewTournament, sizes: Sequence[int], players: int | None) -> Settings:
    """Unless it is asked for, a table is the smallest, and a short list has fewer rounds."""
    given = {key: getattr(request, key) for key in Settings.__struct_fields__ if key != "partners"}
    usual = {"seats": next((size for size in sizes if size > 1), 1)}
    if players:
        usual["rounds"] = min(Settings(format=request.format).rounds, players - 1 + players % 2)
    try:
        return msgspec.convert(usual | {k: v for k, v in given.items() if v is not None}, Settings)
    except msgspec.ValidationError as error:
        raise Problem("invalid_request", {"why": str(error)}) from None
