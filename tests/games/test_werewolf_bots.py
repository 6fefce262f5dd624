from random import Random

from frivolity.game import Move, RandomBot
from frivolity.games.werewolf import Werewolf
from frivolity.games.werewolf.bots import Sleuth
from frivolity.kit import PracticeTable
from tests.games.test_werewolf import Village


def village_wins(village, wolves, seeds, size=7, **counts):
    """Of one game for each seed, in which the seats act in a random order."""
    wins = 0
    for seed in seeds:
        table, random = PracticeTable(Werewolf, seed), Random(seed)
        players = table.start(*Werewolf.seats[:size], **counts)
        game = table.game
        while table.in_play:
            player = players[game.players.index(random.choice(game.waiting_for()))]
            player.play(
                player.consult(wolves if game.roles[player.seat] == "werewolf" else village)
            )
        wins += game.winning_side == "villager"
    return wins


def test_sleuths_beat_random_bots_on_either_side():
    sides = (Sleuth, RandomBot), (RandomBot, RandomBot), (RandomBot, Sleuth)
    as_village, by_chance, as_wolves = (village_wins(*it, range(40), seer=1) for it in sides)
    assert as_village >= by_chance + 10
    assert as_wolves < by_chance


def test_a_seer_looks_at_a_stranger_and_votes_for_the_wolf_that_it_saw():
    village = Village("werewolf seer" + " villager" * 5)
    village.hang(7)
    seen = {each["seat"] for each in village[2].view["visions"]}
    assert village[2].consult(Sleuth).args[0] not in {*seen, "pass"}
    village.select((2, 1), (1, 6))
    assert village[2].consult(Sleuth) == Move("select", "seat1")


def test_a_wolf_spares_its_fellow_and_kills_its_accuser():
    village = Village("werewolf werewolf" + " villager" * 6)
    village.select((5, 2))
    assert village[1].consult(Sleuth) != Move("select", "seat2")
    village.select(*((voter, voter % 8 + 1) for voter in (1, 2, 3, 4, 6, 7, 8)))
    village.hang(8)
    assert village[1].consult(Sleuth) == Move("select", "seat5")
