"""Lists of members, as spreadsheets and people save them."""

import pytest

from frivolity.protocol.problems import Problem
from frivolity.site import member_lists

PEOPLE = [("Käthe Groß", "k@example.org"), ("O'Neil", ""), ("李娜", "li@example.org")]


@pytest.mark.parametrize(
    "text",
    [
        "name,email\nKäthe Groß,k@example.org\nO'Neil\n李娜,li@example.org",
        "\ufeffNAME;E-Mail\r\nKäthe Groß; k@Example.org \r\n;\r\nO'Neil;\r\n李娜;li@example.org",
        "Members, 2026\n\nNo\tEmail address\t Name\n1,5\tk@example.org\tKäthe  Groß\n"
        '2\t\t"O\'Neil"\n3\tli@example.org\t李娜\t\n',
        'sep=;\rname;"a, b";email\rKäthe Groß;"x\ry";k@example.org\rO\'Neil\r李娜;;li@example.org',
        "Name;Vorname;E-Mail\nGroß;Käthe;k@example.org\nO'Neil;;\n李娜;李娜;li@example.org",
        "First name,Surname,Email\nKäthe,Groß,k@example.org\n,O'Neil\n李娜,,li@example.org",
    ],
)
def test_forms_of_one_list(text):
    rows, bad = member_lists.read(text.encode())
    assert ([(row.name, row.email) for row in rows], bad) == (PEOPLE, [])


def test_each_bad_row_is_named():
    text = "name,email\nAnn,\n\n,a@example.org\nBo,nowhere\nANN,\nDoe,,Jane\nC\x07y,\nAdmin,\n"
    _, bad = member_lists.read(text.encode())
    causes = {4: "1 to 24", 5: "nowhere", 6: "line 2", 7: "more cells", 8: "invis", 9: "reserved"}
    assert [each.line for each in bad] == list(causes)
    assert all(causes[each.line] in str(each.problem) for each in bad)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "list_header"),
        (b"Ann,a@example.org", "list_header"),
        (b"name,Name\nAnn,Bo", "list_column_twice"),
        (b'name\n"Ann\nBo\n', "list_quotes"),
        ("name\nKäthe".encode("cp1252"), "list_encoding"),
        ("name\nAnn".encode("utf-16-le"), "list_encoding"),
        (b"name\nAnn\nBo\nCy", "list_size"),
    ],
)
def test_a_file_that_cannot_be_read(data, code, monkeypatch):
    monkeypatch.setattr(member_lists, "MOST_ROWS", 2)
    with pytest.raises(Problem) as raised:
        member_lists.read(data)
    assert raised.value.code == code
