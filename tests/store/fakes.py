"""A reactor and threads for the stores, with which a test needs no real ones."""

from concurrent.futures import Executor, Future
from functools import partial

from twisted.internet.task import Clock


class FakeReactor(Clock):
    def callFromThread(self, action, *args):
        self.callLater(0, action, *args)


class FakeThreads(Executor):
    """Each job, which is a commit with its sync, runs at once unless `is_holding`."""

    def __init__(self):
        self.is_holding = False
        self.held = []

    def submit(self, job, *args):
        self.held.append((partial(job, *args), done := Future()))
        if not self.is_holding:
            self.release()
        return done

    def release(self, index=0):
        job, done = self.held.pop(index)
        try:
            done.set_result(job())
        except Exception as error:
            done.set_exception(error)
