from contextlib import closing
from types import SimpleNamespace

import pytest
from argon2 import PasswordHasher, profiles
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from frivolity.config.loading import load_config
from frivolity.protocol.problems import Problem
from frivolity.site import acts, members, passwords
from frivolity.site.acts import Moderator
from frivolity.site.members import DAY
from frivolity.site.operations import Caller, Limits
from frivolity.site.people import People
from frivolity.site.sessions import ChangePassword, ResetPassword, Sessions, SignUp
from frivolity.site.visitors import Visitors
from frivolity.store.people import Kind
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

ANN, BOB, CY = (f"guest-{each}@games.example.org" for each in "abc")
PASSWORD = "correct horse"
CONFIG = """
component: {domain: games.example.org, secret: unused}
muc: rooms.example.org
web: {}
parlors: [{jid: rps@games.example.org, game: rps}]
"""


class Reactor(Clock):
    """Work for a thread waits until the test lets it run."""

    def __init__(self):
        super().__init__()
        self.advance(1000)
        self.work = []

    def getThreadPool(self):
        return self

    def callInThreadWithCallback(self, done, function):
        self.work.append((done, function))

    def callFromThread(self, function, *args):
        function(*args)

    def run(self, coroutine):
        outcome = []
        Deferred.fromCoroutine(coroutine).addBoth(outcome.append)
        while not outcome:
            done, function = self.work.pop()
            try:
                value = function()
            except Exception as error:
                done(False, error)
            else:
                done(True, value)
        if hasattr(outcome[0], "raiseException"):
            outcome[0].raiseException()
        return outcome[0]


class Club(People):
    """With the operations on sessions, each of which gives its token."""

    def __init__(self, folder, reactor):
        (path := folder / "club.yaml").write_text(CONFIG)
        config = self.config = load_config(path)
        self.store = Transactions(Store.open(folder))
        super().__init__(config, {}, self.store, reactor)
        self.passwords = passwords.Passwords(reactor, self)
        visitors = Visitors(config, self, SimpleNamespace(folder=None), None, None)
        self.resume_session = visitors.account_of
        self.sessions = Sessions(self, visitors, None, Limits(reactor, config.web), self.passwords)

    async def join(self, account, name, password, invitation):
        self.config.web.club.joining = "open" if invitation is None else "invitation"
        request = SignUp(password, name, invitation or "")
        return (await self.sessions.sign_up(Caller(guest=account), request)).token

    async def sign_in(self, account, password):
        return await self.passwords.do(account, password, members.start_session)

    async def change_password(self, account, old, new):
        request = ChangePassword(old, new)
        return (await self.sessions.change_password(Caller(account), request)).token

    async def reset_password(self, token, password):
        return (await self.sessions.reset_password(Caller(), ResetPassword(password, token))).token


@pytest.fixture
def reactor(monkeypatch):
    cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr(passwords, "PasswordHasher", lambda: cheap)
    return Reactor()


@pytest.fixture
def club(tmp_path, reactor):
    club = Club(tmp_path, reactor)
    club.startService()
    club.token = reactor.run(club.join(ANN, "Ann", PASSWORD, None))
    yield club
    club.stopService()
    assert not reactor.getDelayedCalls()


@pytest.fixture
def store(tmp_path, club):
    """As a command has it."""
    with closing(Store.open(tmp_path)) as store:
        yield store


@pytest.fixture
def operator(store, club):
    return Moderator(store, "", True, club.now)


def test_a_guest_becomes_a_member_at_the_same_address(club, store, reactor):
    assert not club.is_guest(f"{ANN}/web")
    assert club.is_guest(BOB)
    assert not club.is_guest("bob@example.org")
    assert reactor.run(club.find(" aNN")).account == ANN
    assert store.people.find_session(club.token, club.now)[0] == ANN


@pytest.mark.sqlite
def test_the_file_has_no_password_or_token(club, tmp_path):
    stored = b"".join(each.read_bytes() for each in tmp_path.iterdir())
    assert b"$argon2id$" in stored
    assert PASSWORD.encode() not in stored
    assert club.token.encode() not in stored


