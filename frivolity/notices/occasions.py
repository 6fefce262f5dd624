"""What a table has to tell whom. Being in its room counts for nothing: a tab may be forgotten."""

import json
from collections.abc import Iterator, Sequence

from frivolity.protocol import jids
from frivolity.store.notices import Kind, Notice
from frivolity.table import effects, turns
from frivolity.table.snapshot import seats_of, secret_deadline
from frivolity.table.table import Table

DAY = 86400
NEWS_LASTS = 3 * DAY
"""For a notice with no deadline of its own."""
LIVE_LASTS = 600
"""The same in a live game."""
LIVE_WARNING = 60


def notices_of(
    table_id: str, table: Table, epoch: float, unaware: dict[str, str], now: float = 0
) -> list[Notice]:
    """All that hold. `epoch` turns the table's time into the parlor's uptime.

    `now` is the table's time, if that has gone on since it last changed.
    """
    news = [(account, "over", game, table.now, None) for account, game in unaware.items()]
    notices = []
    for account, kind, occasion, due, deadline in (*_awaited(table), *news):
        is_live = not (table.terms.is_slow or kind in ("challenge", "over"))
        expires = deadline or max(due, now) + (LIVE_LASTS if is_live else NEWS_LASTS)
        times = epoch + due, epoch + expires
        notices.append(
            Notice(table_id, account, kind, occasion, not table.is_visible, *times, is_live)  # type: ignore[arg-type]
        )
    return notices


def unaware_of_end(table: Table, turn: Sequence[effects.Effect]) -> dict[str, str]:
    """If a game has ended, its id for each of its people who cannot be counted on to know."""
    games = [each for each in turn if isinstance(each, effects.Conclude)]
    if not games:
        return {}
    seats = games[-1].record["seats"]
    if table.terms.is_slow:
        aware = _enders(table, turn, games[-1])
    else:
        aware = {each.jid for each in table.players.present()}
    aware |= {table.referee, *(each.jid for each in table.players.values() if each.is_bot)}
    players = {account for history in seats.values() for account in history}
    return dict.fromkeys(players - set(map(jids.bare, aware)), games[-1].game_id)


def _enders(table: Table, turn: Sequence[effects.Effect], game: effects.Conclude) -> set[str]:
    """Whoever ended the game by a call, a move or a resignation."""
    ending = next((each for each in table.news if each.get("game_id") == game.game_id), {})
    seats = [each.entry.seat for each in turn if isinstance(each, effects.Append)][-1:]
    if ending.get("reason") in ("forfeit", "aborted"):
        seats = [x["seat"] for x in game.record["forfeits"][-1:] if x["reason"] == "resigned"]
    holders = game.record["seats"].get(seats[-1], []) if seats else []
    return {ending.get("by", ""), *holders[-1:]}


def _awaited(table: Table) -> Iterator[tuple[str, Kind, str, float, float | None]]:
    """In a secret turn, all who seem to be waited for are told the same, at the same time."""
    terms = json.dumps(table.terms.dump())
    for account in () if table.closed else filter(table.access.inviter_of, table.access.invited):
        yield account, "challenge", terms, table.now, None
    is_followed, playing = table.terms.is_slow or table.has_push, table.playing
    if not (is_followed or table.reserved):
        return
    warning = min(table.terms.allowance / 4, DAY if table.terms.is_slow else LIVE_WARNING)
    deadline = secret_deadline(table)
    is_secret = is_followed and turns.current(table).secret
    for account, seat in seats_of(table).items():
        if seat.asked and playing and is_followed:
            yield account, "offer", f"{playing.id} {seat.asked}", table.now, seat.deadline
        if seat.challenged:
            if not table.access.inviter_of(account):
                yield account, "challenge", terms, table.now, None
        elif playing and is_secret:
            if seat.seat in table.out_of_game:
                continue
            # With no clock, only a seat's going out shows that one secret turn follows another.
            mark = deadline - playing.epoch if deadline else len(table.out_of_game)
            occasion = f"{playing.id} {mark:.3f}"
            yield account, "secret_turn", occasion, table.now, deadline
            if deadline:
                yield account, "time", occasion, deadline - warning, deadline
        elif seat.waited_for and is_followed:
            yield account, "turn", playing.id if playing else "", table.now, seat.deadline
            if playing and seat.deadline:
                occasion = f"{seat.deadline - playing.epoch:.3f}"
                yield account, "time", occasion, seat.deadline - warning, seat.deadline
