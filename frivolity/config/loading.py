"""From a file to settings that need no more checking, with every default filled in."""

from pathlib import Path

from frivolity.config.basics import GUEST_PREFIX, Account
from frivolity.config.host import Component, Config, Embedded
from frivolity.config.parlor import GameAccount, ParlorSettings
from frivolity.config.schema import KeyPath, Reader
from frivolity.protocol import jids


def load_config(path: Path, *, secrets: bool = True) -> Config:
    """Raises `ConfigError`. Nothing is created or changed on disk.

    A command that logs in nowhere says `secrets=False`, and then needs no secret file or variable.
    """
    reader = Reader(path, secrets)
    config = reader.read(Config)
    config.state_dir = (path.parent / config.state_dir).resolve()
    if config.server == "embedded":
        _embed(config, reader)
    elif config.embedded and not reader.has_complained(("server",)):
        reader.complain(("embedded",), "this key needs `server: embedded`")
    if not (config.services() or config.remote_parlors or reader.has_complained(("bookkeeper",))):
        reader.complain(("parlors",), "there is nothing to run: list at least one parlor")
    if config.web and config.web.guests and not (config.component or _links_in_doubt(reader)):
        reader.complain(("web", "guests"), "guests need a `component:`; add one, or say `false`")

    seen: set[str] = set()
    for where, account in config.accounts().items():
        _complete(config, account)
        if account.jid:
            _check_login(config, reader, where, account)
            if jids.bare(account.jid) in seen:
                reader.complain((*where, "jid"), f"duplicate JID: {jids.bare(account.jid)}")
            seen.add(jids.bare(account.jid))
        is_roomless = isinstance(account, ParlorSettings) and not account.muc
        if is_roomless and not any(map(reader.has_complained, [("server",), (*where, "muc")])):
            reader.complain(("muc",), "parlors need a chat service, such as conference.example.org")
        if any(config.is_site_address(admin) for admin in account.admins):
            reader.complain(("admins",), "a guest cannot be an admin")
    _check_remote_parlors(config, reader, seen)
    reader.finish()
    return config


def _embed(config: Config, reader: Reader) -> None:
    ports = config.embedded = config.embedded or Embedded()
    if config.component:
        reader.complain(("component",), f"the embedded server has its own: {Embedded.COMPONENT}")
    if ports.port == ports.component_port:
        reader.complain(("embedded", "component_port"), "must differ from port")
    config.component = Component(Embedded.COMPONENT, port=ports.component_port)
    config.muc = config.muc or Embedded.MUC
    config.operator = config.operator or Account(f"{Embedded.OPERATOR}/volity", server="embedded")


def _complete(config: Config, account: Account) -> None:
    if config.operator and jids.bare(config.operator.jid) not in account.admins:
        account.admins = [*account.admins, jids.bare(config.operator.jid)]
    if isinstance(account, GameAccount):
        account.bookkeeper = account.bookkeeper or config.bookkeeper_jid
    if isinstance(account, ParlorSettings):
        account.muc = account.muc or config.muc


def _check_login(config: Config, reader: Reader, where: KeyPath, account: Account) -> None:
    has_password = account.password or account.password_file or account.password_env
    if config.is_on_component(account.jid):
        if account is config.operator:
            reader.complain((*where, "jid"), "the operator needs an account, not the component")
        if config.is_site_address(account.jid):
            reader.complain((*where, "jid"), f"names that start with {GUEST_PREFIX} are for guests")
        if has_password:
            reader.complain((*where, "password"), "an address on the component has no password")
    elif account.server == "embedded":
        if config.server != "embedded" and not reader.has_complained(("server",)):
            reader.complain((*where, "server"), "say `server: embedded` at the top of the file")
        if jids.domain(account.jid) != Embedded.DOMAIN:
            domains = f"@{Embedded.DOMAIN} and @{Embedded.COMPONENT}"
            reader.complain((*where, "jid"), f"the embedded server has only {domains}")
    elif not (has_password or _links_in_doubt(reader) or reader.has_complained((*where, "server"))):
        message = "missing secret: give password, password_file or password_env"
        reader.complain((*where, "password"), message)


def _check_remote_parlors(config: Config, reader: Reader, own: set[str]) -> None:
    if config.remote_parlors and not (config.component or _links_in_doubt(reader)):
        reader.complain(("web", "parlors"), "parlors on other hosts need a `component:` here")
    for n, parlor in enumerate(config.remote_parlors):
        if parlor in own or config.is_on_component(parlor):
            reader.complain(("web", "parlors", n), f"{parlor} is an address of this host")


def _links_in_doubt(reader: Reader) -> bool:
    """What depends on these keys cannot be judged until they are put right."""
    return any(map(reader.has_complained, [("server",), ("component",), ("component", "domain")]))
