from frivolity.site.pairing import Seeker, groups


def paired(size, *seekers):
    found = groups([Seeker(*each) for each in seekers], size)
    return ["".join(each.account for each in group) for group in found]


def test_the_longest_waiting_gets_the_nearest_rating():
    assert paired(2, ("a", 1500), ("b", 2000), ("c", 1450), ("d", 1900), ("e", 1)) == ["ac", "bd"]


def test_a_table_needs_all_its_players():
    waiting = [("a", 1500), ("b", 900), ("c", 1600), ("d", 1550), ("e", 1300)]
    assert paired(4, *waiting[:3]) == []
    assert paired(4, *waiting) == ["adce"]


def test_nobody_meets_someone_they_block_or_holds_up_the_others():
    assert paired(2, ("a", 1500), ("b", 1500, {"a"}), ("c", 900)) == ["ac"]
    assert paired(2, ("a", 1500, {"b", "c"}), ("b", 1500), ("c", 900)) == ["bc"]
    assert paired(3, ("a", 1), ("b", 2, {"c"}), ("c", 3), ("d", 4)) == ["abd"]
