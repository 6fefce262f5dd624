"""What all admin calls share."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from twisted.internet.interfaces import IReactorTime

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.runtime.scheduling import date
from frivolity.xmpp.rpc import Request, serve


def serve_admin(request: Request, admins: Collection[str], target: object) -> None:
    if jids.bare(request.sender) in admins:
        serve(request, target)
    else:
        request.answer(Fault.of("not_an_administrator"))


def ago(time: float | None, now: float) -> str:
    return "never" if time is None else f"{timedelta(seconds=max(int(now - time), 0))} ago"


def since(started: float, clock: IReactorTime) -> dict[str, str]:
    now = clock.seconds()
    time = datetime.fromtimestamp(date(clock) - (now - started), UTC)
    return {"startup_time": f"{time:%Y-%m-%d %H:%M:%S} UTC", "startup_at": ago(started, now)}
