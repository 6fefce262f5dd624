"""What follows from any change to a table, whatever caused it."""

from frivolity.protocol.states import IN_PLAY, State
from frivolity.table import booking, bots, clock_options, lifecycle, readiness, timers
from frivolity.table.containment import RulesetError
from frivolity.table.effects import Report
from frivolity.table.setup import Outline
from frivolity.table.table import Table


def settle(table: Table) -> None:
    if table.closed:
        return
    if table.state is State.SUSPENDED:
        lifecycle.review_hold(table)
    if table.state in IN_PLAY and (state := _activity(table)) is not table.state:
        table.enter(state)
        table.broadcast("volity.game_activity", state.value)
    if table.state is State.SUSPENDED:
        readiness.review(table)
    if table.state is State.SETUP:
        booking.review(table)
        review_outline(table)
        # An earlier release stored such options with no terms.
        table.terms = table.terms or clock_options.terms_set_by(table.ruleset, table.options)
        people = [each for each in table.players.seated() if not each.is_bot]
        if table.terms and not all(each.knows_terms for each in people):
            state_terms(table, by="")
        readiness.review(table)
    bots.review_stand_ins(table)
    timers.review(table)


def state_terms(table: Table, by: str) -> None:
    table.note("terms", by=by, terms=table.terms.dump())
    for player in table.players.present():
        player.knows_terms = True


def review_outline(table: Table) -> None:
    try:
        adopt_outline(table, table.setup().outline())
    except RulesetError as error:
        table.effects.append(Report(error))


def adopt_outline(table: Table, outline: Outline) -> None:
    before, table.outline = table.outline, outline
    table.broadcast_rules(call for call in outline.calls if call not in before.calls)
    if outline.required != before.required:
        table.broadcast("volity.required_seat_list", list(outline.required))


def _activity(table: Table) -> State:
    if not (table.players.has_seated_human() or table.terms.is_slow):
        return State.ABANDONED
    return State.DISRUPTED if table.vacancies() else State.ACTIVE
