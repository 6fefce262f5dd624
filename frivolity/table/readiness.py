"""Who must be ready, and what else must hold, before a game starts, resumes or is killed."""

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import AT_REST
from frivolity.table import consent, lifecycle, standings
from frivolity.table.effects import Report, Send
from frivolity.table.match import RulesetError
from frivolity.table.table import Participant, Table


def declare(table: Table, player: Participant) -> None:
    """Make a player ready, or refuse."""
    if player.ready:
        return
    people = [each for each in _holders(table) if not each.is_bot]
    if not people:
        raise Fault.of("bots_alone")
    consent.require_no_intruder(table, player)
    if all(consent.is_intruder(table, each) for each in people):
        raise Fault.of("bots_left_alone")
    _check_for(table, player)
    player.ready = True
    table.broadcast("volity.player_ready", player.jid)


def review(table: Table) -> None:
    """Go ahead if everyone is ready, which in a slow game need not be the last thing to happen."""
    if table.state not in AT_REST or unready(table) or not table.players.people_with_seats():
        return
    if all(each.seat in table.out_of_game for each in _holders(table)):
        return
    try:
        _check(table)
    except (Refusal, Fault):
        return
    except RulesetError as error:
        table.effects.append(Report(error))
        return
    lifecycle.all_are_ready(table)


def unready(table: Table) -> list[Participant]:
    """Those who hold up a table at rest. In a slow game, any of a person's devices will do."""
    waited_for = [p for p in _holders(table) if not p.ready and p.seat not in table.out_of_game]
    if not table.terms.is_slow:
        return waited_for
    twins = table.players.same_person
    return [p for p in waited_for if not any(t.ready and t.seat == p.seat for t in twins(p))]


def _holders(table: Table) -> list[Participant]:
    absent_too = table.starts_without_players
    return [p for p in table.players.values() if p.seat and (p.present or absent_too)]


def _check(table: Table) -> None:
    if table.playing:
        _check_suspended(table)
    else:
        _check_setup(table)


def _check_suspended(table: Table) -> None:
    killing = table.settings.kill_game
    if table.held_by and not killing:
        raise Fault.carrying(table.held_by.problem)
    if table.vacancies() and (table.terms or not killing):
        raise Refusal("volity.empty_seats")


def _check_setup(table: Table) -> None:
    standings.require_none(table)
    _check_rated(table)
    table.setup().check()
    if not table.players.taken().issuperset([*table.outline.required, *table.reserved]):
        raise Refusal("volity.empty_seats")


def _check_for(table: Table, player: Participant) -> None:
    """A player can be ready for a slow or booked game that lacks others, and is told so."""
    try:
        _check(table)
    except Refusal as refusal:
        if table.playing or not (table.terms.is_slow or table.booking):
            raise
        if refusal.tokens != ["volity.empty_seats"]:
            table.effects.append(Send([player.jid], "volity.message", [refusal.tokens]))


def _check_rated(table: Table) -> None:
    if not table.terms.rated:
        return
    holders = _holders(table)
    pairs = {(jids.bare(each.jid), each.seat) for each in holders}
    accounts = {account for account, _ in pairs}
    for is_wrong, code in (
        (not table.ruleset.knows_turns, "rated_needs_turns"),
        (not table.settings.record_games, "rated_needs_record"),
        (any(each.is_bot for each in holders), "rated_bot"),
        (any(map(table.policy.is_guest, accounts)), "rated_guest"),
        (len(accounts) < len(pairs), "rated_account_twice"),
        (len(table.players.taken()) < len(pairs), "rated_shared_seat"),
    ):
        if is_wrong:
            raise Fault.of(code)
