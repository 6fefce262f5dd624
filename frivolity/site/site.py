"""The site's features, each handed what it needs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.internet.threads import deferToThread

from frivolity.config.basics import Account
from frivolity.config.host import Config
from frivolity.i18n import Words
from frivolity.notices.channels import Channels
from frivolity.runtime.scheduling import Alarm, Loop
from frivolity.runtime.services import MultiService
from frivolity.site.acts import ANNOUNCED
from frivolity.site.admin import Admin
from frivolity.site.challenges import Challenges
from frivolity.site.connections import Connection
from frivolity.site.devices import Devices
from frivolity.site.directory import Directory
from frivolity.site.exports import Exports
from frivolity.site.finished_games import FinishedGames
from frivolity.site.history import History
from frivolity.site.holidays import Holidays
from frivolity.site.lobby import Lobby
from frivolity.site.member_imports import MemberImports
from frivolity.site.moderation import Moderation, TableLink
from frivolity.site.my_games import MyGames
from frivolity.site.notices import Notices
from frivolity.site.operations import Limits, Operations
from frivolity.site.pairing import Pairing
from frivolity.site.parlors import Parlors
from frivolity.site.passwords import Passwords
from frivolity.site.people import People
from frivolity.site.profiles import OwnProfile, Profiles
from frivolity.site.program_play import ProgramPlay
from frivolity.site.programs import Program, Programs
from frivolity.site.roster import Roster
from frivolity.site.sessions import Sessions
from frivolity.site.site_client import Corrections, SiteClient
from frivolity.site.table_hosts import TableHosts
from frivolity.site.tables import Tables
from frivolity.site.tokens import Tokens
from frivolity.site.tournaments.director import Directors
from frivolity.site.tournaments.features import tournament_features
from frivolity.site.tournaments.journals import Journals
from frivolity.site.visitors import Identity, Visitors
from frivolity.site.welcomes import Welcomes
from frivolity.store.database import StoreError
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.xmpp.links import Network

PAUSE_SECONDS = 0.002
"""Between the steps of long work, in which a move can go all its way."""


class Site(MultiService):
    def __init__(
        self,
        config: Config,
        clock: IReactorTime,
        accounts: Mapping[str, Account],
        network_of: Callable[[Account], Network],
        people: People,
        channels: Channels,
        store: Transactions[Store],
        key: bytes,
    ) -> None:
        """`accounts` has the settings of each running service, by bare JID, and may change.

        `key` is a secret that the club's hosts share.
        """
        super().__init__()
        assert config.web
        settings, bookkeeper, jid = config.web, config.bookkeeper_jid, config.site_jid
        first = None if config.component else next(iter(accounts.values()), None)
        network = network_of(replace(first, jid=jid) if first else Account(jid))
        channels.screens = people.screens
        channels.on_change = partial(people.topics.changed, "notices")
        network.local.on_change.append(partial(people.topics.changed, "services"))
        self.people = people
        directory = Directory(
            accounts, people.remote_parlors, clock, peers := store.peers, network.local.receivers
        )
        network.local.on_change.append(directory.review_links)
        directory.on_table_change.append(lambda parlor, change: people.topics.changed("services"))
        self.client = client = SiteClient(
            jid, network, people, directory, [*settings.parlors, bookkeeper]
        )
        self.limits = limits = Limits(clock, settings)
        self.parlors = parlors = Parlors(directory, client)
        self.visitors = visitors = Visitors(config, people, parlors, network, network_of)
        passwords = Passwords(clock, people)
        lobby = Lobby(parlors, people, clock)
        common = people, visitors, parlors, limits
        self._tables = tables = Tables(*common, bool(config.component))
        history = History(*common, bookkeeper, client)
        challenges = Challenges(*common, tables, lobby, settings.tables_per_address, key)
        self._pairing = Pairing(*common, challenges, Alarm(clock))
        self._moderation = Moderation(people, settings.site_url, settings.guests, self._tables_of)
        profile, my_games = (
            OwnProfile(*common, channels),
            MyGames(*common, tables, history, challenges),
        )
        hooks = self.connect, self.disconnect
        self.programs = Programs(*common, tables, clock, settings.sessions, *hooks)
        self._play = ProgramPlay(*common, self.programs, tables, challenges, my_games, profile)
        journals = Journals(people, deferToThread)
        pause = partial(deferLater, clock, PAUSE_SECONDS)
        imports = MemberImports(people, config, pause, pause)
        self.operations = Operations(
            people,
            limits,
            Sessions(*common, passwords),
            Profiles(people),
            Holidays(*common),
            FinishedGames(*common),
            Notices(*common, passwords, channels, clock),
            Devices(*common, channels.push),
            *(profile, my_games, self._play),
            Tokens(people, settings.site_url, config.component.domain if config.component else ""),
            imports,
            Roster(people, settings, self._moderation, pause, pause),
            Admin(*common),
            Exports(people, clock),
            *tournament_features(people, journals, limits),
            *(lobby, tables, tables.moves, history, challenges, self._pairing, self._moderation),
        )
        corrections = Corrections(client, bookkeeper, store)
        people.on_delete.append(self._erase_name)
        if peers.is_cluster:
            limits.share(peers)
            self.operations.other_hosts = TableHosts(self.operations, people)
        for child in (client, history, directory, visitors, lobby, self._pairing, self.programs):
            child.setServiceParent(self)
        announcing = Loop("announcement", clock, self._moderation.read_announcement, StoreError)
        announcing.setServiceParent(self)
        store.listen(ANNOUNCED, announcing.wake)
        for work in (
            corrections,
            Loop("old imports", clock, imports.discard_abandoned, StoreError),
            Welcomes(people, channels, settings.club, clock),
            Directors(people, journals, client, clock),
        ):
            peers.when_leading(work).setServiceParent(self)

    async def call_as(
        self,
        program: Program,
        network: str,
        name: str,
        fields: dict[str, Any],
        connection: Connection | None = None,
        words: Words | None = None,
    ) -> Any:
        """An operation, for a program that `programs.identify` has found."""
        caller = replace(self.programs.caller(program, network, connection), words=words or Words())
        return await self.operations.call(name, caller, await self._play.with_addresses(fields))

    def give_up_shards(self) -> None:
        self._tables.give_up_shards()

    def connect(self, connection: Connection, who: Identity) -> None:
        self.visitors.connect(connection, who)
        self._moderation.announce_to(connection)
        self.people.topics.changed("people", connection.account)

    def disconnect(self, connection: Connection) -> None:
        self._pairing.withdraw(connection)
        self.people.presence.show(connection, "")
        self.visitors.disconnect(connection)
        self.people.topics.changed("people", connection.account)

    def _erase_name(self, account: str, table_ids: set[str], reword: Callable[[str], str]) -> None:
        for session in list(chain(*self.visitors.needs.by_table.values())):
            if session.id in table_ids or account in session.named:
                session.erase_name(account, reword)

    def _tables_of(self, account: str) -> list[TableLink]:
        visitors = self.visitors.by_account.get(account, ())
        sessions = (each for visitor in visitors for each in visitor.sessions().values())
        return [TableLink(each.id, each.summary["name"]) for each in sessions]