@pytest.mark.parametrize(
    ("account", "name", "password", "reason"),
    [
        (BOB, "\u0410nn", PASSWORD, "looks too much like one"),
        (BOB, "Bob", "short", "8 to 200"),
        (BOB, "Bob", "x" * 201, "8 to 200"),
        (BOB, "Bob", "control\x00", "invisible"),
        (ANN, "Other", PASSWORD, "already"),
    ],
)
def test_a_bad_join_changes_nothing(club, reactor, account, name, password, reason):
    with pytest.raises(Problem, match=reason):
        reactor.run(club.join(account, name, password, None))
    assert [each.name for each in reactor.run(club.search("", 9))] == ["Ann"]


def test_an_invitation_lasts_for_its_uses_and_its_days(club, operator, reactor):
    once, lasting = (operator.invite(uses, 1).partition("#")[2] for uses in (1, 5))
    reset = operator.reset(club.person(ANN)).partition("#")[2]
    with pytest.raises(Problem, match="taken"):
        reactor.run(club.join(BOB, "Ann", PASSWORD, once))
    reactor.run(club.join(BOB, "Bob", PASSWORD, once))
    reactor.advance(DAY)
    for token in (once, lasting, reset, ""):
        with pytest.raises(Problem, match="invitation"):
            reactor.run(club.join(CY, "Cy", PASSWORD, token))


def test_a_session_lasts_a_year_from_its_last_use(club, reactor):
    for days, account in [(300, ANN), (300, ANN), (366, "")]:
        reactor.advance(days * DAY)
        assert reactor.run(club.resume_session(club.token)) == account


def test_a_new_password_ends_the_other_sessions(club, store, reactor):
    with pytest.raises(Problem, match="wrong"):
        reactor.run(club.change_password(ANN, "wrong password", "caf\u00e9 au lait"))
    token = reactor.run(club.change_password(ANN, PASSWORD, "caf\u00e9 au lait"))
    assert [store.people.find_session(each, 0)[0] for each in (club.token, token)] == ["", ANN]
    with pytest.raises(Problem, match="wrong"):
        reactor.run(club.sign_in(ANN, PASSWORD))
    assert reactor.run(club.sign_in(ANN, "cafe\u0301 au lait"))


def test_a_password_that_changes_while_it_is_checked_signs_nobody_in(club, reactor):
    slow = Deferred.fromCoroutine(club.sign_in(ANN, PASSWORD))
    reactor.run(club.change_password(ANN, PASSWORD, "another password"))

    async def finish():
        return await slow

    with pytest.raises(Problem, match="wrong"):
        reactor.run(finish())


def test_only_the_latest_reset_link_works_and_only_once(club, store, operator, reactor):
    old, new = (operator.reset(club.person(ANN)).partition("#")[2] for _ in range(2))
    invitation = operator.invite(1, 1).partition("#")[2]
    reactor.run(club.reset_password(new, "another password"))
    assert store.people.find_session(club.token, club.now)[0] == ""
    for token in (old, new, invitation):
        with pytest.raises(Problem, match="expired or been used"):
            reactor.run(club.reset_password(token, PASSWORD))


def test_a_command_takes_effect_on_a_running_host_and_a_ban_ends_on_time(club, operator, reactor):
    told = []
    club.on_change.append(told.append)
    operator.ban(club.person(ANN), 2, "Rude.")
    club.store.wake_all()
    assert [each.account for each in told] == [ANN]
    assert club.is_banned(ANN)
    with pytest.raises(Problem, match="banned"):
        reactor.run(club.sign_in(ANN, PASSWORD))
    reactor.advance(2 * DAY)
    assert reactor.run(club.sign_in(ANN, PASSWORD))


def test_joining_does_not_end_a_mute(club, operator, reactor):
    operator.mute(club.person(BOB), 0, "")
    reactor.run(club.join(BOB, "Bob", PASSWORD, None))
    assert club.is_muted(BOB)


