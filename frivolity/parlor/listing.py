"""What a parlor tells a lobby of its tables."""

from collections.abc import Iterable
from itertools import islice

from frivolity.parlor.referee import Referee
from frivolity.protocol.values import Value

TABLES_SHOWN = 12
TABLES_SEARCHED = 500


def open_tables(newest_first: Iterable[Referee], account: str) -> list[Value]:
    listed = (
        each
        for each in islice(newest_first, TABLES_SEARCHED)
        if each.is_listed_in_lobby and any(not p.is_bot for p in each.table.players.present())
    )
    return [summary(each, account) for each in islice(listed, TABLES_SHOWN)]


def summary(referee: Referee, account: str) -> dict[str, Value]:
    table, facts = referee.table, referee.facts
    seated = table.players.seated()
    people = [player.jid for player in seated if not player.is_bot]
    history = table.playing.history if table.playing else {}
    return {
        "id": facts.id,
        "game": facts.ruleset,
        "name": table.ruleset.name,
        "room": facts.room,
        "referee": facts.referee,
        "state": table.state.value,
        "people": people,
        "bots": len(seated) - len(people),
        "free": len(table.ruleset.seats) - len(table.players.occupied()),
        "is_mine": any(account in holders for holders in history.values()),
    }
