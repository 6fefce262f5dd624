"""The operations on tournaments. They need only the store, so the command has them too."""

from frivolity.site.operations import Limits
from frivolity.site.people import People
from frivolity.site.tournaments.entering import Entering
from frivolity.site.tournaments.files import Files
from frivolity.site.tournaments.following import Following
from frivolity.site.tournaments.journals import Journals
from frivolity.site.tournaments.organising import Organising


def tournament_features(people: People, journals: Journals, limits: Limits) -> list[object]:
    common = people, journals
    return [Organising(*common), Entering(*common, limits), Following(*common), Files(*common)]
