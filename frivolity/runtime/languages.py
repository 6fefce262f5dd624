"""Reading the site's catalogue for a language in a thread, before its first sentence is needed."""

from twisted.internet.defer import DeferredLock
from twisted.internet.threads import deferToThread

from frivolity.i18n.catalogues import is_prepared, prepare

_one_at_a_time = DeferredLock()


async def read_ahead(*languages: str) -> None:
    """Parsing one takes some 50 ms, which is too long for the reactor. A game's are small."""
    for language in languages:
        if not is_prepared(language):
            await _one_at_a_time.run(deferToThread, prepare, language)
