"""What a guest can make the site do, and whom it can reach."""

from pytest_twisted import ensureDeferred

from frivolity.client.player import Player
from frivolity.parlor import lookup
from tests.wire.guest import until


class Bystander(Player):
    def __init__(self, *args):
        super().__init__(*args)
        self.stanzas = []

    def receive(self, stanza, excess):
        self.stanzas.append(stanza)
        super().receive(stanza, excess)


@ensureDeferred
async def test_a_guest_reaches_nobody_beyond_the_host(website, world):
    site = await website()
    bystander = await world.player(kind=Bystander)
    guest, jid = await site.seated(), bystander.jid
    for (name, *args), reason in [
        (("invite", jid), "is not on the site"),
        (("invite", jid.partition("/")[0]), "is not on the site"),
        (("add_bot", "urn:bot", jid), "no bots from there"),
        (("call", "volity.invite_player", [jid]), "cannot be made from a browser"),
        (("call", "volity.add_bot", ["urn:bot", jid]), "cannot be made from a browser"),
        (("call", "admin.shutdown", []), "cannot be made from a browser"),
        (("admin", f"{site.parlor}/volity", "admin.status", []), "site's operator"),
        (("new_table", jid), "not offered here"),
        (("replay", jid, "game", "", 0), "not offered here"),
        (("ladder", jid, "live"), "not offered here"),
    ]:
        assert reason in await guest.error(name, **site.fields(name, args)), name
    assert not bystander.stanzas


@ensureDeferred
async def test_an_account_invites_whom_it_likes(website, world):
    site = await website()
    bystander = await world.player(kind=Bystander)
    member = await site.seated(await site.member("inviter"))
    await member.ok("invite", who=bystander.jid, text="Come and play")
    assert "Come and play" in "".join(bystander.stanzas[0].itertext())


@ensureDeferred
async def test_admin_calls_are_for_admins_and_for_this_host(website, world):
    site = await website()
    parlor, bystander = f"{site.parlor}/volity", await world.player(kind=Bystander)
    admin, member = await site.member("admin"), await site.seated(await site.member("member"))
    assert "site's operator" in await member.error(
        "admin", jid=parlor, method="admin.status", args=[]
    )
    (referee,) = await admin.ok("admin", jid=parlor, method="admin.list_tables", args=[])
    assert await admin.ok("admin", jid=referee, method="admin.players", args=[]) == [
        member.me["jid"]
    ]
    assert "not an admin call" in await admin.error(
        "admin", jid=bystander.jid, method="admin.status", args=[]
    )
    assert "not an admin call" in await admin.error(
        "admin", jid=parlor, method="volity.new_table", args=[]
    )


@ensureDeferred
async def test_the_lobby_is_bounded_and_leaves_out_hidden_tables(website, monkeypatch):
    monkeypatch.setattr(lookup, "TABLES_SHOWN", 2)
    site = await website()
    _, second, third, hidden = [await site.seated() for _ in range(4)]
    await hidden.ok("call", method="volity.show_table", args=[False])
    await third.ok("rename", name="Thea")
    tab = await site.tab()
    await tab.ok("watch_lobby")

    def listed():
        return {it["id"]: it["people"] for it in tab.latest("lobby")["games"][0]["tables"]}

    await until(lambda: list(listed()) == [third.table, second.table])
    await until(lambda: listed()[third.table] == ["Thea (guest)"])


@ensureDeferred
async def test_the_lobby_does_without_a_bookkeeper(website):
    site = await website()
    tab = await site.tab()
    assert await tab.ok("ladder", parlor=site.parlor, pace="live") is None
    assert await tab.ok("recent_games") is None


@ensureDeferred
async def test_a_guest_who_stays_away_leaves_the_table_and_is_forgotten(website):
    site = await website(grace_seconds=0)
    leaver, watcher = await site.seated(), await site.tab()
    await watcher.join(leaver.table)
    assert len(watcher.latest("table")["people"]) == 2
    leaver.sendClose()
    await until(lambda: len(watcher.latest("table")["people"]) == 1)
    assert list(site.visitors) == [watcher.me["jid"]]


@ensureDeferred
async def test_any_name_gets_into_a_room(website):
    site = await website()
    host = await site.seated()
    names = ["Twin", "Twin", "🦊 Fox", "שלום abc", "<a>'b\"", "𠀀" * 24]
    for name in names:
        tab = await site.tab()
        await tab.ok("rename", name=name)
        await tab.join(host.table)
        await tab.ok("say", words="hello")
        await until(lambda name=name: host.latest("line").get("line", {}).get("name") == name)
        assert host.latest("line")["line"]["kind"] == "guest"


@ensureDeferred
async def test_only_a_tables_referee_can_deliver_its_invitations(website, world):
    site = await website()
    host, guest, forger = await site.seated(), await site.tab(), await world.player()
    table = await site.app.parlors.table(forger, host.table)
    fields = {"player": host.me["jid"], "table": table["room"], "referee": table["referee"]}
    await forger.call(guest.me["jid"], "volity.receive_invitation", fields | {"message": "Forged"})
    await host.ok("invite", who=guest.me["jid"], text="Genuine")
    await until(lambda: guest.latest("invitation"))
    assert [each["message"] for each in guest.messages if "message" in each] == ["Genuine"]


@ensureDeferred
async def test_a_watcher_gets_into_an_occupied_seat_only_by_consent(website):
    site = await website()
    host, watcher = await site.seated(), await site.tab()
    await watcher.join(host.table)
    me, them = watcher.me["jid"], host.me["jid"]
    for method, args in [("volity.stand", [them]), ("volity.sit", [them, "o"])]:
        assert "only yourself" in await watcher.error("call", method=method, args=args)
    assert "only yourself" in await watcher.error(
        "call", method="volity.sit", args=[await host.ok("add_bot"), "x"]
    )
    assert await watcher.ok("call", method="volity.sit", args=[me, "x"]) is False
    await host.ok("call", method="frivolity.answer_share", args=[me, True])
    await until(lambda: watcher.latest("table")["people"][0]["seat"] == "x")


@ensureDeferred
async def test_the_games_are_listed_as_soon_as_the_host_has_started(website):
    site = await website(at_once=True)
    tab = await site.tab()
    assert len(await tab.items("games")) == 1
    await tab.ok("watch_lobby")
    assert len(tab.latest("lobby")["games"]) == 1
