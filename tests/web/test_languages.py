"""Each reader's language, at each door."""

import json
import threading

from pytest_twisted import ensureDeferred

from frivolity.i18n import catalogues
from tests.web.program import Program
from tests.wire.guest import until

NO_PATH = {"de": "Die API hat keinen", "en": "The API has no", "ja": "APIに"}


@ensureDeferred
async def test_a_page_is_in_the_chosen_language_else_the_browsers_else_the_sites(website):
    site = await website(language="fr")
    for language, headers in [
        ("fr", {}),
        ("fr", {"accept_language": "da"}),
        ("de", {"accept_language": "da, de-CH;q=0.8"}),
        ("ja", {"accept_language": "de", "cookie": "a=b; frivolity-language=ja"}),
        ("de", {"accept_language": "de", "cookie": "frivolity-language=xx"}),
    ]:
        for path in ("/", "/mail/unsubscribe/token"):
            assert f'<html lang="{language}" dir="ltr">' in (await site.fetch(path, **headers)).text


@ensureDeferred
async def test_a_catalogue_is_read_at_the_start_or_else_in_a_thread(website, monkeypatch):
    read, is_on_reactor = catalogues.read, {}

    def noting(path):
        is_on_reactor[path.name] = threading.current_thread() is threading.main_thread()
        return read(path)

    catalogues.translations.cache_clear()
    monkeypatch.setattr(catalogues, "_prepared", {"en"})
    monkeypatch.setattr(catalogues, "read", noting)
    site = await website(language="fr")
    assert is_on_reactor == {"fr.po": True}
    assert '<html lang="de"' in (await site.fetch("/", accept_language="de")).text
    assert is_on_reactor == {"fr.po": True, "de.po": False}


@ensureDeferred
async def test_the_api_words_a_problem_as_asked_and_keeps_its_code(website):
    site = await website(language="de")
    program = await Program.add(site, "Robot")
    for asked, language in [("", "de"), ("en-GB", "en"), ("ja", "ja")]:
        headers = {"accept_language": asked, "authorization": f"Bearer {program.token}"}
        response = await site.fetch("/api/v1/nothing", **headers)
        assert (response.problem, response.headers["Content-Language"]) == (
            "no_such_route",
            language,
        )
        assert json.loads(response.text)["detail"].startswith(NO_PATH[language])


@ensureDeferred
async def test_a_page_gets_only_its_own_games_messages_and_no_rules(website):
    site = await website(also="fourinarow")
    paths = ("/locale/de.json", "/locale/de/tictactoe.json")
    general, own = [json.loads((await site.fetch(path)).text) for path in paths]
    assert general["Resign"] == "Aufgeben"
    assert general["game\x04Four in a Row"] == "Vier in einer Reihe"
    assert "top left" in " ".join(own) and "top left" not in " ".join(general)
    assert not {"Sign in first.", "Winning"} & {*general, *own}
    for path in ("xx.json", "de", "de/chess.json", "de/../de.json", "DE.json"):
        assert (await site.fetch(f"/locale/{path}")).code == 404


@ensureDeferred
async def test_two_at_a_table_are_refused_each_in_their_own_language(website):
    site = await website()
    german = await site.seated(await site.tab(accept_language="de"))
    japanese = await site.tab(accept_language="ja")
    await japanese.join(german.table)
    await japanese.ok("call", method="volity.sit", args=[japanese.me["jid"]])
    for tab in (german, japanese):
        await tab.ok("call", method="volity.ready", args=[])
    await until(lambda: all(t.latest("table")["state"] == "active" for t in (german, japanese)))
    await german.move("mark", 4)
    assert await german.error("call", method="game.mark", args=[0]) == "Du bist nicht am Zug."
    assert (
        await japanese.error("call", method="game.mark", args=[4]) == "そのマスは埋まっています。"
    )


@ensureDeferred
async def test_a_members_choice_is_stored_and_comes_before_the_sites(website):
    site = await website(language="ja")
    ann = await site.joined("Ann")
    words_for, account = site.host._channels.words_for, ann.me["account"]
    assert (await words_for(account)).language == "ja"
    assert (await ann.ask("set_language", language="xx"))["problem"]["code"] == "no_such_language"
    await ann.ok("set_language", language="de")
    assert (await site.tab(ann.cookie)).me["language"] == "de"
    assert (await words_for(account)).language == "de"
    assert (await ann.ok("my_data"))["language"] == "de"
