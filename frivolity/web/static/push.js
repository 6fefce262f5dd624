// This browser's subscription to Web Push, and the number on the site's icon.

import { PUSH_OWNER } from "./attention.js";
import { liveBox } from "./club/loading.js";
import { t } from "./i18n.js";
import { install } from "./installation.js";
import { ask, Refused, session } from "./session.js";
import { stored } from "./stored.js";

let isCounting = false;

/** @returns {string} What must change before push can work here, if anything */
export function obstacle() {
  if (!isSecureContext) return t("Push needs HTTPS. Ask whoever runs this site to set it up.");
  // Only Apple's browsers have `standalone`, and a phone's tab is not given push.
  if (!("PushManager" in window) && /** @type {any} */ (navigator).standalone === false)
    return t(
      "On an iPhone or iPad, first press Share and then Add to Home Screen. Open the site from its icon, and turn push on there.",
    );
  if (!("PushManager" in window && "Notification" in window && "serviceWorker" in navigator))
    return t("This browser has no push. Try another, or leave private browsing.");
  if (Notification.permission === "denied")
    return t(
      "Notifications from this site are blocked. Allow them in the settings of your browser or phone, and come back.",
    );
  return "";
}

export const isOn = () =>
  stored(PUSH_OWNER) === session.me?.account &&
  !obstacle() &&
  Notification.permission === "granted";

/** Call it straight from a press, or Safari will not ask. */
export async function turnOn() {
  if ((await Notification.requestPermission()) !== "granted") return;
  await subscribe();
  stored(PUSH_OWNER, session.me.account);
  countWaitingGames();
}

export async function turnOff() {
  await ask("stop_push");
  stored(PUSH_OWNER, "");
  const registration = await navigator.serviceWorker.getRegistration();
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
}

/** At each connection, since a session may be new, and a browser may renew its subscription. */
export async function resume() {
  countWaitingGames();
  if (!session.me) await navigator.clearAppBadge?.();
  if (isOn()) await subscribe();
}

async function subscribe() {
  const { key, endpoint: known } = await ask("push_state");
  const { endpoint, keys } = (await subscription(key)).toJSON();
  if (endpoint !== known) await ask("start_push", { endpoint, ...keys });
}

/** @param {string} applicationServerKey */
async function subscription(applicationServerKey) {
  const options = { userVisibleOnly: true, applicationServerKey };
  try {
    if (!(await install())) throw new Error("no service worker");
    const { pushManager } = await navigator.serviceWorker.ready;
    return await pushManager.subscribe(options).catch(async (error) => {
      // The one that it has was made with another key.
      if (error.name !== "InvalidStateError") throw error;
      await (await pushManager.getSubscription())?.unsubscribe();
      return pushManager.subscribe(options);
    });
  } catch (error) {
    console.warn(error);
    const detail = t(
      "This browser could not turn push on. Check that you are online, and not browsing privately.",
    );
    throw new Refused(/** @type {any} */ ({ code: "push_failed", detail }));
  }
}

function countWaitingGames() {
  if (isCounting || !navigator.setAppBadge) return;
  isCounting = true;
  liveBox(new AbortController().signal, "games", showCount, () => null);
}

/** The list begins with those that wait. */
async function showCount() {
  let count = 0;
  for (let after = 0; ; ) {
    /** @type {MyGames} */
    const { items, next } = await ask("my_games", { after });
    count += items.filter((each) => each.your_turn).length;
    if (!(next && items.at(-1)?.your_turn)) break;
    after = next;
  }
  await navigator.setAppBadge(count).catch(console.warn);
}
