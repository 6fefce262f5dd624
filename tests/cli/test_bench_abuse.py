import json


def test_every_misuse_is_carried_out_beside_a_game_that_goes_on(site):
    results = json.loads(site.run("frivolity", "bench-abuse", "--scale", "0.02", "--json").stdout)
    assert len(results) == 12
    for name, result in results.items():
        assert result["moves"] and (result["outcomes"] or name == "nothing"), name
        assert set(result["errors"]) <= {"a move took more than 250 ms"}, name
    assert results["long_game"]["outcomes"] == {"done": 40}


def test_a_scale_out_of_range_is_refused(site):
    assert "--scale must be" in site.run("frivolity", "bench-abuse", "--scale", "0").stderr