def test_a_deleted_member_leaves_no_name_and_cannot_return(club, store, operator, reactor):
    members.set_blocked(store, ANN, BOB, True)
    operator.remove(club.person(ANN))
    for seconds in (3600, 29 * DAY):
        reactor.advance(seconds)
        with pytest.raises(Problem, match="taken"):
            reactor.run(club.join(BOB, "ANN", PASSWORD, None))
    reactor.advance(2 * DAY)
    reactor.run(club.join(BOB, "Ann", PASSWORD, None))
    assert club.person(ANN)[1:3] == (Kind.DELETED, "")
    assert not club.is_guest(ANN)
    assert not store.people.find_session(club.token, club.now)[0]
    assert not store.people.blocked_by(ANN)
    assert store.outbox.waiting("corrections") == [("corrections", "anonymise", ANN, "")]
    with pytest.raises(Problem):
        reactor.run(club.join(ANN, "Back", PASSWORD, None))


def test_an_account_gets_its_short_name_only_if_nobody_has_one_like_it(store):
    accounts = ["ann@example.org", "bob@example.org", "bob@example.net"]
    for account in accounts:
        members.register_account(store, account, 5)
    assert [store.people.get(each).name for each in accounts] == ["", "bob", ""]


def test_what_a_moderator_cannot_do_and_all_that_is_done_is_logged(club, store, operator):
    ann, bob, other = club.person(ANN), club.person(BOB), club.person("mod@example.org")
    operator.appoint(other, True)
    moderator = Moderator(store, "second@example.org", False, club.now)
    moderator.mute(bob, 1, " Spam ")
    for refused in [
        lambda: moderator.mute(bob, 1, ""),
        lambda: moderator.unban(bob),
        lambda: moderator.ban(bob, -1, ""),
        lambda: moderator.ban(other, 1, ""),
        lambda: moderator.ban(club.person("second@example.org"), 1, ""),
        lambda: moderator.reset(ann),
        lambda: moderator.remove(ann),
        lambda: moderator.appoint(ann, True),
        lambda: operator.appoint(bob, True),
    ]:
        with pytest.raises(Problem):
            refused()
    assert [(*each[1:4], each.words) for each in store.moderation.acts(9)] == [
        ("second@example.org", "mute", BOB, "for 1 day: Spam"),
        ("", "promote", "mod@example.org", ""),
    ]


def test_a_report_has_its_context_is_made_once_and_is_bounded(club, store, operator):
    chat = [(BOB, str(number)) for number in range(30)]
    for index in (12, 12):
        acts.report(store, ANN, "table", chat, index, "Rude", club.now)
    (report,) = store.moderation.open_reports(9)
    assert [int(line.text) for line in report.lines] == list(range(2, 18))
    assert [line.text for line in report.lines if line.is_reported] == ["12"]
    with pytest.raises(Problem, match="10 reports"):
        for index in range(10):
            acts.report(store, ANN, "table", chat, index, "", club.now)
    operator.ban(club.person(BOB), 0, "")
    assert store.moderation.open_reports(9) == []


def test_new_reporters_cannot_store_reports_without_end(club, store, operator, monkeypatch):
    monkeypatch.setattr(acts, "MOST_OPEN_REPORTS_IN_ALL", 2)

    def report(number):
        acts.report(store, f"guest-{number}@x", "table", [(BOB, "Rude")], 0, "", club.now)

    report(1)
    report(2)
    with pytest.raises(Problem, match="Too many reports"):
        report(3)
    operator.dismiss(1)
    report(3)
    assert store.moderation.count_open_reports() == 2


def test_a_closed_report_goes_after_its_time_though_no_other_is_made(store, operator, reactor):
    acts.report(store, ANN, "table", [(BOB, "rude")], 0, "", operator.now)
    operator.dismiss(store.moderation.open_reports(1)[0].id)
    reactor.advance(89 * members.DAY)
    assert store.moderation.reports_by(ANN)
    reactor.advance(2 * members.DAY)
    assert not store.moderation.reports_by(ANN)
