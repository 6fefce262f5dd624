"""Games that OpenSpiel really fails in, when a mark is put in the middle."""

from frivolity.games.openspiel.adapter import OpenSpielGame
from frivolity.games.openspiel.messages import Look

FATAL = "1,1"


class Failing(OpenSpielGame):
    spiel, name, noise = "tic_tac_toe", "Failing", r"^[xo]\(|\)$"
    failure: Look

    def _request(self, latest):
        return self.failure if list(latest) == [4] else super()._request(latest)


class Aborting(Failing):
    """Hanabi's library calls abort() for too many players."""

    failure = Look("hanabi(players=7)", False, (), ())


class Hanging(Failing):
    """The last pass has a million deals solved, which takes hours."""

    failure = Look("bridge_uncontested_bidding(num_redeals=1000000)", True, (0, 0, 1), (0,))
