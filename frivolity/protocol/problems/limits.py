"""The limits that a call can reach. The wire has one sentence for them all."""

from frivolity.i18n import Plural
from frivolity.protocol.problems.kinds import Catalogue, Kind

ON_THE_WIRE = "limit {limit} ({most}) reached"

CATALOGUE: Catalogue = {
    Kind.LIMITED: {
        "limit_admitted_per_table": "A private table admits no more than {most} people.",
        "limit_bots_for_one_parlor": "This game can have no more than {most} bots from there.",
        "limit_bots_per_factory": "No more than {most} of these bots can play at once.",
        "limit_bots_per_table": Plural(
            "This host allows no more than {most} bot per table.",
            "This host allows no more than {most} bots per table.",
            by="most",
        ),
        "limit_calls_per_second": "This host allows no more than {most} calls per second.",
        "limit_invitations_per_table": "A table can send no more than {most} invitations.",
        "limit_open_files": "This host can have no more than {most} open files.",
        "limit_queued_bytes": "This host allows no more than {most} queued bytes.",
        "limit_removed_per_table": "No more than {most} people can be removed from a table.",
        "limit_replays_per_second": "This host allows no more than {most} replays per second.",
        "limit_stanza_bytes": "This host takes no message of more than {most} bytes.",
        "limit_stanza_depth": "This host takes no message that is nested more than {most} deep.",
        "limit_tables_per_parlor": Plural(
            "This host allows no more than {most} table per game.",
            "This host allows no more than {most} tables per game.",
            by="most",
        ),
        "limit_tables_per_player": Plural(
            "This host allows no more than {most} table per player.",
            "This host allows no more than {most} tables per player.",
            by="most",
        ),
        "limit_unanswered_calls": "This host allows no more than {most} unanswered calls.",
        "limit_work_per_second": "You are asking too much of this host. Wait a little.",
    }
}
