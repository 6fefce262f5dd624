"""What a table in setup announces: its terms, and its ruleset's outline."""

from frivolity.table.effects import Report
from frivolity.table.match import RulesetError
from frivolity.table.setup import Outline
from frivolity.table.table import Table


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
