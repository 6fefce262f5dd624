"""`frivolity init`: asking what a club's site is to be, and saying what to do with its files."""

import argparse
import getpass
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.parse import urlsplit

from frivolity.cli.common import DEFAULT_CONFIG, CommandError, Commands, add_config_option
from frivolity.cli.site_files import ADMIN, NewSite
from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.config.web import WebSettings, language, origin
from frivolity.game.ruleset import UnusableGame, installed_games, load_ruleset
from frivolity.i18n import ENGLISH, languages
from frivolity.runtime.files import make_folder

SERVICE_USER = "frivolity"
"""In place of root."""

T = TypeVar("T")


def register(commands: Commands) -> None:
    parser = commands.add_parser("init", help="write the files of a club's own site")
    add = parser.add_argument
    add("--name", help="the club's")
    add("--address", "--url", help="where members find it, such as games.example.org")
    add("--language", help=f"{', '.join(languages())} (default: {ENGLISH})")
    add("--games", metavar="A,B", help="(default: all that are installed)")
    add("--welcome", default="", metavar="TEXT", help="for the front page and the first mail")
    add("--logo", type=Path, metavar="FILE", help="a square picture")
    add("--joining", choices=("open", "invitation", "closed"), default="open", help="who may join")
    add("--port", type=int, default=WebSettings.port, help="behind the proxy (default: 8080)")
    add("--state-dir", type=Path, metavar="DIR", help="for all that is stored (default: var)")
    add("--user", help=f"who runs the host (default: you, or for root, {SERVICE_USER})")
    add_config_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    config = arguments.config.absolute()
    _refuse_existing([config])
    home = config.parent.parent if config.parent.name == "etc" else config.parent
    site = NewSite(
        config=config,
        state_dir=(arguments.state_dir or home / "var").resolve(),
        name=_answer(arguments.name, "--name", "The club's name", _name),
        url=_answer(arguments.address, "--address", "Its address, as games.example.org", _url),
        language=_answer(
            arguments.language, "--language", f"Language: {', '.join(languages())}", language, "en"
        ),
        games=_answer(
            arguments.games, "--games", f"Games: {', '.join(_playable())}", _games, "all"
        ),
        welcome=arguments.welcome,
        logo=arguments.logo and arguments.logo.absolute(),
        joining=arguments.joining,
        port=arguments.port,
        user=_user(arguments.user),
    )
    _check(site)
    _refuse_existing(list(files := site.files()))
    config.parent.mkdir(parents=True, exist_ok=True)
    make_folder(site.state_dir)
    for path, content in files.items():
        with path.open("xb") as file:
            file.write(content)
        print(f"Wrote {path}")
    print("\nNext:", *_next_steps(site, arguments.config), sep="\n  ")


def _answer(
    given: str | None, flag: str, question: str, read: Callable[[str], T], usual: str = ""
) -> T:
    """Only someone at a terminal is asked again."""
    while True:
        typed = _typed(question, usual) if given is None else given
        try:
            return read((typed or "").strip() or usual)
        except ValueError as error:
            if given is not None or typed is None or not sys.stdin.isatty():
                raise CommandError(f"{flag}: {error}") from None
            print(error, file=sys.stderr)


def _typed(question: str, usual: str) -> str | None:
    try:
        return input(f"{question} [{usual}]: " if usual else f"{question}: ")
    except EOFError:
        print()
        return None


def _name(typed: str) -> str:
    if not typed:
        raise ValueError("give the club's name")
    return " ".join(typed.split())


def _url(typed: str) -> str:
    """Without a scheme it is https, but for this machine's own names."""
    is_local = typed.partition(":")[0].lower() in ("localhost", "127.0.0.1")
    url = origin(typed if "://" in typed else f"{'http' if is_local else 'https'}://{typed}")
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*(:\d+)?", urlsplit(url).netloc):
        raise ValueError("expected a host's name, such as games.example.org")
    return f"{url}:{WebSettings.port}" if is_local and not urlsplit(url).port else url


def _games(typed: str) -> list[str]:
    installed = {each.lower(): each for each in installed_games()}
    wanted = (installed.get(each.lower(), each) for each in typed.replace(",", " ").split())
    games = _playable() if typed == "all" else list(dict.fromkeys(wanted))
    if not games:
        raise ValueError("name at least one game")
    for game in games:
        try:
            load_ruleset(game)
        except UnusableGame as error:
            raise ValueError(str(error)) from None
    return games


def _playable() -> list[str]:
    """A game may need an extra that is not installed."""
    games = []
    for game in installed_games():
        with suppress(UnusableGame):
            load_ruleset(game)
            games.append(game)
    return games


def _user(given: str | None) -> str:
    user = given or (SERVICE_USER if getpass.getuser() == "root" else getpass.getuser())
    if not re.fullmatch(r"\w[\w.@-]*", user):
        raise CommandError(f"--user: {user!r} is not a user's name")
    return user


def _check(site: NewSite) -> None:
    """As `frivolity check` will, before anything is written."""
    if not f"{site.config}{site.state_dir}".isprintable():
        raise CommandError("a folder's name has a control character, which a unit cannot hold")
    if site.has_proxy and urlsplit(site.url).port == site.port:
        raise CommandError(f"--port: the proxy has {site.port}, so give the host another")
    with TemporaryDirectory() as folder:
        draft = Path(folder, site.config.name)
        draft.write_text(site.configuration(site.logo), "utf-8")
        try:
            load_config(draft)
        except ConfigError as error:
            raise CommandError(str(error).replace(f"{folder}/", "")) from None


def _refuse_existing(paths: list[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise CommandError(
                f"{path} exists, so nothing was written: move it, or give -c a file elsewhere"
            )


def _next_steps(site: NewSite, config: Path) -> Iterator[str]:
    def quoted(path: Path) -> str:
        return shlex.quote(str(path))

    as_user = ""
    if site.user != getpass.getuser():
        as_user = f"sudo -u {site.user} "
        yield f"sudo useradd --system {site.user}"
        yield f"sudo chown {site.user} {quoted(site.state_dir)}"
    program = quoted(Path(sys.argv[0]).absolute()) if as_user else "frivolity"
    option = "" if config == DEFAULT_CONFIG else f" -c {quoted(site.config)}"
    yield f"{as_user}{program} account add {ADMIN}{option}"
    yield f"sudo systemctl enable --now {quoted(site.unit)}"
    if site.has_tls:
        yield f"sudo certbot certonly --nginx -d {site.host} --deploy-hook 'systemctl reload nginx'"
    if site.has_proxy:
        yield f"sudo cp {quoted(site.proxy_block)} /etc/nginx/conf.d/frivolity.conf"
        yield "sudo systemctl reload nginx"
    yield f"# Open {site.url}, and sign in as {ADMIN}@localhost."
