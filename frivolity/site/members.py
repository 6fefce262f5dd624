"""Membership: joining, sessions, one-time links, blocks and leaving.

Each function that takes the store is the work of one transaction.
"""

import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress

from frivolity.protocol import jids
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import w3c
from frivolity.site import names
from frivolity.store.erasure import erase_member
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store

DAY = 86400
RESET_SECONDS = 2 * DAY
FIRST_LINK_SECONDS = 14 * DAY
MOST_BLOCKED = 200
NAME_HELD_SECONDS = 30 * DAY
"""After a deletion, so that nobody passes for the one who has just left."""
FOR_EVER = 1e11
"""As a Unix time, in the sixth millennium."""


def stranger(account: str, is_site_address: Callable[[str], bool]) -> Person:
    """Someone of whom nothing is stored."""
    return Person(account, Kind.GUEST if is_site_address(account) else Kind.ACCOUNT)


def find(store: Store, typed: str, is_site_address: Callable[[str], bool]) -> Person | None:
    """By name, or by address. Phones and spreadsheets curl an apostrophe, and others do not."""
    if "@" not in typed:
        spellings = dict.fromkeys(
            [typed, typed.replace("\u2019", "'"), typed.replace("'", "\u2019")]
        )
        return next(filter(None, map(store.people.named, map(names.folded, spellings))), None)
    if not jids.is_valid(account := jids.bare(jids.normalize(typed.strip()))):
        return None
    return store.people.get(account) or stranger(account, is_site_address)


def require_free_name(store: Store, name: str) -> None:
    keys = names.keys(name)
    if store.people.resembling(keys) or store.moderation.held_among(keys):
        raise Problem("name_taken")


def require_invitation(store: Store, token: str, now: float) -> None:
    if store.people.link(token, now) != "":
        raise Problem("invitation_needed")


def join(store: Store, guest: Person, name: str, password_hash: str, now: float) -> str:
    """Returns the token of a first session. A mute stays with the address."""
    person = store.people.get(guest.account) or guest
    if person.kind != Kind.GUEST:
        raise Problem("joined_already")
    require_not_banned(person, now)
    _name(store, person._replace(kind=Kind.MEMBER, joined=now), name)
    return set_password(store, person.account, password_hash, now)


def add(store: Store, prefix: str, domain: str, name: str, now: float) -> Person:
    """A member at a new address, who has no password yet."""
    person = Person(new_address(prefix, domain), Kind.MEMBER, name, now)
    _name(store, person, name)
    return person


def new_address(prefix: str, domain: str) -> str:
    return f"{prefix}{secrets.token_hex(10)}@{domain}"


def rename(store: Store, person: Person, name: str) -> None:
    """The new name may look like their old one, which is free at once."""
    store.people.set_name_keys(person.account, None)
    _name(store, person, name)


def register_account(store: Store, account: str, now: float) -> None:
    """An XMPP account that signs in goes by the first part of its address, if that is free."""
    person = store.people.get(account) or Person(account, Kind.ACCOUNT)
    require_not_banned(person, now)
    if not person.joined:
        store.people.keep(person := person._replace(joined=now))
        with suppress(Problem):
            _name(store, person, names.checked(jids.local(account)))


def require_not_banned(person: Person, now: float) -> None:
    if person.banned_until > now:
        raise ban_problem(person)


def ban_problem(person: Person) -> Problem:
    if person.banned_until == FOR_EVER:
        return Problem("banned")
    day, _, time = w3c(person.banned_until).partition("T")
    return Problem("banned_until", {"day": day, "time": time[:5]})


def inherit_mute(store: Store, account: str, earlier: Iterable[Person]) -> None:
    """From whoever else the same browser has been."""
    person = store.people.get(account)
    until = max((each.muted_until for each in earlier), default=0)
    if person and until > person.muted_until:
        store.people.keep(person._replace(muted_until=until))


def delete(store: Store, account: str) -> None:
    if (person := store.people.get(account)) and person.name:
        store.moderation.hold_name(names.keys(person.name))
    erase_member(store, account, names.DELETED)


def start_session(store: Store, account: str, now: float) -> str:
    return store.people.start_session(account, now)


def set_password(store: Store, account: str, password_hash: str, now: float) -> str:
    """Ends every session, and returns the token of a new one."""
    store.people.set_password_hash(account, password_hash)
    return start_session(store, account, now)


# One-time links.


def reset_path(store: Store, account: str, now: float) -> str:
    """It takes the place of any earlier one. After a `#`, the token reaches no proxy's log."""
    store.people.drop_reset_links(account)
    return f"/reset#{store.people.add_link(account, 1, now + RESET_SECONDS)}"


def first_link_path(store: Store, account: str, now: float) -> str:
    """Earlier ones stay, since a member may get one by mail and another on paper."""
    return f"/reset#{store.people.add_link(account, 1, now + FIRST_LINK_SECONDS)}"


def account_to_reset(store: Store, token: str, now: float) -> str:
    if not (account := store.people.link(token, now)):
        raise Problem("link_expired")
    return account


# Blocks.


def set_blocked(store: Store, blocker: str, other: str, is_blocked: bool) -> None:
    people = store.people
    if not is_blocked:
        people.unblock(blocker, other)
    elif other == blocker:
        raise Problem("block_yourself")
    elif len(people.blocked_by(blocker)) >= MOST_BLOCKED:
        raise Problem("too_many_blocks", {"most": MOST_BLOCKED})
    else:
        people.block(blocker, other)


def _name(store: Store, person: Person, name: str) -> None:
    require_free_name(store, name)
    store.people.keep(person._replace(name=name))
    store.people.set_name_keys(person.account, names.keys(name))
