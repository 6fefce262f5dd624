from pathlib import Path

import pytest

from frivolity.cli import main
from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.game.ruleset import installed_games

ETC = Path(__file__).parents[2] / "etc"
CLEAN = """\
muc: rooms.example.org
admins: [me@example.org]
parlors:
  - jid: rps@example.org/volity
    password: hunter2
    game: rps
    visible: false
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "host.yaml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "host.yaml")

    return load


@pytest.fixture
def errors(load, tmp_path):
    def errors(*args):
        with pytest.raises(ConfigError) as caught:
            load(*args)
        return str(caught.value).replace(f"{tmp_path}/host.yaml:", "").splitlines()

    return errors


def test_the_shipped_files_load_and_one_hosts_every_game(load, tmp_path):
    config = load_config(ETC / "parlors.yaml")
    assert sorted(each.game for each in config.parlors) == installed_games()
    (tmp_path / "secrets").mkdir()
    for name in ("rps", "component", "operator"):
        (tmp_path / "secrets" / name).write_text(f"of {name}\n")
    production = load((ETC / "production.yaml").read_text())
    assert production.component.secret == "of component"


@pytest.mark.parametrize(
    ("keys", "in_force"),
    [
        ("", "power"),
        ("durability: crash", "crash"),
        ("durability: crash\ndatabase: {url: 'postgresql:///games'}", "power"),
    ],
)
def test_check_names_the_durability_in_force(tmp_path, capsys, keys, in_force):
    (path := tmp_path / "host.yaml").write_text(f"{EMBEDDED}\n{keys}\n")
    assert main(["check", "-c", str(path)]) == 0
    assert f"\ndurability: {in_force}\n" in capsys.readouterr().out


def test_an_https_url_is_refused_without_a_proxy_to_tell_visitors_apart(tmp_path, capsys):
    path = tmp_path / "host.yaml"
    path.write_text(EMBEDDED.replace("{port: 8000}", "{url: 'https://games.example.org'}"))
    assert main(["check", "-c", str(path)]) != 0
    assert "add `behind_proxy: true`" in capsys.readouterr().err


@pytest.mark.parametrize("typed", ["012345", "no", "1e3", "null", "0x1F", "12:30", "true"])
def test_a_password_means_what_was_typed(load, typed):
    parlor = load(CLEAN.replace("hunter2", typed) + "    language: no\n").parlors[0]
    assert (parlor.password, parlor.language) == (typed, "no")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("\n", "  \r\n"), "utf-8"),
        (CLEAN.replace("game: rps", "Game: RPS").replace("false", "No"), "utf-8"),
        (CLEAN.replace("rps@example.org/volity", '" RPS@Example.org "'), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_means_the_same(load, text, encoding):
    assert load(text, encoding) == load(CLEAN)


def test_a_parlors_terms_are_checked_as_a_players_are(load, errors):
    parlor = load(CLEAN + "    terms: {Per-Move: 3600, rated: yes}\n").parlors[0]
    assert parlor.terms.parse().dump() == {"per_move": 3600, "rated": True}
    assert errors(CLEAN + "    terms: {rated: yes}\n") == [
        "8: parlors[0].terms: these terms need a clock: give bank or per_move"
    ]


def test_every_error_is_reported_at_once_with_its_key_and_line(errors):
    found = errors(
        "muc: rooms.example.org\n"
        "admns: []\n"
        "muc: again.example.org\n"
        "parlors:\n"
        "  - {jid: a@example.org, game: poker}\n"
        "  - jid: A@example.org/other\n"
        "    password: x\n"
        "    game: rps\n"
        "    timeout: soon\n"
        "  - {password_env: NO_SUCH_VARIABLE, game: rps, timeout_reaction: wait}\n"
    )
    assert [line.split(";")[0] for line in found] == [
        "2: admns: unknown key",
        "3: muc: duplicate key",
        "5: parlors[0].game: unknown game 'poker'",
        "5: parlors[0].password: missing secret: give password, password_file or password_env",
        "6: parlors[1].jid: duplicate JID: a@example.org",
        "9: parlors[1].timeout: expected a whole number, not 'soon'",
        "10: parlors[2].jid: this key is required",
        "10: parlors[2].password_env: NO_SUCH_VARIABLE must hold the secret, on one line",
        "10: parlors[2].timeout_reaction: expected throw or suspend or bot, not 'wait'",
    ]
    assert found[0].endswith("the nearest known one is `admins`")


@pytest.mark.parametrize(
    "line",
    [
        "password: *hunter2",
        "password: !hunter2",
        "password: 'hunter2",
        "password: [hunter2]",
        "password: hunter2: x",
        "password:hunter2",
        "password: hunter2\x01",
        'password: "hunter2\\q"',
        "server: {password:hunter2}",
    ],
)
def test_no_error_repeats_a_password(errors, line):
    assert "hunter2" not in "".join(errors(CLEAN.replace("password: hunter2", line)))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "expected keys and values"),
        (CLEAN.replace("    game", "\tgame"), "line 6 has a tab or a no-break space"),
        (CLEAN.replace("game: ", "game:\xa0"), "line 6 has a tab or a no-break space"),
        ("parlors: []", "nothing to run"),
        ("a: " + "[" * 5000, "nested too deeply"),
        ("#" * (1 << 21), "over 1048576 bytes"),
        (CLEAN + "server: embeded", "expected embedded"),
        (CLEAN + "server: embedded", "the embedded server has only"),
        (CLEAN + "server: {ca_file: host.yaml}", "holds no PEM certificate"),
        (CLEAN + "component: {domain: example.org, secret: s}", "has no password"),
        (CLEAN.replace("muc: rooms.example.org", ""), "need a chat service"),
        (CLEAN.replace("game: rps", "game: os:path"), "not a subclass"),
        ("server: embedded\nparlors: [{jid: guest-1@games.localhost, game: rps}]", "for guests"),
        (
            "server: embedded\nadmins: [guest-1@games.localhost]\nbookkeeper: {jid: b@localhost}",
            "cannot be an admin",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_refused_by_cause(errors, text, complaint):
    assert complaint in "".join(errors(text))


def test_a_file_in_a_legacy_encoding_is_refused(errors):
    assert "not UTF-8" in errors(CLEAN + "    description: café\n", "cp1252")[0]


def test_a_parlor_overrides_what_it_inherits(load, tmp_path):
    (tmp_path / "secret").write_bytes(b"\xef\xbb\xbffrom a file\r\n")
    config = load(
        CLEAN + "  - jid: b@example.org\n"
        "    game: rps\n"
        "    password_file: secret\n"
        "    muc: other.example.org\n"
        "    admins: []\n"
        "    bookkeeper: mine@example.org\n"
        "    limits: {tables_per_player: 1}\n"
        "limits: {calls_per_second: 7}\n"
        "bookkeeper: keeper@example.org/volity\n"
    )
    seen = [
        (p.muc, p.admins, p.bookkeeper, p.limits.tables_per_player, p.limits.calls_per_second)
        for p in config.parlors
    ]
    assert seen == [
        ("rooms.example.org", ["me@example.org"], "keeper@example.org/volity", 20, 7),
        ("other.example.org", [], "mine@example.org/volity", 1, 7),
    ]
    assert config.parlors[1].password == "from a file"
    assert config.state_dir == tmp_path / "var"
    assert "hunter2" not in repr(config)


EMBEDDED = """\
server: embedded
embedded: {port: 4000}
web: {port: 8000}
parlors: [{jid: rps@localhost, game: rps}]
"""
ON_A_COMPONENT = """\
muc: rooms.example.org
component: {domain: games.example.org, secret: s}
web: {port: 8000}
parlors: [{jid: rps@games.example.org, game: rps}]
"""


@pytest.mark.parametrize(
    ("text", "right", "typo"),
    [
        (EMBEDDED, "server: embedded", "server: embeded"),
        (EMBEDDED, "server:", "sever:"),
        (EMBEDDED, "server: embedded", "server: [embedded]"),
        (EMBEDDED, "parlors", "parlours"),
        (ON_A_COMPONENT, "component", "compnent"),
        (ON_A_COMPONENT, "domain", "domian"),
        (CLEAN, "password", "pasword"),
        (CLEAN, "game", "gane"),
    ],
    ids=lambda value: value[:20],
)
def test_one_typo_gives_one_error(load, errors, text, right, typo):
    load(text)
    assert len(errors(text.replace(right, typo))) == 1


def test_a_command_that_logs_in_nowhere_needs_no_secret(errors, tmp_path):
    assert "cannot read" in errors(CLEAN.replace("password:", "password_file:"))[0]
    assert load_config(tmp_path / "host.yaml", secrets=False).parlors[0].password == ""
