"""A walk through every screen of the site, in any language, for tests that look at each."""

import re

from playwright.sync_api import expect

from frivolity.i18n import Words
from tests.browser.steps import call, cell, status
from tests.wire.world import PASSWORD

GAMES = {"tictactoe": "tictactoe", "hearts": "hearts"}
PARLOR = "tictactoe@localhost"
MEMBER, RIVAL, GUEST, EVENT, SAID = "Ольга", "Пётр", "Гость", "Кубок", "Привет"
OTHER_ENTRANTS = ["Юлия", "Борис", "Эдуард"]
ENTRANTS, REPORTED = ["Игорь", "Жанна"], "Фёдор"
"""What people type has no Latin letter, so that it cannot be taken for English."""

_ASK = 'async ([name, request]) => (await import("/static/session.js")).ask(name, request)'
_SUBMIT = 'async ([path, fields]) => (await import("/static/account.js")).submit(path, fields)'
_MAY_NOTIFY = 'Object.defineProperty(Notification, "permission", { value: "default" })'
"""The headless shell denies it."""
_IS_GREETED = """async (asMember) => {
  const { session } = await import("/static/session.js");
  for (let tries = 0; !(session.isConnected && (!asMember || !session.me.is_guest)); tries++) {
    if (tries > 1500) throw new Error("The site has not greeted the page.");
    await new Promise((again) => setTimeout(again, 20));
  }
}"""


class Walker:
    """A visitor who finds controls by their English, whatever the page's language."""

    def __init__(self, page, site, language):
        self.page, self.site, self.t = page, site, Words(language).t
        page.evaluate(_IS_GREETED)

    def ask(self, operation, /, **request):
        return self.page.evaluate(_ASK, [operation, request])

    def become(self, form, **fields):
        self.page.evaluate(_SUBMIT, [form, {"password": PASSWORD, **fields}])
        self.page.evaluate(_IS_GREETED, True)
        return self

    @property
    def account(self):
        return self.page.evaluate(
            'import("/static/session.js").then((it) => it.session.me.account)'
        )

    def sees(self, english, **values):
        shown = self.page.get_by_text(self.t(english, **values)).filter(visible=True)
        expect(shown.first).to_be_visible()
        return self.page

    def open(self, path, english=None, **values):
        self.page.goto(self.site.url + path)
        self.page.evaluate(_IS_GREETED)
        return self.sees(english, **values) if english else self.page

    def press(self, english, **values):
        name = self.t(english, **values)
        self.page.get_by_role("button", name=name, exact=True).first.press("Enter")

    def dialog(self, english, **values):
        """Yields the dialog that a button opens."""
        self.press(english, **values)
        expect(self.page.get_by_role("dialog")).to_be_visible()
        yield f"dialog: {english}", self.page
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def dialogs(self, *buttons):
        for each in buttons:
            yield from self.dialog(each)


def screens(walk, visitor, site, language, **context):
    """Yields a name and a page for each screen of one of `WALKS`. `site` offers `GAMES`."""

    def arrive(name=GUEST):
        walker = Walker(visitor(site.url, locale=language, **context), site, language)
        if name == "admin":
            return walker.become("/sign-in", account=name)
        if name != GUEST:
            return walker.become("/sign-up", name=name)
        walker.ask("rename", name=name)
        return walker

    return WALKS[walk](arrive)


def _of_a_guest(arrive):
    guest = arrive()
    yield "front page", guest.sees("Play a bot")
    yield from guest.dialogs("Sign in", "New table", "Play someone")
    yield from guest.dialog("{name}: change your name", name=GUEST)
    for path, english in [
        ("/game/hearts@localhost", "No game has been finished yet."),
        ("/table/none", "This table has closed"),
        ("/join", "Password, of 8 characters or more"),
        ("/reset#token", "Set the password"),
        ("/player/0", "Back to the games"),
    ]:
        yield path, guest.open(path, english)
    for path in ("/offline", "/mail/confirm/token/answer", "/mail/unsubscribe/token"):
        guest.page.goto(guest.site.url + path)
        yield path, guest.page


