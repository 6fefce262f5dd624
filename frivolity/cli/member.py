"""`frivolity member`, which works whether or not the host is running."""

import argparse
import json
from contextlib import closing
from datetime import UTC, datetime
from time import time

from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.stores import open_club
from frivolity.club import members
from frivolity.club.errors import Denied
from frivolity.club.moderation import FOR_EVER, Moderator
from frivolity.config.host import Config
from frivolity.config.loading import load_config
from frivolity.protocol.values import Value
from frivolity.store.club import FILE
from frivolity.store.people import Person
from frivolity.web.origins import site_url

_VERBS = {
    "ban": "keep someone off the site and its tables",
    "unban": "end a ban",
    "mute": "keep someone out of chat",
    "unmute": "end a mute",
    "promote": "make someone a moderator",
    "demote": "take a moderator's powers",
    "reset": "print a one-time link to set a new password",
    "remove": "delete a membership",
}


def register(commands: Commands) -> None:
    member = commands.add_parser("member", help="list and moderate the site's members")
    actions = member.add_subparsers(required=True, metavar="ACTION")
    actions.add_parser("list", help="list members, and others with a standing").set_defaults(
        work=_list
    )
    invite = actions.add_parser("invite", help="print a link with which people can join")
    invite.add_argument("--uses", type=int, default=1, help="how many people (default: 1)")
    invite.add_argument("--days", type=float, default=14, help="for how long (default: 14)")
    invite.set_defaults(work=_invite)
    for name, purpose in _VERBS.items():
        parser = actions.add_parser(name, help=purpose)
        parser.add_argument("who", metavar="NAME", help="a member's name, or any address")
        parser.set_defaults(work=_act, verb=name, days=0, reason="")
        if name in ("ban", "mute"):
            parser.add_argument("--days", type=float, default=0, help="(default: with no end)")
            parser.add_argument("--reason", default="", help="for the log")
    for parser in actions.choices.values():
        parser.add_argument("--json", action="store_true", help="print JSON")
        add_config_option(parser)
        parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    if not config.web:
        raise CommandError(f"{arguments.config} has no `web:` section, and so no members")
    if not (config.database or (config.state_dir / FILE).exists()):
        raise CommandError(f"{config.state_dir} has no {FILE} yet: start the host once")
    try:
        with closing(open_club(config)) as store, store.transaction():
            result = arguments.work(Moderator(store, "", True, time()), config, arguments)
    except Denied as denied:
        raise CommandError(printable(str(denied))) from None
    if arguments.json:
        print(json.dumps(result, indent=2))
        return
    for each in result if isinstance(result, list) else [result]:
        print(printable(each.get("link") or _line(each)))


def _list(operator: Moderator, config: Config, arguments: argparse.Namespace) -> Value:
    people, _ = operator.store.people.changed_after(0)
    people.sort(key=lambda each: (each.name.casefold(), each.account))
    return [_described(each, operator.now) for each in people if each.kind != "deleted"]


def _invite(operator: Moderator, config: Config, arguments: argparse.Namespace) -> Value:
    return _link(config, operator.invite(arguments.uses, arguments.days))


def _act(operator: Moderator, config: Config, arguments: argparse.Namespace) -> Value:
    store = operator.store
    if not (person := members.find(store, arguments.who, config.is_site_address)):
        raise Denied(f"Nobody is called {arguments.who}.")
    path = operator.do(arguments.verb, person, arguments.days, arguments.reason)
    described = _described(store.people.get(person.account) or person, operator.now)
    return described | (_link(config, path) if path else {})


def _link(config: Config, path: str) -> dict[str, Value]:
    assert config.web
    return {"link": site_url(config.web) + path}


def _described(person: Person, now: float) -> dict[str, Value]:
    def until(end: float) -> str | None:
        return None if end <= now else "for ever" if end == FOR_EVER else _time(end)

    return {
        "name": person.name,
        "address": person.account,
        "kind": person.kind.value,
        "joined": _time(person.joined) if person.joined else None,
        "moderator": person.is_moderator,
        "muted": until(person.muted_until),
        "banned": until(person.banned_until),
    }


def _line(person: Value) -> str:
    marks = [person["kind"], *(["moderator"] if person["moderator"] else [])]
    for sanction in ("muted", "banned"):
        if end := person[sanction]:
            marks.append(f"{sanction} {end if end == 'for ever' else f'until {end}'}")
    return f"{person['name']:24}  {person['address']}  {', '.join(marks)}"


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
