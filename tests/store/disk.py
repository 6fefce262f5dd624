"""What a power cut would leave of a folder: only what has really been synced.

It watches `os.fsync` and, through a VFS that wraps the usual one, SQLite's own syncs. Nothing in
the product is replaced. A file keeps the content that it had at its last sync, and a folder the
names that it had at its own.
"""

import _sqlite3
import ctypes
import os
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_int, c_int64, c_void_p
from pathlib import Path
from unittest.mock import patch

# The layouts of `sqlite3_vfs` and `sqlite3_io_methods`, both in version 3: see sqlite3.h.
Open = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p, c_int, c_void_p)
Sync = CFUNCTYPE(c_int, c_void_p, c_int)


class Vfs(Structure):
    _fields_ = (
        ("sizes", c_int * 3),
        ("next", c_void_p),
        ("name", c_char_p),
        ("data", c_void_p),
        ("open", Open),
        ("others", c_void_p * 15),
    )


class Methods(Structure):
    _fields_ = (
        ("version", c_int),
        ("close", c_void_p),
        ("read", CFUNCTYPE(c_int, c_void_p, c_void_p, c_int, c_int64)),
        ("write_and_truncate", c_void_p * 2),
        ("sync", Sync),
        ("size", CFUNCTYPE(c_int, c_void_p, POINTER(c_int64))),
        ("others", c_void_p * 12),
    )


sqlite = ctypes.CDLL(_sqlite3.__file__)
sqlite.sqlite3_vfs_find.restype = POINTER(Vfs)
_in_use = []
"""A connection may outlive its test, and SQLite must not call into freed memory."""


class Disk:
    def __init__(self, folder):
        """The folder must be empty."""
        self.folder = folder
        self.before_sync = lambda path: None
        self._kept = {}
        """By inode: a file's content, or the inode of each name in a folder."""
        self._pins = []

    def image(self):
        """The content of each file that a power cut would leave now, by its path in the folder."""
        return dict(self._walk(self._inode(self.folder), Path()))

    @contextmanager
    def watched(self):
        usual, fsync = sqlite.sqlite3_vfs_find(None), os.fsync
        watcher = Vfs.from_buffer_copy(usual.contents)

        def open_file(_, name, file, flags, opened_as):
            status = usual.contents.open(usual, name, file, flags, opened_as)
            if name and not status:
                self._watch(file, Path(os.fsdecode(ctypes.string_at(name))))
            return status

        def watched_fsync(file):
            descriptor = file if isinstance(file, int) else file.fileno()
            inode = os.fstat(descriptor).st_ino
            for path in [self.folder, *self.folder.rglob("*")]:
                if path.stat().st_ino == inode:
                    self._synced(path, None if path.is_dir() else path.read_bytes())
            fsync(file)

        watcher.name, watcher.open = b"watcher", Open(open_file)
        _in_use.append(watcher)
        sqlite.sqlite3_vfs_register(ctypes.byref(watcher), 1)
        try:
            with patch("os.fsync", watched_fsync):
                yield self
        finally:
            sqlite.sqlite3_vfs_unregister(ctypes.byref(watcher))
            sqlite.sqlite3_vfs_register(usual, 1)
            while self._pins:
                os.close(self._pins.pop())

    def _watch(self, file, path):
        if not path.is_relative_to(self.folder):
            return
        pointer = ctypes.cast(file, POINTER(POINTER(Methods)))
        usual = Methods.from_buffer_copy(pointer[0].contents)
        watched = Methods.from_buffer_copy(usual)

        def sync(file, flags):
            # Closing another descriptor of the file would drop SQLite's locks on it.
            usual.size(file, size := c_int64())
            content = bytearray()
            for start in range(0, size.value, 1 << 16):
                piece = ctypes.create_string_buffer(min(1 << 16, size.value - start))
                usual.read(file, piece, len(piece), start)
                content += piece.raw
            self._synced(path, bytes(content))
            if path.name.endswith("-wal"):
                # SQLite syncs the folder for a new log. Let no other file profit by that.
                self._kept[self._inode(path.parent)][path.name] = self._inode(path)
            return 0

        watched.sync = Sync(sync)
        _in_use.append(watched)
        pointer[0] = ctypes.pointer(watched)

    def _synced(self, path, content):
        self.before_sync(path)
        if content is None:
            content = {each.name: self._inode(each) for each in path.iterdir()}
        self._kept[self._inode(path)] = content

    def _inode(self, path):
        """Holding the file keeps its number from being given to a later one."""
        inode = path.stat().st_ino
        if inode not in self._kept:
            self._kept[inode] = {} if path.is_dir() else b""
            self._pins.append(os.open(path, os.O_PATH))
        return inode

    def _walk(self, inode, path):
        if isinstance(kept := self._kept[inode], bytes):
            yield path, kept
        else:
            for name, each in kept.items():
                yield from self._walk(each, path / name)


def lay_out(image, folder):
    folder.mkdir()
    for path, content in image.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
