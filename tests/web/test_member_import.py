"""Importing a list of members, by the command and by the page's operations."""

import json
import re
from base64 import b64encode
from urllib.parse import urlsplit

import yaml
from pytest_twisted import ensureDeferred
from twisted.internet.threads import deferToThread

from frivolity.cli import main
from frivolity.site import member_imports
from frivolity.site.member_imports import ROWS_AT_ONCE
from tests.web.caller import Website
from tests.web.mail import MailServer
from tests.wire.guest import until
from tests.wire.world import PASSWORD


@ensureDeferred
async def test_all_rows_or_none_and_each_gets_a_link(world, tmp_path, capsys):
    with MailServer() as mail:
        site, file = Website(world, {}), tmp_path / "members.csv"
        settings = yaml.safe_load(site.path.read_text()) | {"notices": {"smtp": mail.settings}}
        site.path.write_text(yaml.safe_dump(settings))
        site.host = await world.run_host(site.path)
        await site.joined("Bill")
        rows = [
            "Name;E-Mail",
            "O'Neil;gone@example.org",
            "Käthe Groß;k@example.org",
            "李娜;li@example.org",
        ]
        rows += [f"Player {number}" for number in range(ROWS_AT_ONCE)]

        async def run(*more):
            file.write_text("\n".join([*rows, *more]), "utf-8")
            capsys.readouterr()
            return await site.command("import", str(file), "--json"), capsys.readouterr()

        status, printed = await run("B ill", "Cy;nowhere")
        assert status == 1
        assert re.findall(r"line (\d+), '(.*?)'", printed.err) == [("55", "B ill"), ("56", "Cy")]
        assert not await site.app.people.find("李娜")

        mail.refusals += ["550 No such user", "450 Try later"]
        status, printed = await run("bill;other@example.org")
        result = json.loads(printed.out)
        assert (status, len(result["added"]), result["existing"]) == (0, 53, ["Bill"])
        assert [each["is_mailed"] for each in result["added"][:4]] == [True, True, True, False]
        await until(lambda: len(mail.inbox) == 2)
        assert [each["To"] for each in mail.inbox] == ["li@example.org", "k@example.org"]

        status, printed = await run()
        assert (status, json.loads(printed.out)["added"]) == (0, [])

        mailed, confirm = re.findall(r"^http\S+", mail.inbox[1].get_content(), re.MULTILINE)
        assert (await site.fetch(urlsplit(confirm).path, b"notices=on")).code == 200
        for name, link in ("Käthe Groß", mailed), ("李娜", result["added"][2]["link"]):
            token = urlsplit(link).fragment
            answer = await site.post("reset-password", token=token, password=PASSWORD)
            assert (await site.tab(answer.headers["set-cookie"])).me["name"] == name
        assert await site.host.store.read(lambda it: it.notices.confirmed_at("k@example.org", 1))
        assert len(mail.inbox) == 2
        site.hang_up()


NAMES = [f"Player {number}" for number in range(2 * ROWS_AT_ONCE + 7)]


async def checked(admin, names=NAMES):
    """The import's id, and its preview. The parts end in the middle of a letter."""
    content, import_id = "\n".join(["name", *names]).encode(), ""
    for start in range(0, len(content), 7 if len(names) < 5 else 500):
        part = content[start:][: 7 if len(names) < 5 else 500]
        import_id = await admin.ok("upload_members", id=import_id, content=b64encode(part).decode())
    return import_id, await admin.ok("check_import", id=import_id)


async def names_listed(admin, search=""):
    found = await admin.items("members", search=search)
    return [it["person"]["name"] for it in found if it["person"]["kind"] == "member"]


def rows_kept(site):
    query = "SELECT count(*) FROM people WHERE import_id IS NOT NULL"
    return site.host.store.read(lambda it: it._run(query).fetchone()[0])


@ensureDeferred
async def test_nobody_is_seen_until_it_is_finished(website):
    site = await website()
    admin, guest = await site.member("admin"), await site.tab()
    import_id, preview = await checked(admin)
    assert (preview["new_count"], len(preview["new"])) == (len(NAMES), member_imports.MOST_SHOWN)
    assert not await names_listed(admin)
    assert not await guest.items("find_players", search="Player")
    assert "Nobody" in await guest.error("player", who="Player 3")
    assert not await admin.items("first_links")
    await admin.ok("finish_import", id=import_id)
    assert (await admin.ok("members", search="player"))["total"] == len(NAMES)
    assert (await guest.ok("player", who="Player 3"))["kind"] == "member"
    await admin.ok("cancel_import", id=import_id)
    assert await rows_kept(site) == len(NAMES)
    assert [it["act"] for it in await admin.items("moderation_log")] == ["import"]


