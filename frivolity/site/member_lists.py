"""Reading a club's list of members from CSV, as spreadsheets save it."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from frivolity.config.notices import email_address
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.site import names

MOST_BYTES = 20_000_000
MOST_ROWS = 100_000
MOST_TITLE_ROWS = 50
MOST_ADDRESS_LENGTH = 254

_HEADINGS = {"name": ("name",), "email": ("email", "mail", "emailaddress", "emailadresse")}


class Row(Request):
    line: int
    """Of the file, to name the row by."""
    name: str
    email: str = ""


class BadRow(Message):
    line: int
    name: str
    why: str


def checked(row: Row) -> Row:
    """With the name and the address as the site spells them."""
    name, typed = names.checked(row.name), row.email.strip()
    try:
        if len(typed) <= MOST_ADDRESS_LENGTH:
            return Row(row.line, name, email_address(typed) if typed else "")
    except ValueError:
        pass
    raise Problem("list_address", {"address": typed[:MOST_ADDRESS_LENGTH]})


def read(data: bytes) -> tuple[list[Row], list[BadRow]]:
    """It raises `Problem` for what is wrong with the whole file."""
    text = _decoded(data)
    delimiter, header_line, header = _header(text)
    name_at, email_at = _column(header, "name"), _column(header, "email")
    rows: list[Row] = []
    bad: list[BadRow] = []
    first_lines: dict[tuple[int, str], int] = {}
    for line, cells in _records(text, delimiter):
        if line <= header_line or not any(cells) or cells == header:
            continue
        if len(rows) + len(bad) == MOST_ROWS:
            raise _too_large()
        cell_at: dict[int | None, str] = dict(enumerate(cells))
        name = cell_at.get(name_at, "")
        try:
            if any(cells[len(header) :]):
                raise Problem("list_extra_cells")
            row = checked(Row(line, name, cell_at.get(email_at, "")))
            keys = enumerate(names.keys(row.name))
            if (first := min(first_lines.setdefault(key, line) for key in keys)) < line:
                raise Problem("list_name_twice", {"line": first})
            rows.append(row)
        except Problem as problem:
            bad.append(BadRow(line, name[: 2 * names.MAX_LENGTH], str(problem)))
    return rows, bad


def _decoded(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise _too_large()
    with suppress(UnicodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    raise Problem("list_encoding")


def _too_large() -> Problem:
    return Problem("list_size", {"rows": MOST_ROWS, "megabytes": MOST_BYTES // 1_000_000})


def _records(text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each with the line on which it begins."""
    lines, line = io.StringIO(text, newline=""), 1
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            yield line, [each.strip() for each in cells]
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise Problem("list_quotes", {"line": line}) from None


def _header(text: str) -> tuple[str, int, list[str]]:
    """The first row with a cell `name`, by the delimiter that gives it the most cells."""
    found = [
        (delimiter, line, cells)
        for delimiter in ",;\t|"
        for line, cells in islice(_records(text, delimiter, strict=False), MOST_TITLE_ROWS + 1)
        if "name" in map(_heading, cells)
    ]
    if not found:
        raise Problem("list_header")
    return min(found, key=lambda each: (each[1], -len(each[2])))


def _column(header: list[str], column: str) -> int | None:
    found = [at for at, cell in enumerate(header) if _heading(cell) in _HEADINGS[column]]
    if len(found) > 1:
        raise Problem("list_column_twice", {"column": column})
    return found[0] if found else None


def _heading(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.casefold()))
