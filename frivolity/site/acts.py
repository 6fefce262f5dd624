"""Storing a report, or a moderator's act. Every act is logged in the same transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from frivolity.protocol.acts import particulars
from frivolity.protocol.problems import Problem
from frivolity.site import members
from frivolity.site.members import DAY, FOR_EVER
from frivolity.store.moderation import Act, Line, Report
from frivolity.store.outbox import CORRECTIONS, Item
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store

ANNOUNCED = "announced"
"""The store's signal of a new announcement."""
MAX_TEXT = 500
MAX_DAYS = 3650
MAX_USES = 1000
LINES_BEFORE, LINES_AFTER = 10, 5
MOST_OPEN_REPORTS = 10
"""From one person."""
MOST_OPEN_REPORTS_IN_ALL = 1000
"""Since a new cookie is a new person."""


def report(
    store: Store,
    reporter: str,
    table_id: str,
    chat: Sequence[tuple[str, str]],
    index: int,
    reason: str,
    now: float,
) -> None:
    """`chat` is the account and the text of each line that the reporter was sent."""
    subject = chat[index][0]
    first = max(index - LINES_BEFORE, 0)
    context = enumerate(chat[first : index + LINES_AFTER + 1], first)
    lines = [Line(account, text, number == index) for number, (account, text) in context]
    earlier = store.moderation.open_reports_by(reporter)
    if any(lines[index - first] in each.lines for each in earlier):
        return
    _add(store, Report(now, reporter, subject, _short(reason), table_id, lines))


def report_player(
    store: Store,
    reporter: str,
    subject: str,
    reason: str,
    now: float,
    table_id: str = "",
    chat: Sequence[tuple[str, str]] = (),
) -> None:
    """From a seat, with the end of its table's chat, or from a profile."""
    if not (reason := _short(reason)):
        raise Problem("report_reason")
    lines = [Line(account, text, False) for account, text in chat[-LINES_BEFORE - LINES_AFTER :]]
    earlier = store.moderation.open_reports_by(reporter)
    if not any((each.subject, each.reason) == (subject, reason) for each in earlier):
        _add(store, Report(now, reporter, subject, reason, table_id, lines))


def _add(store: Store, report: Report) -> None:
    if report.subject == report.reporter:
        raise Problem("report_yourself")
    if len(store.moderation.open_reports_by(report.reporter)) >= MOST_OPEN_REPORTS:
        raise Problem("too_many_own_reports", {"most": MOST_OPEN_REPORTS})
    if store.moderation.count_open_reports() >= MOST_OPEN_REPORTS_IN_ALL:
        raise Problem("too_many_reports")
    store.moderation.add_report(report)


