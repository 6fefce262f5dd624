"""Background work is counted, its bugs are logged, and a loop outlives them."""

from twisted.internet.task import Clock

from frivolity.runtime import scheduling


async def fail(error):
    raise error


def test_a_bug_is_logged_and_an_expected_error_only_counted(background_failures):
    before = scheduling.failed["test work"]
    scheduling.start("test work", fail(OSError()), OSError)
    assert not background_failures
    scheduling.start("test work", fail(KeyError("lost")), OSError)
    assert "KeyError: 'lost'" in background_failures.pop()
    assert scheduling.failed["test work"] == before + 2


def test_a_loop_runs_again_after_a_bug(background_failures):
    clock, divisors = Clock(), [1, 1, 0]

    async def step():
        return 100 / divisors.pop()

    loop = scheduling.Loop("test loop", clock, step)
    loop.startService()
    assert "ZeroDivisionError" in background_failures.pop()
    clock.advance(1)
    assert divisors == [1]
    loop.stopService()
    assert not clock.getDelayedCalls()


def test_wakes_while_a_loop_rests_come_to_one_step():
    clock, steps = Clock(), []

    async def step():
        steps.append(clock.seconds())

    loop = scheduling.Loop("test loop", clock, step, rest=1)
    loop.startService()
    loop.wake()
    loop.wake()
    clock.pump([1] * 5)
    loop.wake()
    assert steps == [0, 1, 5]
