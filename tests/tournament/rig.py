import random

from frivolity.protocol.problems import Problem
from frivolity.tournament import changes
from frivolity.tournament.model import Over, Result, Settings, Tournament
from frivolity.tournament.pairing import next_step


def no_engine(trf):
    return None


def field(players, format, **settings):
    """`p1` is the top seed."""
    tournament = Tournament(Settings(format=format, **settings))
    for number in range(1, players + 1):
        changes.enter(tournament, f"p{number}", f"Player {number}", 2500 - number)
    return tournament


def pair(tournament, dutch=no_engine):
    tournament.rounds.append(next_step(tournament, dutch))
    return tournament.rounds[-1]


def seeds_win(tournament):
    for game in tournament.in_play():
        order = sorted(game.players, key=lambda it: int(it[1:]))
        changes.record(tournament, game, Result([[it] for it in order]))


def any_result(game, chance, upsets):
    players = chance.sample(game.players, len(game.players))
    if chance.random() < upsets / 4:
        return Result(absent=players[: chance.randint(1, 2)])
    return Result([players] if chance.random() < 0.25 else [[it] for it in players])


def upset(tournament, chance):
    """Somebody enters late, leaves or returns."""
    player = chance.choice(list(tournament.entrants))
    new = f"p{len(tournament.entrants) + 1}"
    try:
        match chance.randrange(3):
            case 0:
                changes.enter(tournament, new, new, chance.randrange(2000, 2600))
            case 1:
                changes.withdraw(tournament, player)
            case 2:
                changes.enter(tournament, player, player)
    except Problem as problem:
        assert problem.code in ("entries_closed", "tournament_full")


def play_out(tournament, seed=0, upsets=0.0, dutch=no_engine, check=lambda round_: None):
    """Returns why it ended. An arena's time is up after 12 steps."""
    chance = random.Random(seed)
    is_arena = tournament.settings.format == "arena"
    for steps in range(1000):
        step = next_step(tournament, dutch, is_arena and steps >= 12)
        if isinstance(step, Over):
            return step.reason
        if step is not None:
            check(step)
            tournament.rounds.append(step)
        for game in tournament.in_play():
            if not is_arena or chance.random() < 0.7:
                changes.record(tournament, game, any_result(game, chance, upsets))
        while tournament.entrants and chance.random() < upsets * 4:
            upset(tournament, chance)
    raise AssertionError("it did not end")
