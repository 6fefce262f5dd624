import re
from pathlib import Path

import pytest

from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.plugin import assemble
from frivolity.store.database import StoreError
from frivolity.store.tables import FILE

DOCS = Path(__file__).parents[2] / "docs"


def load(tmp_path, text):
    (tmp_path / "host.yaml").write_text(text)
    return load_config(tmp_path / "host.yaml")


def with_rulesets(tmp_path, entries):
    keys = f"jid: books@localhost, rulesets: [{entries}]"
    return load(tmp_path, f"server: embedded\nstate_dir: .\nbookkeeper: {{{keys}}}")


@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        ("{name: Go}", "uri: this key is required"),
        ("{uri: go}", "expected a URL"),
        ("{uri: 'urn:go?size=9'}", "base URI"),
        ("{uri: 'urn:go'}, {uri: 'urn:go'}", "urn:go is listed more than once"),
        ("{uri: 'urn:go', parlors: [{jid: go@example.org, version: new}]}", "not a version number"),
        ("{uri: 'urn:go', uis: [{url: 'urn:ui', ruleset_version: 3-2}]}", "not a version spec"),
        ("{uri: 'urn:go', factories: [example.org]}", "needs an account name"),
    ],
)
def test_a_wrong_entry_is_named(tmp_path, entries, complaint):
    with pytest.raises(ConfigError, match=f"bookkeeper.rulesets.*{complaint}"):
        with_rulesets(tmp_path, entries)


@pytest.mark.sqlite
def test_preflight_finds_a_corrupt_database(tmp_path):
    (tmp_path / FILE).write_bytes(b"not a database" * 100)
    with_rulesets(tmp_path, "")
    with pytest.raises(StoreError, match="corrupt"):
        assemble(next(tmp_path.glob("*.yaml")), None)


@pytest.mark.parametrize("page", ["bookkeeper.md", "factories.md"])
def test_the_files_in_the_docs_load(tmp_path, monkeypatch, page):
    monkeypatch.setenv("XMPP_PASSWORD", "secret")
    samples = re.findall(r"```yaml\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    configs = [load(tmp_path, sample) for sample in samples]
    assert any(
        isinstance(each.bookkeeper, BookkeeperSettings) or each.factories for each in configs
    )
