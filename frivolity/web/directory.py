"""Which addresses are this host's. A browser can name no others."""

import inspect
from pathlib import Path
from urllib.parse import quote

from frivolity.config.basics import GUEST_PREFIX
from frivolity.game.ruleset import load_ruleset
from frivolity.host.host import Host
from frivolity.parlor.parlor import Parlor
from frivolity.parlor.referee import Referee
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.web.limits import Denied
from frivolity.web.names import Names

STATIC = Path(__file__).with_name("static")
_ICONS = {path.stem for path in STATIC.glob("icons/*.svg")}


class Directory:
    def __init__(self, host: Host, names: Names) -> None:
        self._host = host
        self._names = names

    @property
    def parlors(self) -> list[Parlor]:
        return self._host.parlors

    def parlor(self, account: str) -> Parlor:
        tenant = self._host.tenants.get(account)
        if not isinstance(tenant, Parlor):
            raise Denied("That game is not offered here.")
        return tenant

    def table(self, table_id: str) -> Referee | None:
        found = (each.referees[table_id] for each in self.parlors if table_id in each.referees)
        return next(found, None)

    def administered_by(self, jid: str) -> dict[str, str]:
        """The role of each service, by JID, that lists this account as an admin."""
        tenants = self._host.tenants.values()
        return {each.jid: each.role for each in tenants if jids.bare(jid) in each.settings.admins}

    def domains(self) -> list[str]:
        """Where those who sign in may have their accounts."""
        config = self._host.config
        assert config.web
        accounts = filter(None, [config.operator, *config.services().values()])
        ours = (jids.domain(each.jid) for each in accounts if each.server == config.server)
        listed = dict.fromkeys(config.web.domains or ours)
        return [domain for domain in listed if not config.is_on_component(domain)]

    def is_guest(self, jid: str) -> bool:
        return jid.startswith(GUEST_PREFIX) and self._host.config.is_on_component(jid)

    def name(self, jid: str) -> str:
        """What to call a player who is not in the room, and so has no nick."""
        account = jids.bare(jid)
        if self.is_guest(account):
            return self._names.of(account)
        return "Bot" if account in self._host.tenants else jids.local(account) or account

    def view_folder(self, game: str) -> Path | None:
        is_offered = any(parlor.settings.game == game for parlor in self.parlors)
        return _view_folder(game) if is_offered else None

    def describe(self, parlor: Parlor, game: str = "") -> dict[str, Value]:
        """All that a page needs to offer a game. An old table's may not be its parlor's."""
        game = game or parlor.settings.game
        ruleset, folder = load_ruleset(game), self.view_folder(game)
        files = {
            key: f"/games/{quote(game)}/{name}" if folder and (folder / name).exists() else None
            for key, name in [("view", "view.js"), ("sheet", "view.css")]
        }
        return {
            **ruleset.declaration(),
            **files,
            "icon": f"/static/icons/{game}.svg" if game in _ICONS else None,
            "parlor": jids.bare(parlor.jid),
            "description": parlor.settings.description or ruleset.description,
            "has_bots": bool(ruleset.bots),
            "max_timeout": parlor.settings.max_timeout,
        }


def _view_folder(game: str) -> Path | None:
    folder = Path(inspect.getfile(load_ruleset(game).game)).parent
    return folder if (folder / "view.js").is_file() else None
