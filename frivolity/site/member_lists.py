"""Reading a club's list of members from CSV, as spreadsheets save it."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from frivolity.config.notices import email_address
from frivolity.protocol.problems import Problem
from frivolity.site import names
from frivolity.site.spreadsheets import from_text
from frivolity.store.people import NameKeys

MOST_BYTES = 20_000_000
MOST_ROWS = 100_000
MOST_TITLE_ROWS = 50
MOST_TITLE_LENGTH = 100_000
MOST_ADDRESS_LENGTH = 254
ROWS_IN_A_PART, LINES_IN_A_PART = 2, 500
"""Either takes about a millisecond to read."""

_HEADINGS = {
    "full name": ("fullname", "氏名"),
    "name": ("name", "名前"),
    "first name": ("firstname", "givenname", "vorname", "prénom", "prenom", "nombre"),
    "last name": ("lastname", "surname", "familyname", "nachname", "nom", "apellido", "apellidos"),
    "email": (
        *("email", "mail", "emailaddress", "emailadresse", "mailadresse", "courriel"),
        *("adresseemail", "correo", "correoelectrónico", "メール", "メールアドレス"),
    ),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}


class Row(NamedTuple):
    """With the name and the address as the site spells them."""

    line: int
    name: str
    keys: NameKeys
    email: str


class BadRow(NamedTuple):
    line: int
    name: str
    problem: Problem


def in_parts(data: bytes) -> Iterator[list[Row | BadRow]]:
    """Others can run between its parts. It raises `Problem` for what is wrong with the file."""
    text = _decoded(data)
    delimiter, header_line, header = _header(text[:MOST_TITLE_LENGTH])
    places, count = _places(header), 0
    part: list[Row | BadRow] = []
    first_lines: dict[str, int] = {}
    for number, (line, cells) in enumerate(_records(text, delimiter), 1):
        if line > header_line and any(cells) and cells != header:
            if (count := count + 1) > MOST_ROWS:
                raise _too_large()
            given = {key: from_text(cells[at]) for key, at in places.items() if at < len(cells)}
            try:
                if any(cells[len(header) :]):
                    raise Problem("list_extra_cells")
                part.append(_row(line, _name(given), given.get("email", ""), first_lines))
            except Problem as problem:
                shown = _name(given)[: 2 * names.MAX_LENGTH]
                part.append(BadRow(line, shown, Problem(problem.code, problem.params)))
        if len(part) == ROWS_IN_A_PART or number % LINES_IN_A_PART == 0:
            yield part
            part = []
    yield part


def read(data: bytes) -> tuple[list[Row], list[BadRow]]:
    found = [each for part in in_parts(data) for each in part]
    return [x for x in found if isinstance(x, Row)], [x for x in found if isinstance(x, BadRow)]


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise _too_large()


def _name(given: dict[str, str]) -> str:
    """Beside a first name and no last name, `name` may be the family's, as it is in German."""
    name, first, last = (given.get(each, "") for each in ("name", "first name", "last name"))
    if "full name" in given:
        return given["full name"]
    if name and ("last name" in given or set(first.split()) <= set(name.split())):
        return name
    return f"{first} {name or last}".strip()


def _row(line: int, typed: str, email: str, first_lines: dict[str, int]) -> Row:
    keys = names.keys(name := names.checked(typed))
    row = Row(line, name, keys, email and _address(email))
    seen = f"folded {keys.folded}", f"skeleton {keys.skeleton}"
    if (first := min(first_lines.setdefault(key, line) for key in seen)) < line:
        raise Problem("list_name_twice", {"line": first})
    return row


def _address(typed: str) -> str:
    with suppress(ValueError):
        if len(typed) <= MOST_ADDRESS_LENGTH:
            return email_address(typed)
    raise Problem("list_address", {"address": typed[:MOST_ADDRESS_LENGTH]})


def _decoded(data: bytes) -> str:
    check_size(len(data))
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
    """The first row that has a column for names, by the delimiter that gives it the most cells."""
    found = [
        (delimiter, line, cells)
        for delimiter in ",;\t|"
        for line, cells in islice(_records(text, delimiter, strict=False), MOST_TITLE_ROWS + 1)
        if {*map(_column, cells)} - {"email", None}
    ]
    if not found:
        raise Problem("list_header")
    return min(found, key=lambda each: (each[1], -len(each[2])))


def _places(header: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, column in enumerate(map(_column, header)):
        if column and places.setdefault(column, at) != at:
            raise Problem("list_column_twice", {"column": header[at]})
    return places


def _column(heading: str) -> str | None:
    return _COLUMNS.get("".join(filter(str.isalnum, heading.casefold())))
