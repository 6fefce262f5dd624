"""A process that runs the host's slow jobs, one at a time, until its input ends."""

import os
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from frivolity.runtime.limits import OutOfTime, time_budget


def main() -> None:
    os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    jobs, answers = Connection(0, writable=False), Connection(1, readable=False)
    sys.stdout = sys.stderr
    with suppress(EOFError):
        while True:
            seconds, job = jobs.recv()
            try:
                with time_budget(seconds):
                    answer = job(), ""
            except (Exception, OutOfTime):
                answer = None, traceback.format_exc()
            answers.send(answer)


if __name__ == "__main__":
    main()
