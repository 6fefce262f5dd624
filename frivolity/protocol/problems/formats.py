"""What a tournament's format cannot do."""

from frivolity.protocol.problems.kinds import Catalogue, Kind

CATALOGUE: Catalogue = {
    Kind.INVALID: {
        "least_seats_above_seats": "A table's least size cannot be above its preferred size.",
        "tournament_for_one": "A tournament needs at least two players at a table.",
        "table_size_unplayable": "This game cannot be played at a table of {size}.",
        "tournament_needs_winner": "This game has no winner, so its players cannot be ranked.",
        "knockout_needs_two_seats": "A knockout needs a game for two players.",
        "too_few_entrants": "This event needs at least {least} players.",
        "too_many_rounds": (
            "Nobody meets twice in a Swiss, so for {players} players the most rounds is {most}."
        ),
        "setting_of_other_format": "Only the format {format} has the setting {setting}.",
        "forbid_needs_two": "Name two different players.",
        "knockout_cannot_forbid": "In a knockout, only the bracket decides who meets.",
        "result_names_others": "A result names only the players of its game, and each only once.",
        "no_trf_for_format": "A TRF file holds only a Swiss or a round robin of a game for two.",
    },
    Kind.CONFLICT: {
        "tournament_full": "An event of this format takes at most {most} players.",
        "entries_closed": "It is too late to enter this event.",
        "knockout_played_on": (
            "This knockout is over, and that result would call for games that were never played."
        ),
    },
    Kind.NOT_FOUND: {"not_an_entrant": "That player has not entered this event."},
}
