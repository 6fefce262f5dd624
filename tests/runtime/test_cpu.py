import gc
import time

from frivolity.runtime.cpu import cpu_seconds


def test_a_full_collection_is_charged_to_nobody_and_other_work_is():
    _heap = [[] for _ in range(300_000)]
    charged, used = cpu_seconds(), time.thread_time()
    gc.collect()
    assert 0 <= cpu_seconds() - charged < (time.thread_time() - used) / 2
    charged, used = cpu_seconds(), time.thread_time()
    sum(range(1_000_000))
    assert cpu_seconds() - charged > (time.thread_time() - used) / 2
