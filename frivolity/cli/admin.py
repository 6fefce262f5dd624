"""`frivolity admin`: the admin calls, made over XMPP as the configured operator."""

import argparse
import json
import secrets
from typing import Any, NamedTuple

import yaml
from twisted.internet import task
from twisted.internet.defer import maybeDeferred

from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.client.player import Player
from frivolity.config.host import Config
from frivolity.config.loading import load_config
from frivolity.config.parlor import GameAccount
from frivolity.host.embedded.folder import ServerFolder
from frivolity.host.networks import Networks
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value, is_text
from frivolity.xmpp.connection import NOT_YET
from frivolity.xmpp.errors import Bounced


class Action(NamedTuple):
    help: str
    of_parlor: bool = True
    of_table: bool = False
    argument: str = ""


ACTIONS = {
    "status": Action("show how things stand", of_table=True),
    "list-tables": Action("list the referees, of hidden tables too"),
    "list-bots": Action("list the running bots"),
    "links": Action("show which of the host's accounts are connected, and why not"),
    "online": Action("take new tables again"),
    "offline": Action("refuse new tables; running games go on"),
    "announce": Action("say something at the tables", of_table=True, argument="TEXT"),
    "reload": Action("apply the edited configuration file"),
    "shutdown": Action("stop parlors, keeping their tables; or close one table", of_table=True),
    "restart": Action("stop parlors and start them again"),
    "graceful-shutdown": Action("log parlors out, and let their tables run to the end"),
    "graceful-restart": Action("log parlors out and in again, leaving their tables alone"),
    "rebuild-ratings": Action("work the site's ratings out again from the records"),
    "players": Action("list who is at a table", of_parlor=False, of_table=True),
    "bots": Action("list the bots at a table", of_parlor=False, of_table=True),
    "seats": Action("list a table's seats", of_parlor=False, of_table=True),
    "seat": Action("describe a seat", of_parlor=False, of_table=True, argument="SEAT"),
}
_OF_THE_HOST = ("links", "reload")
"""Any one of the host's accounts answers these for all."""


def register(commands: Commands) -> None:
    parser = commands.add_parser("admin", help="make admin calls on a running host")
    add_config_option(parser)
    actions = parser.add_subparsers(required=True, metavar="ACTION", dest="action")
    for name, action in ACTIONS.items():
        each = actions.add_parser(name, help=action.help)
        if action.argument:
            each.add_argument("arguments", nargs=1, metavar=action.argument)
        target = each.add_mutually_exclusive_group(required=not action.of_parlor)
        if action.of_parlor:
            target.add_argument(
                "--parlor", help="a parlor's or factory's name or JID (default: all)"
            )
        if action.of_table:
            target.add_argument("--table", help="a table's id, room or referee")
        each.add_argument("--json", action="store_true", help="print JSON")
        each.set_defaults(run=run, parlor=None, table=None, arguments=[])


def run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config)
    if not config.operator:
        raise CommandError(f"{arguments.config} needs an `operator:` account to make admin calls")
    if config.embedded and not ServerFolder(config.state_dir).certificate.exists():
        raise CommandError("the host has never been started")
    if not all(map(is_text, arguments.arguments)):
        raise CommandError("control characters cannot be sent")
    task.react(_session, (config, _targets(config, arguments), arguments))


async def _session(
    reactor: Any, config: Config, targets: list[str], arguments: argparse.Namespace
) -> None:
    assert config.operator
    jid = f"{jids.bare(config.operator.jid)}/admin-{secrets.token_hex(4)}"
    operator = Player(jid, Networks(config, reactor).of(config.operator))
    operator.startService()
    try:
        while operator.link.problem == NOT_YET:
            await task.deferLater(reactor, 0.02)
        if not operator.link.is_up:
            raise SystemExit(printable(f"Is the host running? {jid}: {operator.link.problem}"))
        answers, errors = await _ask_all(operator, targets, arguments)
    finally:
        await maybeDeferred(operator.stopService)

    shown = answers | {target: {"error": error} for target, error in errors.items()}
    if arguments.json:
        print(json.dumps(shown, indent=2))
    else:
        print(yaml.safe_dump(shown, sort_keys=False, allow_unicode=True, width=1000), end="")
    if errors:
        raise SystemExit(1)


async def _ask_all(
    operator: Player, targets: list[str], arguments: argparse.Namespace
) -> tuple[dict[str, Value], dict[str, Value]]:
    answers: dict[str, Value] = {}
    errors: dict[str, Value] = {}
    absent: list[str] = []
    one_will_do = arguments.table or arguments.action in _OF_THE_HOST
    for target in targets:
        try:
            answers[target] = await _ask(operator, target, arguments.action, arguments.arguments)
        except Bounced:
            absent.append(target)
            continue
        except (Fault, Refusal) as error:
            lines = str(error).splitlines()
            errors[target] = lines if len(lines) > 1 else str(error)
        if one_will_do:
            return answers, errors
    if arguments.table:
        return {}, {arguments.table: "there is no such table"}
    links = await _links(operator, list(answers)) if absent else {}
    return answers, errors | {jid: links.get(jid, "it is not running") for jid in absent}


async def _ask(operator: Player, target: str, action: str, args: list[str]) -> Value:
    if action in ("online", "offline"):
        return await operator.ask(target, "admin.online", action == "online")
    method = f"admin.{action.replace('-', '_')}"
    if not action.startswith("list-"):
        return await operator.ask(target, method, *args)
    listed: list[str] = []
    while more := await operator.ask(target, method, len(listed)):
        listed += more
    return listed


async def _links(operator: Player, neighbours: list[str]) -> dict[str, str]:
    """A parlor that is not connected cannot say why, but another of the same host can."""
    try:
        return dict(await operator.ask(neighbours[0], "admin.links")) if neighbours else {}
    except Fault:
        return {}


def _targets(config: Config, arguments: argparse.Namespace) -> list[str]:
    if table := arguments.table:
        table = jids.normalize(table.strip())
        table_id = jids.resource(table) or jids.table_id(table) or table
        candidates = [f"{jids.bare(parlor.jid)}/{table_id}" for parlor in config.parlors]
        parlors = [parlor.jid for parlor in config.parlors]
        return [jid for jid in candidates if jids.is_valid(jid) and jid not in parlors]
    accounts = list(config.services().values())
    if name := arguments.parlor:
        name = jids.bare(jids.normalize(name.strip()))
        named = [
            each.jid for each in accounts if name in (jids.local(each.jid), jids.bare(each.jid))
        ]
        if not named:
            known = ", ".join(jids.local(each.jid) for each in accounts)
            raise CommandError(f"no parlor is called {arguments.parlor!r}; there are: {known}")
        return named
    if arguments.action == "rebuild-ratings":
        if not config.bookkeeper_jid:
            raise CommandError(f"{arguments.config} names no bookkeeper")
        return [config.bookkeeper_jid]
    if arguments.action == "list-tables":
        return [parlor.jid for parlor in config.parlors]
    everyone = arguments.action in ("status", *_OF_THE_HOST)
    return [each.jid for each in accounts if everyone or isinstance(each, GameAccount)]