@ensureDeferred
async def test_one_that_is_cut_short_leaves_nothing_and_holds_no_name(website):
    site = await website()
    admin = await site.member("admin")
    first, _ = await checked(admin)
    await site.joined("Player 5")
    assert "has ended" in await admin.error("finish_import", id=first)

    second, preview = await checked(admin)
    assert (preview["new_count"], preview["existing"]) == (len(NAMES) - 1, ["Player 5"])
    third, _ = await checked(admin, ["李娜", "Käthe"])
    assert "has ended" in await admin.error("finish_import", id=second)
    await admin.ok("cancel_import", id=third)
    assert (await rows_kept(site), await names_listed(admin)) == (0, ["Player 5"])

    # The host has seen the discarded rows' changes, and must still see the next.
    assert await site.command("ban", "Player 5") == 0
    banned = (await site.app.people.find("Player 5")).account
    await until(lambda: site.app.people.is_banned(banned))


@ensureDeferred
async def test_a_bad_row_at_the_end_adds_nobody(website):
    site = await website()
    admin = await site.member("admin")
    import_id, preview = await checked(admin, [*NAMES, "a/b"])
    assert [it["line"] for it in preview["bad"]] == [len(NAMES) + 2]
    assert "has ended" in await admin.error("finish_import", id=import_id)
    assert await rows_kept(site) == 0


@ensureDeferred
async def test_search_rename_export_and_sheet(website, tmp_path, capfd):
    site = await website(club={"name": "<b>Club"})
    admin, ann = await site.member("admin"), await site.joined("Ann")
    names = ["=1+1", "'t Hooft", "<i>100%", "Käthe Groß"]
    await admin.ok("finish_import", id=(await checked(admin, names))[0])
    assert await names_listed(admin, "GROß") == ["Käthe Groß"]
    assert await names_listed(admin, "%") == ["<i>100%"]

    assert "taken" in await admin.error("rename_member", who="Ann", name="käthe groß")
    await admin.ok("rename_member", who="Ann", name="ANN")
    await until(lambda: ann.me["name"] == "ANN")
    assert await site.command("rename", "ann", "Anna") == 0
    assert (await site.sign_in("Anna")).code == 200
    assert (await ann.ok("player", who="\u2019t hooft"))["name"] == "'t Hooft"

    text = (await admin.ok("export_members"))["text"]
    cells = [line.split(",")[0] for line in text.splitlines()]
    assert cells == ["\ufeffname", "''t Hooft", "'<i>100%", "'=1+1", "Anna", "Käthe Groß"]
    (file := tmp_path / "export.csv").write_text(text, "utf-8")
    capfd.readouterr()
    assert await site.command("import", str(file), "--json") == 0
    assert json.loads(capfd.readouterr().out)["added"] == []

    sheet = tmp_path / "sheet.html"
    assert await site.command("sheet", str(sheet)) == 0
    html = sheet.read_text("utf-8")
    assert sheet.stat().st_mode & 0o777 == 0o600
    assert html.count("<svg") == len(names) and "<i>" not in html and "<b>" not in html
    token = re.findall(r'href=".*?#(.*?)"', html)[-1]
    answer = await site.post("reset-password", token=token, password=PASSWORD)
    assert (await site.tab(answer.headers["set-cookie"])).me["name"] == "Käthe Groß"
    assert (await admin.ok("link_sheet"))["slips"] == len(names) - 1
    assert await site.command("sheet", str(sheet)) == 1


@ensureDeferred
async def test_they_are_entered_before_they_have_signed_in(website, tmp_path, capsys):
    site, file = await website(), tmp_path / "list.csv"
    file.write_text('name\nAnn\n"Doe, Jane"\nPest\n')
    for command in ("import", str(file)), ("ban", "Pest"), ("add", "Ada", "--bot"), ("add", "Bo"):
        assert await site.command(*command) == 0
    file.write_text("Name;Club\nann;\nDoe, Jane;\n")

    async def tournament(*arguments):
        capsys.readouterr()
        given = ["tournament", *arguments, "--json", "-c", str(site.path)]
        assert await deferToThread(main, given) == 0
        return json.loads(capsys.readouterr().out)

    plan = "Cup", "--game", "tictactoe", "--format", "swiss", "--terms", '{"per_move": 86400}'
    for flag, others in ("--everyone", {"Bo"}), (f"--players-file={file}", set()):
        shown = await tournament("show", (await tournament("create", *plan, flag))["id"])
        assert {each["name"] for each in shown["standings"]} == {"Ann", "Doe, Jane", *others}
