"""A round robin for two seats. Those who began it follow Berger's tables."""

from collections import Counter
from itertools import combinations

from frivolity.tournament.model import Game, Over, Pair, Result, Round, Tournament


def pair(tournament: Tournament) -> Round | Over:
    """A late entrant's games are fitted in where both are free, or in rounds after the last."""
    cycles, active = tournament.settings.cycles, set(tournament.active())
    seeds = tournament.seeded()
    starters = [entrant.id for entrant in seeds if not entrant.joined]
    apart = tournament.kept_apart()
    pairs = [it for it in _berger(starters, len(tournament.rounds), cycles) if it not in apart]
    busy = {player for it in pairs for player in it}
    if len(starters) < len(seeds):
        had = Counter((game.players[0], game.players[1]) for game in tournament.games())
        for (i, a), (j, b) in combinations(enumerate(seeds), 2):
            if not (a.joined or b.joined) or a.id in busy or b.id in busy:
                continue
            first = (a.id, b.id) if (i + j) % 2 else (b.id, a.id)
            times = had[a.id, b.id] + had[b.id, a.id]
            if times < cycles and first not in apart:
                pairs.append((first[1], first[0]) if had[first] else first)
                busy.update(first)
    if not pairs and not _berger(starters, len(tournament.rounds), cycles):
        return Over("complete")
    games = [Game(list(it)) for it in pairs]
    for game in games:
        if absent := [player for player in game.players if player not in active]:
            game.result = Result(absent=absent)
    return Round("rotation", games)


def _berger(players: list[str], paired: int, cycles: int) -> list[Pair]:
    """The round after `paired`. A second cycle has the first one's games with the seats swapped."""
    turning = len(players) - 1 + len(players) % 2
    cycle, number = divmod(paired, turning)
    if cycle >= cycles:
        return []
    first = number * (turning + 1) // 2 % turning
    places = [(turning, first) if number % 2 else (first, turning)]
    places += [
        ((first + it) % turning, (first - it) % turning) for it in range(1, turning // 2 + 1)
    ]
    return [
        (players[b], players[a]) if cycle else (players[a], players[b])
        for a, b in places
        if max(a, b) < len(players)
    ]
