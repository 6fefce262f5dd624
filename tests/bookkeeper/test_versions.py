import pytest

from frivolity.protocol.versions import Version, VersionSpec

NUMBERS = ["1", "1.5", "2", "2.3", "2.3.9", "2.10", "3.2", "3.3"]


@pytest.mark.parametrize(
    ("spec", "matches"),
    [
        ("", NUMBERS),
        ("2", ["2", "2.3", "2.3.9", "2.10"]),
        ("2.3", ["2.3", "2.3.9", "2.10"]),
        ("2.3.", ["2.3", "2.3.9"]),
        ("2.3-", ["2.3", "2.3.9", "2.10", "3.2", "3.3"]),
        ("-2.3", ["1", "1.5", "2", "2.3", "2.3.9"]),
        ("1.5-3.2", NUMBERS[1:-1]),
        ("1.0., 3.3-", ["1", "3.3"]),
    ],
)
def test_matching(spec, matches):
    assert [each for each in NUMBERS if Version.parse(each) in VersionSpec(spec)] == matches


@pytest.mark.parametrize("text", ["", "0.9", "v1", "1.", "1.x", "1-2", "9" * 5000])
def test_bad_numbers(text):
    with pytest.raises(ValueError, match="not a version number"):
        Version.parse(text)


@pytest.mark.parametrize("text", ["-", "1,", "3-2", "1-2-3", "1.2.-", "any"])
def test_bad_specs(text):
    with pytest.raises(ValueError, match="not a version spec"):
        VersionSpec(text)
