// Telling the site which table a member can see, so that nothing is pushed about it.

import { ask, on, session } from "./session.js";
import { stored } from "./stored.js";

/** The key under which a browser remembers whose push is on in it. */
export const PUSH_OWNER = "push";

let table = "";
let told = "";

/** @returns {boolean} Whether the site has an icon of its own */
const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

export function followAttention() {
  document.addEventListener("visibilitychange", tell);
  on("connected", () => {
    told = "";
    tell();
    if (stored(PUSH_OWNER) || isInstalled())
      import("./push.js").then((it) => it.resume()).catch(console.warn);
  });
}

/** @param {string} id @param {AbortSignal} signal It aborts when the page is left */
export function showTable(id, signal) {
  table = id;
  tell();
  signal.addEventListener("abort", () => {
    table = "";
    tell();
  });
}

function tell() {
  const seen = document.hidden ? "" : table;
  if (seen === told || !session.isConnected || session.me?.kind !== "member") return;
  told = seen;
  ask("showing", { table_id: seen }).catch(console.warn);
  if (seen && stored(PUSH_OWNER)) closeNotice(`/table/${seen}`).catch(console.warn);
}

/** @param {string} tag */
async function closeNotice(tag) {
  const registration = await navigator.serviceWorker.getRegistration();
  for (const each of (await registration?.getNotifications({ tag })) ?? []) each.close();
}
