"""Problems of finding a game, and of being at its table."""

from frivolity.protocol.problems.kinds import Catalogue, Kind

OBJECTIONS = {
    "not_allowed_at_table": "You are not allowed at this table.",
    "removed_from_table": "You have been removed from this table.",
    "table_private": "This table is private.",
}
"""Why an account may not be at a table."""

CATALOGUE: Catalogue = {
    Kind.INVALID: {
        "nameless_move": "A move is a list that begins with its name.",
        "message_length": "A message has 1 to {most} characters.",
        "choose_a_pace": "Choose a pace.",
        "game_for_one": "This game is for one player.",
        "addressee_is_you": "That is you.",
        "unknown_bot_provider": "This table takes no bots from there.",
    },
    Kind.FORBIDDEN: {
        "not_a_table_call": "That call cannot be made from a browser.",
        "move_only_yourself": "You can move only yourself, and bots to empty seats.",
        **OBJECTIONS,
        "put_out_of_table": "You have been put out of this table.",
        "guest_unrated": "A guest cannot play a rated game.",
        "cannot_be_asked": "{name} cannot be asked to play.",
    },
    Kind.NOT_FOUND: {
        "game_not_offered": "That game is not offered here.",
        "table_closed": "This table has closed.",
        "no_rules_page": "This game has no page of rules.",
        "no_such_addressee": "No member is called {name}. An XMPP address needs its @ and domain.",
    },
    Kind.CONFLICT: {
        "stale_move": "The game has moved on since that move was chosen.",
        "room_full": "This table's room is full, so you can only watch.",
        "at_too_many_tables": "You are at {most} tables already.",
        "too_many_open_tables": "{most} tables that were opened from your address are still open.",
        "no_takebacks_when_rated": "This game is rated, and its terms allow no takebacks.",
        "too_many_takebacks": "A game can have at most {most} takebacks.",
        "no_move_to_take_back": "You have made no move that could be taken back.",
        "takeback_after_chance": "Chance, a timer or a forfeit has made that move final.",
        "takeback_with_secrets": "No move can be taken back here: it may have shown a secret.",
        "takeback_was_declined": "A takeback has been turned down in this position.",
        "holiday_too_long": "That is more than your days of holiday left this year: {left}.",
        "holiday_is_changing": "Your last change to your holiday is still being made.",
        "holiday_not_everywhere": "Some of your games could not be reached. Please try again.",
        "game_has_begun": "The game has begun.",
        "seeking_elsewhere": "You are looking in another tab.",
        "playing_elsewhere": "You have begun a live game, so the search has ended.",
        "seat_has_no_partner": "That seat has no partner in this game.",
        "too_many_opponents": "This game has seats for at most {most} besides you.",
        "challenged_is_away": (
            "{name} is not on the site just now, and only a member can be challenged while away."
        ),
        "invited_is_away": "{name} is not on the site just now. Send them the link instead.",
        "invited_is_here": "{name} is at this table already.",
        "rules_page_size": "This game's rules.md has more than {most} bytes.",
        "rules_page_encoding": "This game's rules.md is not UTF-8 text.",
    },
    Kind.UNAVAILABLE: {
        "game_out_of_reach": "That game is out of reach for now.",
        "table_elsewhere": "This table has moved to another host. Connect again.",
        "table_out_of_reach": "This table is out of reach for now.",
    },
}
