"""How much of the code a move from a browser runs through."""

import sys
import threading
from pathlib import Path

import pytest
from pytest_twisted import ensureDeferred

import frivolity
from frivolity.parlor.listing import Publisher
from tests.wire.guest import until

ROOT = f"{Path(frivolity.__file__).parent}/"
OF_THE_RULES = "games/", "game/grids.py"
"""The ruleset, and the library of boards that it alone calls."""
MOST_FILES = 20
"""Outside the ruleset, from the socket to the answer. It may only go down."""


@pytest.fixture
def called():
    """The files whose functions are called, in any thread that starts from now on."""
    files = set()

    def note(frame, event, arg):
        files.add(frame.f_code.co_filename)

    threading.setprofile(note)
    yield files, note
    threading.setprofile(None)
    sys.setprofile(None)


@ensureDeferred
async def test_a_move_runs_through_a_bounded_number_of_files(called, website):
    (files, note), traces = called, []
    x, o = await (site := await website()).playing(terms={"bank": 600, "increment": 10})
    # Its timer is so short that on a busy machine it would go off during every move.
    (parlor,) = site.host.supervisor.parlors
    await next(each for each in parlor if isinstance(each, Publisher)).stopService()
    sys.setprofile(note)
    for tab, cell in [(x, 0), (o, 1), (x, 2), (o, 4)]:
        await until(lambda tab=tab: tab.latest("table")["moves"]["expected"])
        files.clear()
        await tab.move("mark", cell)
        traces.append({each.removeprefix(ROOT) for each in list(files) if each.startswith(ROOT)})
    # The host's timers may go off during any one move.
    ours = {each for each in set.intersection(*traces) if not each.startswith(OF_THE_RULES)}
    assert {"web/sockets.py", "table/match.py", "store/writer.py"} <= ours
    assert "xmpp/codec.py" not in ours
    assert len(ours) <= MOST_FILES, " ".join(sorted(ours))
