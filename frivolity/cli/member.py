"""`frivolity member`, which works whether or not the host is running."""

import argparse
import json
from datetime import UTC, datetime
from pathlib import Path

from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.member_import import export_members, import_members, write_sheet
from frivolity.cli.operations import Operator, has_members, operator
from frivolity.config.loading import load_config
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.site.moderation import Status
from frivolity.site.operations import Scope

_VERBS = {
    "ban": "keep someone off the site and its tables",
    "unban": "end a ban",
    "mute": "keep someone out of chat",
    "unmute": "end a mute",
    "promote": "make someone a moderator",
    "demote": "take a moderator's powers",
    "make-organiser": "let someone run tournaments",
    "unmake-organiser": "take an organiser's powers",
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
    add = actions.add_parser("add", help="add a member, and print a link that sets their password")
    add.add_argument("name", metavar="NAME")
    add.add_argument("--bot", action="store_true", help="a program plays as this member")
    add.add_argument("--owner", default="", metavar="NAME", help="the member whose bot it is")
    add.set_defaults(work=_add)
    listed = actions.add_parser("import", help="add the people in a CSV file, and print links")
    listed.add_argument("file", type=Path, metavar="FILE", help="with `name`, and perhaps `email`")
    listed.add_argument("--sheet", type=Path, metavar="FILE", help="write the links here, as HTML")
    listed.add_argument("--dry-run", action="store_true", help="only say what would be done")
    listed.set_defaults(work=import_members)
    sheet = actions.add_parser("sheet", help="write links to print, for all who have no password")
    sheet.add_argument("file", type=Path, metavar="FILE", help="a new HTML file")
    sheet.set_defaults(work=write_sheet)
    actions.add_parser("export", help="print the members as CSV").set_defaults(work=export_members)
    rename = actions.add_parser("rename", help="give a member another name")
    rename.add_argument("who", metavar="NAME")
    rename.add_argument("name", metavar="NEW")
    rename.set_defaults(work=_rename)
    token = actions.add_parser("token", help="print a new API token, or list or revoke tokens")
    token.add_argument("who", metavar="NAME")
    token.add_argument(
        "--scope",
        action="append",
        choices=[each.value for each in Scope],
        help="may be repeated; every token can read (default: play)",
    )
    token.add_argument("--label", default="", help="to tell it from the member's others")
    instead = token.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="list their tokens instead")
    instead.add_argument("--revoke", metavar="ID", help="end the token that has this id in --list")
    token.set_defaults(work=_token)
    for name, purpose in _VERBS.items():
        parser = actions.add_parser(name, help=purpose)
        parser.add_argument("who", metavar="NAME", help="a member's name, or any address")
        parser.set_defaults(work=_act, verb=name.replace("-", "_"), days=0, reason="")
        if name in ("ban", "mute"):
            parser.add_argument("--days", type=float, default=0, help="(default: with no end)")
            parser.add_argument("--reason", default="", help="for the log")
    for parser in actions.choices.values():
        if parser.get_default("work") is not export_members:
            parser.add_argument("--json", action="store_true", help="print JSON")
        add_config_option(parser)
        parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    if not config.web:
        raise CommandError(f"{arguments.config} has no `web:` section, and so no members")
    if not (has_members(config) or arguments.work in (_add, import_members)):
        raise CommandError(f"{config.state_dir} has no members yet: start the host once")
    with operator(config) as site:
        result = arguments.work(site, arguments)
    if result is None:
        return
    if arguments.json:
        print(json.dumps(result, indent=2))
        return
    for each in result if isinstance(result, list) else [result]:
        print(printable(each.get("link") or each.get("token") or _line(each)))


def _list(site: Operator, arguments: argparse.Namespace) -> Value:
    return [_described(site, each) for each in site.call("members").items]


def _invite(site: Operator, arguments: argparse.Namespace) -> Value:
    return {"link": site.call("invitation_link", uses=arguments.uses, days=arguments.days)}


def _add(site: Operator, arguments: argparse.Namespace) -> Value:
    added = site.call(
        "add_member", name=arguments.name, is_bot=arguments.bot, owner=arguments.owner
    )
    return {"name": added.name, "link": added.link}


def _rename(site: Operator, arguments: argparse.Namespace) -> Value:
    renamed = site.call("rename_member", who=arguments.who, name=arguments.name)
    return _described(site, site.call("members", search=renamed.account).items[0])


def _token(site: Operator, arguments: argparse.Namespace) -> Value:
    if arguments.revoke is not None:
        site.call("revoke_token", who=arguments.who, id=arguments.revoke)
    elif not arguments.list:
        given = {"label": arguments.label, "scopes": arguments.scope or [Scope.PLAY.value]}
        return {"token": site.call("make_token", who=arguments.who, **given).token}
    return [
        {"id": it.id, "label": it.label, "scopes": it.scopes, "made": _time(it.made)}
        for it in site.call("tokens", who=arguments.who).items[0].tokens
    ]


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
        "bot": jids.is_bot_member(person.account),
        "joined": _time(person.joined) if person.joined else None,
        "moderator": person.is_moderator,
        "organiser": person.is_organiser,
        "muted": until(status.muted),
        "banned": until(status.banned),
    }


def _line(person: Value) -> str:
    if "scopes" in person:
        return f"{person['id']}  {person['made']}  {','.join(person['scopes'])}  {person['label']}"
    marks = [person["kind"], *(["bot"] if person["bot"] else [])]
    marks += [role for role in ("moderator", "organiser") if person[role]]
    for sanction in ("muted", "banned"):
        if end := person[sanction]:
            marks.append(f"{sanction} {end if end == 'for ever' else f'until {end}'}")
    return f"{person['name']:24}  {person['address']}  {', '.join(marks)}"


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
