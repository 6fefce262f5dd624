"""Answering a page. A request is an `@rpc` function of `(gateway, tab, *arguments)`.

The page sends `[number, request, *arguments]`. The reply is `{"reply": number}` with one of `ok`
(the value), `tokens` (a refusal) and `error` (a sentence, with `is_passing` if it may not last,
and the seconds of `retry_after` if a limit was reached).
Unasked, it is sent `{"event": name}`:

    hello        who it is; again after a change of name, standing or blocks
    lobby        the games and their tables, while it watches the lobby
    table        the whole table, but only those of the game's calls that are new to it
    line         a line of chat, or a referee's message
    lines        all its lines, once the stored chat has come
    waiting      the table is out of reach for now
    closed       the room is gone; with no `why`, the table may have another
    invitation   someone asks the visitor to a table
    paired       a table is being opened for its `seek`; then again with `table`, or `trouble`
    announcement the moderators' words for every page
"""

import inspect

from twisted.logger import Logger

from frivolity.club.errors import Denied
from frivolity.protocol.calls import declared_in
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Unencodable, Value, sendable
from frivolity.store.database import StoreError
from frivolity.web.gateway import Gateway
from frivolity.web.requests import (
    admin,
    download,
    lobby,
    meeting,
    moderation,
    my_games,
    notices,
    people,
    records,
    table,
    watching,
)
from frivolity.web.tab import Tab

REQUESTS = declared_in(
    admin, download, lobby, meeting, moderation, my_games, notices, people, records, table, watching
)

log = Logger()


async def answer(gateway: Gateway, tab: Tab, number: int, name: str, args: list[Value]) -> None:
    reply: dict[str, Value]
    try:
        if not (request := REQUESTS.get(name)):
            raise Denied("There is no such request.")
        value = request.handler(gateway, tab, *request.signature.accept(sendable(args)))
        reply = {"ok": await value if inspect.isawaitable(value) else value}
    except Refusal as refusal:
        reply = {"tokens": refusal.tokens}
    except Fault as fault:
        reply = {"error": fault.text, "code": fault.code, "is_passing": fault.is_limit}
    except Denied as denied:
        reply = denied.reply()
    except Unencodable as error:
        reply = {"error": f"That cannot be sent: it has {error}."}
    except StoreError:
        reply = {"error": "The host cannot store that now."}
    except Exception:
        log.failure("The gateway failed in {name!r}", name=name)
        reply = {"error": "Something went wrong on the host."}
    tab.send({"reply": number, **reply})
