"""A host that is killed once in each phase of a round. Its first argument is a folder of marks."""

import os
import signal
import sys
from pathlib import Path

from twisted.scripts.twistd import run

from frivolity.site.tournaments.journal import Ended, Finished, Paired, Seated, dump
from frivolity.site.tournaments.journals import Journals

BEFORE = {Paired: "paired", Seated: "tables made", Ended: "game over", Finished: "all played"}
AFTER = {Paired: "round stored", Seated: "tables stored", Ended: "result stored"}
"""The phases on either side of the commit of each kind of entry."""


def die_once(marks, phases, entries):
    for entry in entries:
        if (phase := phases.get(type(entry))) and not (marks / phase).exists():
            (marks / phase).write_text(dump(entry))
            os.kill(os.getpid(), signal.SIGKILL)


def main():
    marks, store = Path(sys.argv.pop(1)), Journals._store

    async def dying(journals, progress, change):
        die_once(marks, BEFORE, change.entries)
        is_stored = await store(journals, progress, change)
        die_once(marks, AFTER, change.entries)
        return is_stored

    Journals._store = dying
    run()


if __name__ == "__main__":
    main()
