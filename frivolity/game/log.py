"""An append-only list, whose length adds nothing to the cost of a move."""

import copyreg
import io
import pickle
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar, cast, overload

T = TypeVar("T")


class Log(Generic[T]):
    """Keeps a copy of each item and gives out copies, so only `append` can change it.

    The table must notice any change that a refused move makes. To do so it reads all of a list
    before each move, but only a running hash of a log.
    """

    def __init__(self) -> None:
        self._items: list[bytes] = []
        self._hash = 0

    def append(self, item: T) -> None:
        self._items.append(pickle.dumps(item))
        self._hash = hash((self._hash, self._items[-1]))

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(map(pickle.loads, self._items[index]))
        return cast(T, pickle.loads(self._items[index]))

    def __iter__(self) -> Iterator[T]:
        return map(pickle.loads, self._items)

    def __repr__(self) -> str:
        return f"Log({list(self)})"


def fingerprint(state: object) -> bytes:
    """Bytes that change if the state does. Raises whatever pickling it would."""
    _pickler(output := io.BytesIO()).dump(state)
    return output.getvalue()


def stamps(values: Iterable[object]) -> Iterator[int | None]:
    """For each, a number that within one process changes if it does. `None` if pickling fails."""
    pickler = _pickler(output := io.BytesIO())
    for value in values:
        if type(value) is str:
            yield hash(value)
            continue
        output.seek(0)
        output.truncate()
        pickler.clear_memo()
        try:
            pickler.dump(value)
        except Exception:
            yield None
        else:
            yield hash(output.getvalue())


def _pickler(output: io.BytesIO) -> pickle.Pickler:
    pickler = pickle.Pickler(output)
    pickler.dispatch_table = {**copyreg.dispatch_table, Log: lambda log: (int, (log._hash,))}
    return pickler
