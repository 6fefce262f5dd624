"""`frivolity account`: players' accounts on the embedded server."""

import argparse
import secrets
import sys

from twisted.words.protocols.jabber.jid import JID, InvalidFormat

from frivolity.cli.common import CommandError, Commands, add_config_option
from frivolity.config.host import Embedded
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
    add_config_option(add)
    add.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    if not config.embedded:
        raise CommandError("this host has no embedded server: create the account on your own")
    jid = _address(arguments.name)
    if jid in (jids.bare(each.jid) for each in config.accounts().values()):
        raise CommandError(f"{jid} belongs to the host itself")
    folder = ServerFolder(config.state_dir)
    if folder.has_account(jids.local(jid)) and not arguments.replace:
        raise CommandError(f"{jid} exists already; --replace gives it a new password")
    given = sys.stdin.readline().rstrip("\r\n") if arguments.password_stdin else None
    if given == "":
        raise CommandError("the password is empty")
    password = given or secrets.token_urlsafe(12)
    try:
        folder.set_password(jids.local(jid), password)
    except OSError as error:
        raise CommandError(f"cannot write to {folder.path}: {error.strerror}") from None

    print(f"jid:         {jid}")
    if not given:
        print(f"password:    {password}")
    print(f"server:      {LOOPBACK} port {config.embedded.port}")
    print(f"certificate: {folder.certificate}")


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
