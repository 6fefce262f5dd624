"""The moderators' requests. An account under `admins` has the operator's powers too."""

from collections.abc import Callable
from itertools import islice
from typing import Literal, TypeVar

from frivolity.club.errors import Denied
from frivolity.club.moderation import FOR_EVER, Moderator
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.values import Value
from frivolity.store.people import Person
from frivolity.web.gateway import Gateway
from frivolity.web.origins import site_url
from frivolity.web.tab import Tab

ROWS_SHOWN = 25

T = TypeVar("T")
Verb = Literal["mute", "unmute", "ban", "unban", "promote", "demote", "reset", "remove"]


@rpc("reports")
async def reports(gateway: Gateway, tab: Tab) -> Value:
    _require_moderator(gateway, tab)
    count, oldest = await gateway.club.read(
        lambda it: (it.moderation.count_open_reports(), it.moderation.open_reports(ROWS_SHOWN))
    )
    describe = gateway.names.describe
    shown = [
        {
            "id": each.id,
            "time": each.time,
            "reporter": describe(each.reporter),
            "subject": _standing(gateway, each.subject),
            "reason": each.reason,
            "lines": [
                {"speaker": describe(account), "words": words, "is_reported": is_reported}
                for account, words, is_reported in each.lines
            ],
        }
        for each in oldest
    ]
    return {"count": count, "reports": shown}


@rpc("moderation_log")
async def moderation_log(gateway: Gateway, tab: Tab, before: int = 0, subject: str = "") -> Value:
    _require_moderator(gateway, tab)
    acts = await gateway.club.read(
        lambda store: store.moderation.acts(ROWS_SHOWN, before=before, subject=subject)
    )
    describe = gateway.names.describe
    return [
        {
            "id": each.id,
            "time": each.time,
            "moderator": each.moderator and describe(each.moderator),
            "act": each.act,
            "subject": each.subject and describe(each.subject),
            "detail": each.detail,
        }
        for each in acts
    ]


@rpc("standings")
async def standings(gateway: Gateway, tab: Tab, search: str) -> Value:
    """Members by name, anyone by address, and guests who are here. With no search, the marked."""
    _require_moderator(gateway, tab)
    if not (wanted := search.strip().casefold()):
        now = gateway.club.now
        marked = await gateway.club.read(lambda it: it.people.marked(now, 4 * ROWS_SHOWN))
        return [_standing(gateway, each.account) for each in marked]
    accounts = [each.account for each in await gateway.club.search(search, ROWS_SHOWN)]
    here = (
        jids.bare(jid) for jid in gateway.visitors if wanted in gateway.names.of(jid).casefold()
    )
    accounts += islice(here, ROWS_SHOWN)
    return [_standing(gateway, each) for each in dict.fromkeys(accounts)]


@rpc("moderate")
async def moderate(
    gateway: Gateway, tab: Tab, verb: Verb, account: str, days: float = 0, reason: str = ""
) -> str | None:
    """Answers `reset` with the link."""
    _require_moderator(gateway, tab)
    if not (person := await gateway.club.find(account)):
        raise Denied("There is no such player.")
    if gateway.administered_by(person.account) or gateway.names.is_bot(person.account):
        raise Denied("That account is named in the configuration.")
    path = await _act(gateway, tab, lambda moderator: moderator.do(verb, person, days, reason))
    return path and site_url(gateway.settings) + path


@rpc("dismiss_report")
async def dismiss_report(gateway: Gateway, tab: Tab, report_id: int) -> None:
    await _act(gateway, tab, lambda moderator: moderator.dismiss(report_id))


@rpc("void_game")
async def void_game(gateway: Gateway, tab: Tab, parlor: str, game_id: str, reason: str) -> None:
    await _act(gateway, tab, lambda moderator: moderator.void(parlor, game_id, reason))


@rpc("invitation_link")
async def invitation_link(gateway: Gateway, tab: Tab, uses: int, days: float) -> str:
    path = await _act(gateway, tab, lambda moderator: moderator.invite(uses, days))
    return site_url(gateway.settings) + path


@rpc("announce")
async def announce(gateway: Gateway, tab: Tab, words: str) -> None:
    """Every page shows it, until it is replaced. With no words it is taken down."""
    await _act(gateway, tab, lambda moderator: moderator.announce(words))
    await gateway.read_announcement()


def _require_moderator(gateway: Gateway, tab: Tab) -> None:
    if not gateway.is_moderator(tab.visitor.jid):
        raise Denied("You are not a moderator here.")


async def _act(gateway: Gateway, tab: Tab, work: Callable[[Moderator], T]) -> T:
    _require_moderator(gateway, tab)
    account, now = jids.bare(tab.visitor.jid), gateway.club.now
    is_operator = bool(gateway.administered_by(account))
    return await gateway.club.write(lambda it: work(Moderator(it, account, is_operator, now)))


def _standing(gateway: Gateway, account: str) -> Value:
    person: Person = gateway.club.person(account)

    def until(end: float) -> float | bool:
        """`True` if it has no end."""
        return end > gateway.club.now and (end == FOR_EVER or end)

    sessions = (each for v in gateway.visitors_of(account) for each in v.sessions().values())
    return {
        **gateway.profile(account),
        "muted": until(person.muted_until),
        "banned": until(person.banned_until),
        "tables": [{"id": each.id, "game": each.summary["name"]} for each in sessions],
    }
