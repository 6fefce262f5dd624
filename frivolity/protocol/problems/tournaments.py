"""Problems of making, entering and organising a tournament."""

from frivolity.protocol.problems.kinds import Catalogue, Kind

CATALOGUE: Catalogue = {
    Kind.INVALID: {
        "tournament_needs_name": "An event needs a name.",
        "tournament_needs_clock": "An event's games need a clock, so that nobody can stall it.",
        "tournament_start_past": "That start is in the past.",
        "tournament_ends_first": "The last day must come after the start.",
        "tournament_repeat_needs_start": "An event that recurs needs a time to start.",
        "tournament_time_zone_unknown": "This host does not know the time zone {zone}.",
        "tournament_ratings_reversed": "The lowest rating cannot be above the highest.",
        "tournament_needs_ratings": "This host keeps no ratings, so they cannot decide who enters.",
        "tournament_cannot_enter": "{name} is a guest, banned or deleted, and so cannot enter.",
        "guest_organiser": "A guest cannot be an organiser.",
    },
    Kind.FORBIDDEN: {
        "organisers_only": "You are not an organiser here.",
        "not_your_tournament": "Only this event's organiser can do that.",
        "tournament_not_invited": "This event is only for those on its list.",
        "tournament_no_bots": "This event is not for bots.",
        "tournament_only_bots": "This event is only for bots.",
        "tournament_rating_low": "This event is for ratings from {least}, and yours is {rating}.",
        "tournament_rating_high": "This event is for ratings up to {most}, and yours is {rating}.",
        "tournament_wrong_code": "That is not this event's code.",
        "tournament_put_out": "The organiser has withdrawn you from this event.",
        "tournament_chat_for_entrants": "Only those who have entered this event can chat here.",
    },
    Kind.NOT_FOUND: {
        "no_such_tournament": "There is no such event.",
        "no_such_board": "This event has no such round and board.",
        "tournament_game_unknown": "This host runs no game called {game}.",
    },
    Kind.CONFLICT: {
        "too_many_tournaments": "You have {most} events that are not over yet.",
        "tournament_game_cannot_wait": "A tournament game cannot be suspended.",
        "tournament_over": "This event is over.",
        "tournament_begun": "This event has begun already.",
        "tournament_not_running": "This event is not running.",
        "tournament_not_paused": "This event is not paused.",
        "tournament_entered_already": "They have entered this event already.",
        "tournament_too_many_returns": "You have come back to this event {most} times already.",
        "organiser_already": "They are already an organiser.",
        "not_an_organiser": "They are not an organiser.",
    },
}
