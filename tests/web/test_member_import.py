"""`frivolity member import`, beside a running host that has a mail server."""

import json
import re
from urllib.parse import urlsplit

import yaml
from pytest_twisted import ensureDeferred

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
        for name, link in ("Käthe Groß", mailed), ("李娜", result["added"][2]["link"]):
            token = urlsplit(link).fragment
            answer = await site.post("reset-password", token=token, password=PASSWORD)
            assert (await site.tab(answer.headers["set-cookie"])).me["name"] == name
        assert (await site.fetch(urlsplit(confirm).path, b"notices=on")).code == 200
        assert await site.host.store.read(lambda it: it.notices.confirmed_at("k@example.org", 1))
        assert len(mail.inbox) == 2
        site.hang_up()
