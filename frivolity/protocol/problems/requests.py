"""Problems that any request can meet."""

from frivolity.protocol.problems.kinds import Catalogue, Kind

CATALOGUE: Catalogue = {
    Kind.INVALID: {
        "not_json": "The request is not JSON.",
        "invalid_request": "The request does not fit: {why}.",
        "unsendable": "That cannot be sent: it has {what}.",
        "needs_connection": "That needs an open stream.",
    },
    Kind.UNIDENTIFIED: {"sign_in_first": "Sign in first."},
    Kind.FORBIDDEN: {
        "banned": "You are banned from this site.",
        "scope_needed": "That needs a token with the scope “{scope}”.",
        "muted": "A moderator has muted you.",
        "members_only": "Join or sign in first.",
        "moderators_only": "You are not a moderator here.",
        "operator_only": "Only the site's operator can do that.",
        "not_an_admin_call": "That is not an admin call on this host.",
    },
    Kind.NOT_FOUND: {
        "unknown_operation": "There is no such request.",
        "unknown_method": "That cannot be done here.",
    },
    Kind.WRONG_METHOD: {"wrong_method": "This path takes only these methods: {methods}."},
    Kind.TOO_LARGE: {"body_too_large": "A request's body has {most} bytes at most."},
    Kind.CONFLICT: {
        "looked_away": "The tab has moved on.",
    },
    Kind.LIMITED: {
        "rate_request": "Too many requests. Wait a little, and try again.",
        "rate_lookup": "Too many requests. Wait a little, and try again.",
        "rate_complaint": "Too many blocks, reports and downloads. Wait a little, and try again.",
        "rate_replay": "Too many replays. Wait a little, and try again.",
        "rate_observer": "Too many crowded tables. Wait a little, and try again.",
        "rate_new_table": "Too many new tables. Wait a little, and try again.",
        "rate_sign_in": "Too many sign-ins. Wait a little, and try again.",
        "rate_join": "Too many new members. Wait a little, and try again.",
        "rate_mail": "Too many email addresses. Wait a little, and try again.",
        "rate_chat": "Too many messages. Wait a little, and try again.",
        "host_busy": "The host is busy. Try again in a moment.",
        "host_full": "This host is full.",
        "too_many_tabs": "Too many tabs are open from your address.",
    },
    Kind.UNAVAILABLE: {
        "store_unavailable": "The host cannot store that now.",
        **dict.fromkeys(
            ("link_down", "no_answer", "bounced", "bounced_with_text"),
            "The host cannot be reached just now. Try again in a moment.",
        ),
    },
    Kind.INTERNAL: {"internal_error": "Something went wrong on the host."},
}
