"""`frivolity upgrade-check`: which stored games the installed code would hold."""

import argparse
import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from frivolity.cli.common import Commands, add_config_option, printable
from frivolity.cli.stores import read_tables
from frivolity.config.basics import Limits
from frivolity.config.loading import load_config
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.runtime.limits import time_budget
from frivolity.store.tables import Store, TableFacts
from frivolity.table import snapshot
from frivolity.table.effects import Report
from frivolity.table.match import Entry, ReplayError
from frivolity.table.table import Policy

Journal = Sequence[Sequence[Value]]


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "upgrade-check", help="list the games in progress that the installed code would hold"
    )
    add_config_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    config = load_config(arguments.config, secrets=False)
    limits = {jids.bare(parlor.jid): parlor.limits for parlor in config.parlors}
    games = held = unmarked = 0
    with closing(read_tables(config, older_too=True)) as store:
        for facts, stored, journal in _games_in_progress(store):
            games += 1
            seconds = limits.get(facts.parlor, Limits()).move_seconds
            if reason := _why_held(facts, stored, journal, seconds):
                held += 1
                print(printable(f"{facts.referee} ({facts.ruleset}): {reason}"))
            elif not any(Entry.load(entry).marks for entry in journal):
                unmarked += 1
    if unmarked:
        print(f"With no move since release 0.2, and so checked only by what they told: {unmarked}.")
    print(f"Games in progress: {games}. This code would hold: {held}.")
    return 1 if held else 0


def _games_in_progress(store: Store) -> Iterator[tuple[TableFacts, Value, Journal]]:
    """A host may be playing on, so each table is read with its journal at one moment."""
    for table_id in store.table_ids():
        with store.transaction():
            if not (row := store.table(table_id)):
                continue
            game_id = snapshot.game_of(stored := json.loads(row.snapshot))
            journal = store.journal(game_id) if game_id else []
        if game_id:
            yield row.facts, stored, journal


def _why_held(facts: TableFacts, stored: Value, journal: Journal, seconds: float) -> str:
    try:
        ruleset = load_ruleset(facts.ruleset)
    except UnusableGame as error:
        return str(error)
    policy = Policy(guard=partial(time_budget, seconds))
    table = snapshot.restore(facts.referee, ruleset, policy, stored, journal)
    errors = (each.error for each in table.effects if isinstance(each, Report))
    return next((str(error) for error in errors if isinstance(error, ReplayError)), "")
