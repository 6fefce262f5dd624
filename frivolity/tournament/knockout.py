"""A seeded knockout. The bracket is worked out from the games, so it follows a correction."""

from collections import defaultdict

from msgspec import Struct

from frivolity.protocol.problems import Problem
from frivolity.tournament.model import Game, Over, Result, Round, Settings, Tournament
from frivolity.tournament.scoring import points_of


class Match(Struct):
    players: list[str]
    """The better seed first. With fewer than two, it is a bye or waits for the stage before."""
    points: list[float]
    games: int = 0
    is_decided: bool = False
    winner: str | None = None
    """A decided match has none if neither player came."""


def bracket(tournament: Tournament) -> list[list[Match]]:
    """Each stage's matches. The winners of two neighbours meet in the next."""
    seeds = {entrant.id: seed for seed, entrant in enumerate(tournament.seeded())}
    ids, order = list(seeds), [0]
    while len(order) < len(ids):
        order = [it for seed in order for it in (seed, 2 * len(order) - 1 - seed)]
    games = defaultdict(list)
    for game in tournament.games():
        games[frozenset(game.players)].append(game)
    stage = [Match([], [], 0, True, ids[it] if it < len(ids) else None) for it in order]
    stages = []
    while len(stage) > 1:
        feeders, stage = zip(stage[::2], stage[1::2], strict=True), []
        for two in feeders:
            players = sorted((it.winner for it in two if it.winner), key=seeds.__getitem__)
            match = Match(players, [0.0] * len(players))
            if len(players) == 2:
                _play(match, games[frozenset(players)], tournament.settings)
            elif all(it.is_decided for it in two):
                match.is_decided, match.winner = True, next(iter(players), None)
            stage.append(match)
        stages.append(stage)
    return stages


def pair(tournament: Tournament) -> Round | Over:
    """The next game of each open match in the earliest open stage. The seats alternate."""
    for stage in bracket(tournament):
        games = []
        for match in stage:
            if not match.is_decided:
                absent = [it for it in match.players if tournament.entrants[it].is_withdrawn]
                players = match.players[::-1] if match.games % 2 else match.players
                games.append(Game(players, Result(absent=absent) if absent else None))
        if games:
            byes = [it.players[0] for it in stage if len(it.players) == 1]
            return Round("bracket", games, [] if tournament.rounds else byes)
    return Over("complete")


def require_decided(tournament: Tournament) -> None:
    if not isinstance(pair(tournament), Over):
        raise Problem("knockout_played_on")


def stages_reached(tournament: Tournament) -> dict[str, int]:
    reached = dict.fromkeys(tournament.entrants, 0)
    for number, stage in enumerate(bracket(tournament), 1):
        reached.update({match.winner: number for match in stage if match.winner})
    return reached


def _play(match: Match, games: list[Game], settings: Settings) -> None:
    for game in games:
        if game.result is None:
            return
        points = points_of(settings, game)
        match.points = [
            had + points[it] for had, it in zip(match.points, match.players, strict=True)
        ]
        match.games += 1
        lead = match.points[0] - match.points[1]
        if game.result.absent:
            match.winner = next((it for it in match.players if it not in game.result.absent), None)
        elif abs(lead) > max(settings.match_games - match.games, 0):
            match.winner = match.players[lead < 0]
        elif match.games >= settings.match_games + settings.playoff_games:
            match.winner = match.players[0]
        else:
            continue
        match.is_decided = True
        return