def _of_a_game(arrive):
    member, rival, guest = arrive(MEMBER), arrive(RIVAL), arrive()
    terms = {"bank": 600, "increment": 10, "rated": True, "takebacks": True}
    table = member.ask("challenge", parlor=PARLOR, who=[RIVAL], terms=terms, seat="x")
    member.open(f"/table/{table}", "Withdraw")
    yield "challenged", rival.open("/", "Your games")
    rival.open(f"/table/{table}", "Accept")
    yield "a challenge's table", rival.page
    rival.press("Accept")
    cell(member.page, 4).click()
    member.ask("say", table=table, words=SAID)
    member.page.get_by_text(member.t("More settings")).click()
    call(member.page, "frivolity.take_back")
    yield "in play", member.sees("The move is taken back if everyone agrees.")
    yield "asked", rival.sees("Let it stand")
    yield from rival.dialogs("Invite", "Resign", MEMBER)
    rival.page.get_by_role("button").filter(has_text=rival.t("Rules")).press("Enter")
    expect(rival.page.locator("article.rules")).to_be_visible()
    yield "rules", rival.page
    rival.page.keyboard.press("Escape")
    yield "watching", guest.open(f"/table/{table}", "Watching")

    rival.press("Let it stand")
    cell(rival.page, 0).click()
    for each in (member, rival):
        call(each.page, "volity.suspend_game")
    yield "suspended", member.sees("Resume")
    member.ask("resign", table=table)
    yield "over", rival.sees("Rematch")
    rival.page.get_by_role("link", name=rival.t("Replay")).press("Enter")
    expect(status(rival.page)).to_be_visible()
    yield "replay", rival.page
    guest.open(f"/table/{guest.ask('new_table', parlor='hearts@localhost')}", "Take a seat")
    guest.press("Take a seat")
    yield "setting up", guest.sees("Start with bots")
    yield from _of_a_member(member)


def _of_a_member(member):
    yield "front page, later", member.open("/", "Download games")
    yield from member.dialogs("Download games")
    yield "players", member.open("/players", "Rating")
    yield "a player", member.open(f"/player/{RIVAL}", "{game}, live", game=_game_name(member))
    yield from member.dialogs("Challenge", "Report")
    member.ask("make_token", who=MEMBER, label=SAID, scopes=["play"])
    yield "settings", member.open("/settings", "Revoke")
    yield "push is blocked", member.sees("By push, on this device")
    member.page.add_init_script(_MAY_NOTIFY)
    yield "push is off", member.open("/settings", "Turn push on")
    yield from member.dialogs("Make a token", "Add a bot", "Delete my membership")


def _of_a_tournament(arrive):
    admin, member, rival = map(arrive, ["admin", *ENTRANTS])
    yield "new tournament", admin.open("/tournaments/new", "Seconds between rounds")
    plan = {"name": EVENT, "game": PARLOR, "format": "swiss", "rounds": 1}
    event = admin.ask("create_tournament", **plan, terms={"per_move": 86400}, players=ENTRANTS)
    path = f"/tournament/{event['id']}"
    yield "tournaments", member.open("/tournaments", "Coming")
    yield "entered", member.open(path, "Rating")
    admin.open(path, "Start now")
    yield from admin.dialogs("Forbid a pairing", "Cancel the event")
    admin.press("Start now")
    yield "a round", admin.sees("Watch")
    result = admin.page.get_by_role("button", name=re.compile(f"^{admin.t('Result')}:"))
    result.press("Enter")
    yield "a result", admin.sees("Save the result")
    admin.press("Save the result")
    yield "podium", admin.sees("The event is over.")
    yield "projector", rival.open(f"{path}/projector", "The event is over.")


def _of_other_formats(arrive):
    admin, member, _, _ = map(arrive, ["admin", *OTHER_ENTRANTS])
    for format_, terms, under_way in [
        ("knockout", {"per_move": 86400}, "To be decided"),
        ("arena", {"bank": 600, "increment": 0}, "The arena is open."),
    ]:
        plan = {"name": EVENT, "game": PARLOR, "format": format_, "terms": terms}
        event = admin.ask("create_tournament", **plan, players=OTHER_ENTRANTS)
        path = f"/tournament/{event['id']}"
        yield f"{format_}: entered", member.open(path, "Rating")
        admin.open(path, "Start now")
        admin.press("Start now")
        admin.sees("Watch")
        yield f"{format_}: under way", admin.sees(under_way)
        yield f"{format_}: projector", admin.open(f"{path}/projector", under_way)


def _of_an_admin(arrive):
    admin, member = arrive("admin"), arrive(REPORTED)
    admin.ask("report_player", account=member.account, reason=SAID)
    admin.ask("moderate", verb="mute", who=REPORTED, days=1)
    yield "admin", admin.open("/admin", "Stop or restart")
    yield from admin.dialogs("Announce to everyone", "Invite members", "Stop or restart")
    yield from admin.dialog(f"{admin.t('Ban')}: {REPORTED}")
    admin.open("/admin/members")
    expect(admin.page.locator("li.member").first).to_be_visible()
    yield "members", admin.page
    yield "import", admin.open("/admin/import", "CSV file")
    for text in (f"name\n{SAID}\n{SAID}\n", f"name\n{SAID}\n{REPORTED}\n"):
        file = {"name": "0.csv", "mimeType": "text/csv", "buffer": text.encode()}
        admin.page.get_by_label(admin.t("CSV file")).set_input_files(file)
        expect(admin.page.get_by_role("status")).to_contain_text(SAID)
        yield "import's preview", admin.page


WALKS = {
    "guest": _of_a_guest,
    "game": _of_a_game,
    "tournament": _of_a_tournament,
    "formats": _of_other_formats,
    "admin": _of_an_admin,
}


def _game_name(walker):
    return walker.page.evaluate(
        'async () => (await import("/static/i18n.js")).gameText("Tic-tac-toe")'
    )
