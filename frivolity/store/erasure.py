"""Deleting a member from every part of the store, in the caller's one transaction."""

import re
from collections.abc import Callable

from frivolity.store.outbox import CORRECTIONS, Item
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store


def erase_member(store: Store, account: str, stand_in: str) -> None:
    """The address stays, with its sanctions: its games show no name, and nobody takes it over."""
    people = store.people
    if (person := people.get(account)) and person.name:
        reword = replacing(person.name, stand_in)
        for table_id, number, words in store.seats.lines_near(account):
            if (reworded := reword(words)) != words:
                store.seats.reword(table_id, number, reworded)
        store.moderation.reword_about(account, reword)
        store.tournaments.erase_chat(account, reword)
    store.tokens.revoke_all(account)
    store.tokens.drop_owner(account)
    for bot in store.tokens.bots_of(account):
        erase_member(store, bot, stand_in)
    muted, banned = (person.muted_until, person.banned_until) if person else (0, 0)
    people.keep(Person(account, Kind.DELETED, muted_until=muted, banned_until=banned))
    people.set_name_keys(account, None)
    people.set_password_hash(account, None)
    for blocked in people.blocked_by(account):
        people.unblock(account, blocked)
    for medium in store.notices.channels(account):
        store.notices.drop(account, medium)
    store.guests.erase(account)
    store.holidays.erase(account)
    store.records.anonymise(account)
    # The bookkeeper may have another database.
    store.outbox.post(Item(CORRECTIONS, "anonymise", account))


def replacing(name: str, stand_in: str) -> Callable[[str], str]:
    """In any case, but not as part of a longer word."""
    pattern = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    return lambda text: pattern.sub(lambda _: stand_in, text)
