"""Random play, and a search for leaks in more positions than `game check` has time for."""

from random import Random

from frivolity.game.ruleset import Ruleset
from frivolity.kit.check.secrecy import check_secrecy
from frivolity.table.match import Entry, Match, opening


def positions(game, seed, most_moves, **options):
    """The same match after each random move."""
    random, match = Random(seed), Match(Ruleset(game), tracks_positions=False)
    count = random.choice(game.seat_counts or [len(game.seats)])
    match.play(opening(options, game.seats[:count], f"seed{seed}"))
    for _ in range(most_moves):
        if match.context.result:
            return
        yield match
        seat = random.choice(match.waiting_for())
        match.play(Entry(0, seat, "play", random.choice(match.legal_moves(seat, 0)).args))


def look_for_leaks(game, seeds):
    """Raises the checker's `Flaw`. Later positions cost more, and so fewer are looked at."""
    for seed in seeds:
        random = Random(seed)
        for number, match in enumerate(positions(game, seed, 70)):
            if random.random() < 3 / (number + 3):
                check_secrecy(match, random)
