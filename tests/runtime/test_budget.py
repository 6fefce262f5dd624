import signal
import subprocess
import sys
import time

import pytest

from frivolity.runtime.limits import OutOfTime, SharedTicks, budget_paused, time_budget

STOPPED = """
import os, signal, time
from frivolity.runtime.limits import time_budget

with time_budget(0.5):
    print(flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
    sum(range(1000))
"""


def spin():
    while True:
        pass


def doze():
    while True:
        time.sleep(0.001)


@pytest.mark.parametrize("endless", [spin, doze, lambda: time.sleep(600)])
def test_code_that_computes_or_waits_for_ever_is_stopped(endless):
    with pytest.raises(OutOfTime), time_budget(0.1):
        endless()


def test_shared_ticks_stop_each_block_and_nothing_between_them():
    with SharedTicks(0.05):
        for _ in range(2):
            with pytest.raises(OutOfTime), time_budget(0.05):
                spin()
            time.sleep(0.1)
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_paused_waits_do_not_make_a_starved_process_seem_to_wait():
    """Each signal stands for a tick that passed while the process had no processor."""
    with time_budget(100):
        for _ in range(30):
            with budget_paused():
                time.sleep(0.001)
            signal.raise_signal(signal.SIGALRM)
        with pytest.raises(OutOfTime):
            for _ in range(30):
                time.sleep(0.001)
                signal.raise_signal(signal.SIGALRM)


def test_a_stall_of_the_process_is_not_charged():
    with subprocess.Popen([sys.executable, "-c", STOPPED], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(1)
        while child.poll() is None:
            child.send_signal(signal.SIGCONT)
            time.sleep(0.05)
    assert child.returncode == 0
