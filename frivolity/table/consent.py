"""Who has a say: in a suspended game, and over a seat that someone wants to share."""

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.table.table import Participant, Table


def is_out(table: Table, player: Participant) -> bool:
    """Whether someone's part in the game is over. Standing up or coming back does not undo that."""
    if not table.playing:
        return False
    seats = [player.seat] if player.seat else former_seats(table, player)
    return bool(seats) and set(seats) <= table.out_of_game


def former_seats(table: Table, player: Participant) -> list[str]:
    """The seats that a person has held in this game."""
    history = table.playing.history if table.playing and not player.is_bot else {}
    return [seat for seat, accounts in history.items() if jids.bare(player.jid) in accounts]


def is_intruder(table: Table, player: Participant) -> bool:
    """Whether they came during a suspension, while the game's own people are all away."""
    if not table.playing or player.held:
        return False
    own = [p for p in table.players.people_with_seats() if p.held and not is_out(table, p)]
    return bool(own) and not any(each.present for each in own)


def require_in_game(table: Table, player: Participant) -> None:
    if is_out(table, player):
        raise Fault.of("seat_is_out")


def require_no_intruder(table: Table, player: Participant) -> None:
    if is_intruder(table, player):
        raise Fault.of("wait_for_own_player")


def require_say(table: Table, player: Participant) -> None:
    """For any change to a table that is at rest."""
    require_in_game(table, player)
    require_no_intruder(table, player)


def require_not_fixed(table: Table) -> None:
    if table.playing and table.terms:
        raise Fault.of("fixed_under_terms")


def needed_to_share(table: Table, player: Participant, seat: str) -> list[Participant]:
    """Those of whom one must agree before a player takes this seat. None, if it is free."""
    candidates = table.players.seated() if table.playing else table.players.values()
    holders = [each for each in candidates if each.seat == seat]
    selves = [player, *table.players.same_person(player)]
    if not holders or any(each in selves for each in holders):
        return []
    people = [each for each in holders if not each.is_bot]
    return people or [each for each in table.players.people_with_seats() if each not in selves]


def asking_to_share(table: Table) -> dict[str, str]:
    """By JID, the seats that are asked for and still need someone's consent."""
    return {
        player.jid: seat
        for player in table.players.values()
        if (seat := player.asking_for) and needed_to_share(table, player, seat)
    }
