"""Problems of tokens, bot members and the API's requests."""

from frivolity.protocol.problems.kinds import Catalogue, Kind

CATALOGUE: Catalogue = {
    Kind.UNIDENTIFIED: {
        "token_needed": "Send a token, in the header “Authorization: Bearer TOKEN”.",
        "token_unknown": "That token is not known here, or has been revoked.",
    },
    Kind.FORBIDDEN: {
        "not_your_bot": "That is not one of your bots.",
        "bot_owns_bot": "A bot cannot own a bot.",
    },
    Kind.NOT_FOUND: {
        "no_such_route": "The API has no such path. /api/v1/openapi.json lists them.",
        "no_such_token": "There is no such token.",
        "no_such_game": "No game is called {name}. This site has these: {games}.",
    },
    Kind.CONFLICT: {
        "too_many_tokens": "A member can have {most} tokens at most. Revoke one first.",
        "too_many_bots": "A member can own {most} bots at most.",
        "needs_component": "Members need a site with a component, and this one has none.",
    },
    Kind.LIMITED: {"too_many_streams": "A token can have {most} streams open at most."},
}