@dataclass(frozen=True)
class Moderator:
    """Someone's powers, for one transaction. An act that would change nothing is refused."""

    store: Store
    account: str
    """Empty for the operator's commands."""
    is_operator: bool
    now: float

    def do(self, verb: str, target: Person, days: float = 0, reason: str = "") -> str | None:
        """Any of the acts on a person, by its name in the log."""
        acts: dict[str, Callable[[], str | None]] = {
            "mute": lambda: self.mute(target, days, reason),
            "unmute": lambda: self.unmute(target),
            "ban": lambda: self.ban(target, days, reason),
            "unban": lambda: self.unban(target),
            "promote": lambda: self.appoint(target, True),
            "demote": lambda: self.appoint(target, False),
            "make_organiser": lambda: self.let_organise(target, True),
            "unmake_organiser": lambda: self.let_organise(target, False),
            "reset": lambda: self.reset(target),
            "remove": lambda: self.remove(target),
        }
        return acts[verb]()

    def mute(self, target: Person, days: float, reason: str) -> None:
        """For ever, if `days` is 0."""
        person = self._subject(target)
        if person.muted_until > self.now:
            raise Problem("muted_already")
        self._sanction("mute", person._replace(muted_until=self._until(days)), days, reason)

    def unmute(self, target: Person) -> None:
        person = self._subject(target, even_deleted=True)
        if person.muted_until <= self.now:
            raise Problem("not_muted")
        self._change("unmute", person._replace(muted_until=0))

    def ban(self, target: Person, days: float, reason: str) -> None:
        """For ever, if `days` is 0."""
        person = self._subject(target)
        if person.banned_until > self.now:
            raise Problem("banned_already")
        self.store.tokens.revoke_all(person.account)
        self._sanction("ban", person._replace(banned_until=self._until(days)), days, reason)

    def unban(self, target: Person) -> None:
        person = self._subject(target, even_deleted=True)
        if person.banned_until <= self.now:
            raise Problem("not_banned")
        self._change("unban", person._replace(banned_until=0))

    def dismiss(self, report_id: int) -> None:
        if not (subject := self.store.moderation.close_report(report_id)):
            raise Problem("report_closed")
        self._log("dismiss", subject, particulars(report=report_id))

    def void(self, parlor: str, game_id: str, reason: str) -> None:
        self.store.outbox.post(Item(CORRECTIONS, "void_game", game_id, parlor))
        self._log("void", "", particulars(parlor=parlor, game=game_id, reason=_short(reason)))

    def announce(self, words: str) -> None:
        """The latest in the log is the one that stands."""
        self._log("announce", "", _short(words))
        self.store.signals.add(ANNOUNCED)

    def invite(self, uses: int, days: float) -> str:
        """Returns the link's path."""
        if not 1 <= uses <= MAX_USES:
            raise Problem("invitation_uses", {"most": MAX_USES})
        self._log("invite", "", particulars(uses=uses, days=days))
        return f"/join#{self.store.people.add_link('', uses, self._until(days))}"

    # These would let one take over or destroy a membership, so they are the operator's alone.

    def reset(self, target: Person) -> str:
        """Returns the link's path."""
        self._log("reset", self._member(target).account)
        return members.reset_path(self.store, target.account, self.now)

    def remove(self, target: Person) -> None:
        self._log("remove", self._member(target).account)
        members.delete(self.store, target.account)

    def appoint(self, target: Person, is_moderator: bool) -> None:
        self._require_operator()
        person = self._subject(target)
        if person.kind == Kind.GUEST:
            raise Problem("guest_moderator")
        if person.is_moderator == is_moderator:
            raise Problem("moderator_already" if is_moderator else "not_a_moderator")
        act = "promote" if is_moderator else "demote"
        self._change(act, person._replace(is_moderator=is_moderator))

    def let_organise(self, target: Person, is_organiser: bool) -> None:
        self._require_operator()
        person = self._subject(target)
        if person.kind == Kind.GUEST:
            raise Problem("guest_organiser")
        if person.is_organiser == is_organiser:
            raise Problem("organiser_already" if is_organiser else "not_an_organiser")
        act = "make_organiser" if is_organiser else "unmake_organiser"
        self._change(act, person._replace(is_organiser=is_organiser))

    def _require_operator(self) -> None:
        if not self.is_operator:
            raise Problem("operator_only")

    def _member(self, target: Person) -> Person:
        self._require_operator()
        if (person := self._subject(target)).kind != Kind.MEMBER:
            raise Problem("not_a_member")
        return person

    def _subject(self, target: Person, even_deleted: bool = False) -> Person:
        person = self.store.people.get(target.account) or target
        if person.account == self.account:
            raise Problem("moderate_yourself")
        if person.kind == Kind.DELETED and not even_deleted:
            raise Problem("membership_deleted")
        if person.is_moderator:
            self._require_operator()
        return person

    def _until(self, days: float) -> float:
        if not 0 <= days <= MAX_DAYS:
            raise Problem("days_range", {"most": MAX_DAYS})
        return self.now + days * DAY if days else FOR_EVER

    def _sanction(self, act: str, person: Person, days: float, reason: str) -> None:
        self._change(act, person, particulars(days=days, reason=_short(reason)))
        self.store.moderation.close_reports_about(person.account)

    def _change(self, act: str, person: Person, detail: str = "") -> None:
        self.store.people.keep(person)
        self._log(act, person.account, detail)

    def _log(self, act: str, subject: str, detail: str = "") -> None:
        self.store.moderation.log(Act(self.now, self.account, act, subject, detail))


def _short(typed: str) -> str:
    if len(text := typed.strip()) > MAX_TEXT:
        raise Problem("text_length", {"most": MAX_TEXT})
    return text
