"""`frivolity account`: players' accounts on the embedded server."""

import argparse
import json
import secrets
import sys

from twisted.words.protocols.jabber.jid import JID, InvalidFormat

from frivolity.cli.common import CommandError, Commands, add_config_option
from frivolity.config.host import Config, Embedded
from frivolity.config.loading import load_config
from frivolity.host.embedded.folder import LOOPBACK, ServerFolder
from frivolity.protocol import jids

MAX_NAME_BYTES = 64


def register(commands: Commands) -> None:
    parser = commands.add_parser("account", help="manage accounts on the embedded server")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    add = actions.add_parser("add", help="create a player's account")
    add.add_argument("name", metavar="NAME")
    add.add_argument(
        "--password-stdin",
        action="store_true",
        help="read the password from standard input, instead of making one up",
    )
    add.add_argument("--replace", action="store_true", help="give an account a new password")
    add.set_defaults(run=add_account)

    listing = actions.add_parser("list", help="list the players' accounts")
    listing.add_argument("--json", action="store_true", help="print a JSON array")
    listing.set_defaults(run=list_accounts)

    remove = actions.add_parser("remove", help="delete a player's account, and end its sessions")
    remove.add_argument("name", metavar="NAME")
    remove.set_defaults(run=remove_account)

    for each in (add, listing, remove):
        add_config_option(each)


def add_account(arguments: argparse.Namespace) -> None:
    config, folder = _open(arguments)
    assert config.embedded
    jid = _player(config, arguments.name)
    if folder.has_account(jids.local(jid)) and not arguments.replace:
        raise CommandError(f"{jid} exists already; --replace gives it a new password")
    given = sys.stdin.readline().rstrip("\r\n") if arguments.password_stdin else None
    if given == "":
        raise CommandError("the password is empty")
    password = given or secrets.token_urlsafe(12)
    folder.set_password(jids.local(jid), password)

    print(f"jid:         {jid}")
    if not given:
        print(f"password:    {password}")
    print(f"server:      {LOOPBACK} port {config.embedded.port}")
    print(f"certificate: {folder.certificate}")


def list_accounts(arguments: argparse.Namespace) -> None:
    config, folder = _open(arguments)
    everyone = (f"{name}@{Embedded.DOMAIN}" for name in folder.accounts())
    players = [jid for jid in everyone if not config.has_account(jid)]
    for line in [json.dumps(players, indent=2)] if arguments.json else players:
        print(line)


def remove_account(arguments: argparse.Namespace) -> None:
    config, folder = _open(arguments)
    jid = _player(config, arguments.name)
    if not folder.has_account(jids.local(jid)):
        raise CommandError(f"there is no account {jid}")
    folder.remove_account(jids.local(jid))
    print(f"{jid} is removed")


def _open(arguments: argparse.Namespace) -> tuple[Config, ServerFolder]:
    config = load_config(arguments.config, secrets=False)
    if not config.embedded:
        raise CommandError("this host has no embedded server: manage accounts on your own server")
    return config, ServerFolder(config.state_dir)


def _player(config: Config, typed: str) -> str:
    jid = _address(typed)
    if config.has_account(jid):
        raise CommandError(f"{jid} belongs to the host itself")
    return jid


def _address(typed: str) -> str:
    name = jids.normalize(typed.strip()).removesuffix(f"@{Embedded.DOMAIN}")
    try:
        if not name or len(name.encode()) > MAX_NAME_BYTES:
            raise InvalidFormat
        return str(JID(tuple=(name, Embedded.DOMAIN, None)).userhost())
    except (InvalidFormat, UnicodeError):
        raise CommandError(
            f"{typed!r} cannot name an account: use 1 to {MAX_NAME_BYTES} letters and digits"
        ) from None
