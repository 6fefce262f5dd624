"""`frivolity member`, which works whether or not the host is running."""

import argparse
import json
from datetime import UTC, datetime

from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.operations import Operator, has_members, operator
from frivolity.config.loading import load_config
from frivolity.protocol.values import Value
from frivolity.site.moderation import Status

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
    if not has_members(config):
        raise CommandError(f"{config.state_dir} has no members yet: start the host once")
    with operator(config) as site:
        result = arguments.work(site, arguments)
    if arguments.json:
        print(json.dumps(result, indent=2))
        return
    for each in result if isinstance(result, list) else [result]:
        print(printable(each.get("link") or _line(each)))


def _list(site: Operator, arguments: argparse.Namespace) -> Value:
    return [_described(site, each) for each in site.call("members").items]


def _invite(site: Operator, arguments: argparse.Namespace) -> Value:
    return {"link": site.call("invitation_link", uses=arguments.uses, days=arguments.days)}


def _act(site: Operator, arguments: argparse.Namespace) -> Value:
    given = {name: getattr(arguments, name) for name in ("verb", "who", "days", "reason")}
    done = site.call("moderate", **given)
    return _described(site, done.status) | ({"link": done.link} if done.link else {})


def _described(site: Operator, status: Status) -> dict[str, Value]:
    def until(end: float | bool) -> str | None:
        return "for ever" if end is True else _time(end) if end else None

    person = site.people.person(status.person.account)
    return {
        "name": person.name,
        "address": person.account,
        "kind": person.kind.value,
        "joined": _time(person.joined) if person.joined else None,
        "moderator": person.is_moderator,
        "muted": until(status.muted),
        "banned": until(status.banned),
    }


def _line(person: Value) -> str:
    marks = [person["kind"], *(["moderator"] if person["moderator"] else [])]
    for sanction in ("muted", "banned"):
        if end := person[sanction]:
            marks.append(f"{sanction} {end if end == 'for ever' else f'until {end}'}")
    return f"{person['name']:24}  {person['address']}  {', '.join(marks)}"


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
