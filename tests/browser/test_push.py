"""Push in a browser. Its own service is never contacted: `subscribe` is replaced, the host posts to
a service on loopback, and the test hands each message to the worker. The headless shell shows no
notifications, so the calls for them are recorded."""

import json

import pytest
import yaml
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import mark, new_table, press, take_a_seat
from tests.browser.test_members import join
from tests.web.push_service import PushService

PHONE = {"viewport": {"width": 360, "height": 700}}
SUBSCRIBING = """
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  const { endpoint, ...keys } = await subscribeOnLoopback(applicationServerKey);
  return { toJSON: () => ({ endpoint, keys }) };
};
navigator.setAppBadge = async (count) => (window.badge = count);
Object.defineProperty(Notification, "permission", { value: "granted" });
Notification.requestPermission = async () => "granted";
ServiceWorkerRegistration.prototype.getNotifications = async ({ tag }) => [
  { close: () => (window.closedNotice = tag) },
];
"""
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
RECORDING = """() => {
  navigator.setAppBadge = async (count) => (self.badge = count);
  registration.showNotification = async (title, { tag }) => (self.shown = [title, tag]);
}"""


@pytest.fixture(scope="module")
def service():
    with PushService() as service:
        yield service


@pytest.fixture(scope="module")
def site(tmp_path_factory, service):
    site = Site(tmp_path_factory.mktemp("push"), {"tictactoe": "tictactoe"})
    settings = yaml.safe_load(site.path.read_text()) | {"notices": {"push_hosts": [service.url]}}
    site.path.write_text(yaml.safe_dump(settings))
    with site:
        yield site


def until(page, holds):
    for _ in range(600):
        if found := holds():
            return found
        page.wait_for_timeout(50)
    raise AssertionError("it never held")


def deliver(page, origin, message):
    session, found = page.context.new_cdp_session(page), []
    session.on(
        "ServiceWorker.workerRegistrationUpdated", lambda it: found.extend(it["registrations"])
    )
    session.send("ServiceWorker.enable")
    worker = {"origin": origin, "registrationId": until(page, lambda: found)[0]["registrationId"]}
    session.send("ServiceWorker.deliverPushMessage", worker | {"data": json.dumps(message)})


def test_a_member_turns_push_on_and_hears_of_a_turn_only_while_not_looking(visitor, site, service):
    ann, made = visitor("about:blank", **PHONE), []

    def subscribe(key):
        made[:] = made or [service.subscribe(key)]
        return made[0].subscription

    ann.expose_function("subscribeOnLoopback", subscribe)
    ann.add_init_script(SUBSCRIBING)
    ann.goto(site.url)
    join(ann, "Ann").goto(f"{site.url}/settings")
    press(ann, "Turn push on")
    expect(ann.get_by_role("button", name="Turn push off")).to_be_visible()
    (phone,) = made

    ann.goto(site.url)
    new_table(ann, "Tic-tac-toe")
    bob, path = visitor(ann.url), ann.url.removeprefix(site.url)
    take_a_seat(bob)
    for page in (ann, bob):
        press(page, "Ready")
    until(ann, lambda: ann.evaluate("window.badge") == 1)
    mark(ann, 0)
    until(ann, lambda: ann.evaluate("window.badge") == 0)
    assert phone.posts == []
    ann.evaluate(SET_HIDDEN, True)
    mark(bob, 4)
    until(ann, lambda: phone.posts)
    message = phone.read()

    (worker,) = ann.context.service_workers
    worker.evaluate(RECORDING)
    deliver(ann, site.url, message)
    shown = until(ann, lambda: worker.evaluate("self.shown"))
    assert shown == ["It is your turn in Tic-tac-toe.", path]
    assert worker.evaluate("self.badge") == 1
    ann.evaluate("delete window.closedNotice")
    ann.evaluate(SET_HIDDEN, False)
    assert until(ann, lambda: ann.evaluate("window.closedNotice")) == path

    ann.goto(f"{site.url}/settings")
    press(ann, "Turn push off")
    expect(ann.get_by_role("button", name="Turn push on")).to_be_visible()


def test_pressing_a_notice_brings_up_its_table(visitor):
    """Only a person's press lets a worker open or focus a window, so those calls are recorded."""
    page = visitor()
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    (worker,) = until(page, lambda: page.context.service_workers)
    pressing = """(tag) => new Promise((resolve) => {
      clients.openWindow = async (path) => resolve(`open ${path}`);
      WindowClient.prototype.focus = async () => resolve("focus");
      const event = new Event("notificationclick");
      dispatchEvent(Object.assign(event, { notification: { tag, close() {} }, waitUntil() {} }));
    })"""
    assert worker.evaluate(pressing, "/table/abc") == "open /table/abc"
    assert worker.evaluate(pressing, "/") == "focus"


def test_the_settings_say_what_keeps_push_from_working(visitor, site):
    context = join(visitor(**PHONE), "Cy").context
    for browser, advice in [
        ("Object.defineProperty(Notification, 'permission', {value: 'denied'})", "are blocked"),
        ("delete window.PushManager; navigator.standalone = false", "Add to Home Screen"),
        ("delete window.PushManager", "has no push"),
        ("Object.defineProperty(window, 'isSecureContext', {value: false})", "needs HTTPS"),
    ]:
        page = context.new_page()
        page.add_init_script(browser)
        page.goto(f"{site.url}/settings")
        expect(page.get_by_text(advice)).to_be_visible()
        expect(page.get_by_role("button", name="Turn push on")).to_have_count(0)
        page.close()
