"""Problems of names, passwords, membership and moderation."""

from frivolity.protocol.problems.kinds import Catalogue, Kind

CATALOGUE: Catalogue = {
    Kind.INVALID: {
        "name_length": "A name has 1 to {most} characters.",
        "name_invisible": "A name cannot have invisible or unassigned characters.",
        "name_signs": "A name cannot have any of {signs}.",
        "name_needs_letter": "A name needs a letter or a digit.",
        "name_reserved": "That name is reserved.",
        "password_missing": "Enter your password.",
        "password_length": "A password has {least} to {most} characters.",
        "password_invisible": "A password cannot have invisible or unassigned characters.",
        "wrong_domain": "Use an account on one of these: {domains}.",
        "account_characters": "That name has characters that an account's cannot.",
        "no_such_language": "This site has only these languages: {languages}.",
        "block_yourself": "You cannot block yourself.",
        "report_yourself": "You cannot report yourself.",
        "report_reason": "Say what is wrong.",
        "moderate_yourself": "You cannot do that to yourself.",
        "invitation_uses": "An invitation is for 1 to {most} people.",
        "days_range": "Give up to {most} days, or 0 for no end.",
        "list_size": "A list has at most {rows} rows and {megabytes} MB.",
        "list_encoding": (
            'The file is not text in UTF-8. In your spreadsheet, choose "Save As" and the type'
            ' "CSV UTF-8".'
        ),
        "list_header": 'The list needs a header row with a column called "name".',
        "list_column_twice": 'The list has more than one column for "{column}".',
        "list_quotes": "The row at line {line} has a stray or unclosed quotation mark.",
        "list_extra_cells": "This row has more cells than the header.",
        "list_address": '"{address}" is not an email address that mail can be sent to.',
        "list_name_twice": "That name is on line {line} too, or looks too much like the one there.",
        "text_length": "Use {most} characters at most.",
    },
    Kind.FORBIDDEN: {
        "wrong_password": "The name or the password is wrong.",
        "banned_until": "You are banned from this site until {day} at {time} UTC.",
        "joining_closed": "This site takes no new members.",
        "invitation_needed": (
            "Joining needs an invitation link that has not expired or been used up."
        ),
        "link_expired": "That link has expired or been used. Ask for a new one.",
        "only_guests_rename": "Only a guest can change their name.",
        "account_configured": "That account is named in the configuration.",
    },
    Kind.NOT_FOUND: {
        "no_such_player": "Nobody is called {name}.",
        "line_too_old": "That line is too far back to be reported.",
    },
    Kind.CONFLICT: {
        "name_taken": "That name is taken, or looks too much like one that is.",
        "list_name_held": "A member of that name was deleted in the last 30 days.",
        "import_ended": (
            "This import has ended: another began, one of its names was taken, or it waited too"
            " long. Import the list again."
        ),
        "joined_already": "You have joined already.",
        "too_many_blocks": "You can block {most} people at most.",
        "too_many_own_reports": "You have {most} reports waiting for a moderator already.",
        "too_many_reports": "Too many reports are waiting for a moderator. Try again later.",
        "report_closed": "That report has been dealt with.",
        "muted_already": "They are muted already.",
        "not_muted": "They are not muted.",
        "banned_already": "They are banned already.",
        "not_banned": "They are not banned.",
        "moderator_already": "They are already a moderator.",
        "not_a_moderator": "They are not a moderator.",
        "guest_moderator": "A guest cannot be a moderator.",
        "not_a_member": "They are not a member.",
        "membership_deleted": "That membership has been deleted.",
    },
    Kind.UNAVAILABLE: {
        "accounts_unreachable": "The server that has the accounts cannot be reached."
    },
}
