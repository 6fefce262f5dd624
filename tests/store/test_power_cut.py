"""Power cuts, which drop every write that has not been synced."""

from contextlib import ExitStack, closing
from random import Random
from typing import NamedTuple

import pytest
from twisted.internet.defer import Deferred

from frivolity.runtime.files import write_private
from frivolity.site import members
from frivolity.store.backup import back_up, restore
from frivolity.store.database import lock_folder
from frivolity.store.people import Kind, Person
from frivolity.store.stores import COOKIE_KEY
from frivolity.store.tables import Store
from tests.host.rig import ANN, BOB, Rig
from tests.store.disk import Disk, lay_out

pytestmark = pytest.mark.sqlite

CUTS, GAMES = 200, 6
KEEPER = "keeper@games.test/volity"
OK = ["volity.ok"]


class Cut(NamedTuple):
    image: dict
    moves: list
    """Those that had been answered, as the game's id and the cell."""
    records: list
    """The ids of the games that the bookkeeper had shown."""
    members: list
    guests: list


class Evening:
    """Games are played and people join, at random moments among the syncs."""

    def __init__(self, home, disk, **keys):
        self.random, self.disk, self.cuts = Random(7), disk, []
        self.moves, self.records, self.members, self.guests = [], [], [], []
        self.rig = r = Rig(home, "tictactoe", bookkeeper={"jid": KEEPER}, **keys).seat_two()
        self.store = r.stores.store
        self.key = r.stores.cookie_key()
        self.books = r.host.supervisor.by_account["keeper@games.test"]
        r.threads.is_holding, disk.before_sync = True, self.cut
        for _ in range(GAMES):
            self.play()
        for _ in range(10):  # The last record is still on its way.
            self.step()
        while r.threads.held:
            self.step()
        r.threads.is_holding, disk.before_sync = False, lambda path: None
        r.host.stopService()
        r.turn()

    def cut(self, path=None):
        told = self.moves, self.records, self.members, self.guests
        self.cuts.append(Cut(self.disk.image(), *map(list, told)))

    def step(self):
        if self.random.random() < 0.2:
            self.join(len(self.cuts))
        if held := self.rig.threads.held:
            self.rig.threads.release(self.random.randrange(len(held)))
        self.rig.turn(0.1)
        for stanza in [each for each in self.rig.others if "@games.test" in each.get("to")]:
            self.rig.others.remove(stanza)
            self.rig.wire.deliver(stanza, None)
        shown = self.books.read(lambda records: [each["game_id"] for each in records.search()])
        Deferred.fromCoroutine(shown).addCallback(self.records.extend)
        self.cut()

    def join(self, number):
        guest, name = Person(f"guest-{number}@games.test", Kind.GUEST), f"Player {number}"
        joined = self.store.run(lambda store: members.join(store, guest, name, "hash", 0))
        joined.addCallback(lambda _: self.members.append(guest.account))
        named = self.store.run(lambda store: store.guests.keep(guest.account, name))
        named.addCallback(lambda _: self.guests.append(guest.account))

    def call(self, sender, method, *args):
        replies = self.rig.begin(sender, self.rig.referee, method, *args)
        while not replies:
            self.step()
        return replies[0]

    def play(self):
        for jid in (ANN, BOB):
            assert self.call(jid, "volity.ready") == OK
        while self.call(ANN, "volity.get_info")[1]["state"] != "active":
            self.step()
        game_id = self.call(ANN, "frivolity.get_game")[1]["id"]
        for turn, cell in enumerate(self.random.sample(range(9), 9)):
            assert self.call((ANN, BOB)[turn % 2], "game.mark", cell) == OK
            self.moves.append((game_id, cell))
            self.cut()
            if self.call(ANN, "volity.get_info")[1]["state"] != "active":
                return


def faults_after(cut, key, folder):
    """Opens what is left as a host would, and yields what is wrong with it."""
    with ExitStack() as stack:
        stack.enter_context(lock_folder(folder))
        store = stack.enter_context(closing(Store.open(folder)))
        records = store.records
        if (folder / COOKIE_KEY).read_bytes() != key:
            yield "the cookie key has changed"
        journals = {game_id: store.journal(game_id) for game_id in dict(cut.moves)}
        for game_id, cell in cut.moves:
            if ["mark", [cell]] not in [entry[2:4] for entry in journals[game_id]]:
                yield "a move is lost"
        ended = {each.id: each.record["winners"] for each in store.finished_games(GAMES)}
        kept = {each["game_id"]: each["winners"] for each in records.search()}
        waiting = dict(store.undelivered("parlor@games.test"))
        if set(cut.records) - set(kept) or set(ended) - set(kept) - set(waiting):
            yield "a record is lost"
        if kept.items() != {each: ended.get(each) for each in kept}.items():
            yield "the bookkeeper and the parlor disagree"
        if not all(store.people.password_hash(account) for account in cut.members):
            yield "a member is lost"
        if set(cut.guests) - set(store.guests.all()):
            yield "a guest's name is lost"


def faults_of(tmp_path, cuts, **keys):
    (home := tmp_path / "home").mkdir()
    with Disk(home).watched() as disk:
        evening = Evening(home, disk, **keys)
    assert len(set(evening.records)) == GAMES and len(evening.members) > 10
    found = set()
    (left := tmp_path / "left").mkdir()
    for number, cut in enumerate(evening.random.sample(evening.cuts, cuts)):
        folder = lay_out(cut.image, left / str(number))
        found |= set(faults_after(cut, evening.key, folder / "var"))
    return found


def test_by_default_nothing_that_was_answered_is_lost_and_no_two_parts_disagree(tmp_path):
    assert faults_of(tmp_path, CUTS) == set()


def test_the_same_cuts_do_lose_what_is_not_synced(tmp_path):
    assert faults_of(tmp_path, 10, durability="crash") >= {"a move is lost", "a member is lost"}


def test_a_key_is_on_the_disk_once_it_is_written_and_so_are_its_folders(tmp_path):
    with Disk(tmp_path).watched() as disk:
        write_private(tmp_path / "var" / "web" / "key", b"secret")
        assert {str(path): each for path, each in disk.image().items()} == {
            "var/web/key": b"secret"
        }


def test_a_backup_and_a_restore_are_on_the_disk_once_they_have_returned(tmp_path):
    (home := tmp_path / "home").mkdir()
    with Disk(home).watched() as disk:
        with lock_folder(home / "var"), closing(Store.open(home / "var")) as store:
            store.guests.keep(ANN, "Ann")
        write_private(home / "var" / COOKIE_KEY, b"key")
        back_up(home / "var", home / "backups" / "monday")
        backed_up = disk.image()
        restore(home / "backups" / "monday", home / "new")
        restored = disk.image()
    restore(lay_out(backed_up, tmp_path / "a") / "backups" / "monday", tmp_path / "a" / "new")
    for folder in (tmp_path / "a" / "new", lay_out(restored, tmp_path / "b") / "new"):
        with closing(Store.open(folder)) as store:
            assert store.guests.all() == {ANN: "Ann"}
        assert (folder / COOKIE_KEY).read_bytes() == b"key"
