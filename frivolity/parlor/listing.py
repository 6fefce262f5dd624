"""What a parlor and its referees say of a table to those who are not at it."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from frivolity.game.ruleset import load_ruleset
from frivolity.protocol.errors import Refusal
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
from frivolity.store.seats import SeatRow
from frivolity.store.tables import TableFacts
from frivolity.table.containment import Guard, RulesetError
from frivolity.table.setup import Setup
from frivolity.table.table import Table
from frivolity.xmpp.disco import Field


@lru_cache(maxsize=1000)
def fewest_players(game: str, guard: Guard) -> int:
    """For a game with the usual options, and with an opponent if it has a seat for one."""
    ruleset = load_ruleset(game)
    for count in range(2, len(ruleset.seats)):
        setup = Setup(ruleset, guard, ruleset.with_defaults({}), ruleset.seats[:count])
        with suppress(Refusal, RulesetError):
            setup.check()
            if len(setup.outline().required) <= count:
                return count
    return len(ruleset.seats)


def info_form(facts: TableFacts, table: Table) -> dict[str, Field]:
    settings = table.settings
    return {
        "volity-role": "referee",
        "parlor": table.policy.parlor,
        "table": facts.room,
        "state": table.state.value,
        "afoot": table.playing is not None,
        "players": len(table.players.occupied()),
        "max-players": len(table.ruleset.seats),
        "language": settings.language,
        "recorded": settings.record_games,
        "visible": table.is_visible,
        "kill-game": settings.kill_game,
        "timeout": settings.timeout,
        "timeout-reaction": settings.timeout_reaction,
        "ruleset": table.ruleset.full_uri(table.options),
        "held": table.hold,
    }


def is_seeking(table: Table) -> bool:
    """Whether a slow game waits for anyone at all to take a seat."""
    people = table.players.people_with_seats()
    is_open = table.terms.is_slow and table.state is State.SETUP and table.is_visible
    return is_open and any(each.ready for each in people) and not table.reserved


class Listed(NamedTuple):
    """What lists show of a table that is awake."""

    is_visible: bool
    is_in_use: bool
    """Whether it has people, or seeks them."""
    is_slow: bool
    state: State
    people: list[str]
    bots: int
    free: int
    holders: list[str]
    """The accounts that have held a seat in this game."""


def listed(table: Table) -> Listed:
    players, is_slow = table.players.values(), table.terms.is_slow
    seated = [each for each in players if each.seat and (each.present or is_slow)]
    people = [player.jid for player in seated if not player.is_bot]
    history = table.playing.history if table.playing else {}
    return Listed(
        table.is_visible,
        any(not player.is_bot for player in table.players.present()) or is_seeking(table),
        is_slow,
        table.state,
        people,
        len(seated) - len(people),
        len(table.ruleset.seats) - len({each.seat for each in seated}),
        [account for holders in history.values() for account in holders],
    )


def summary(facts: TableFacts, table: Listed, account: str) -> dict[str, Value]:
    return {
        **_names(facts),
        "asleep": False,
        "slow": table.is_slow,
        "state": table.state.value,
        "people": table.people,
        "bots": table.bots,
        "free": table.free,
        "is_mine": account in table.holders,
    }


def summary_asleep(facts: TableFacts, seats: list[SeatRow], account: str) -> dict[str, Value]:
    """From the index of seats, so that the game need not be played again."""
    state = seats[0].state if seats else State.SETUP.value
    bots = len(seats[0].players) - len(seats) if seats else 0
    people = [row.account for row in seats if not row.challenged]
    return {
        **_names(facts),
        "asleep": True,
        "slow": True,
        "state": state,
        "people": people,
        "bots": bots,
        "free": max(len(load_ruleset(facts.ruleset).seats) - len(people) - bots, 0),
        "is_mine": state != State.SETUP and account in people,
    }


def _names(facts: TableFacts) -> dict[str, Value]:
    return {
        "id": facts.id,
        "game": facts.ruleset,
        "name": load_ruleset(facts.ruleset).name,
        "room": facts.room,
        "referee": facts.referee,
    }
