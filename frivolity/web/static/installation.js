// The site as an application: its service worker, and loading new code after an upgrade.

import { on } from "./session.js";

const VERSION = new URL(import.meta.url).pathname.split("/")[2];
const WHILE_TYPING_MS = 1000;
/** Hosts behind one address may differ for a while, and the page must not keep loading. */
const BETWEEN_LOADS_MS = 20_000;

/** @returns {Promise<ServiceWorkerRegistration | undefined>} None without HTTPS, or in a private window */
export async function install() {
  const rules = { createScriptURL: (/** @type {string} */ url) => url };
  const policy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("worker", rules);
  try {
    const worker = navigator.serviceWorker.register(
      (policy ?? rules).createScriptURL("/worker.js"),
    );
    // Each load renews it, so that it follows the reader's language.
    await (await caches.open("offline")).add("/offline");
    return await worker;
  } catch {
    return undefined;
  }
}

/** A host is upgraded by a restart, so only a socket that was lost can lead to another version. */
export function followUpgrades() {
  let wasLost = false;
  on("offline", () => {
    wasLost = true;
  });
  on("connected", async () => {
    const response = wasLost ? await fetch("/version").catch(() => null) : null;
    if (response?.ok && (await response.text()).trim() !== VERSION) loadAgain();
  });
}

/** Not while that would lose what somebody is typing. */
function loadAgain() {
  const field = document.activeElement;
  const isField = field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement;
  const isTyping = isField && field.value !== field.defaultValue && !field.readOnly;
  const [loaded] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const isTooSoon = loaded?.type === "reload" && performance.now() < BETWEEN_LOADS_MS;
  if (isTyping || isTooSoon) setTimeout(loadAgain, WHILE_TYPING_MS);
  else location.reload();
}

/**
 * A page for the router whose code is fetched when it is first shown.
 * @param {() => Promise<any>} load @param {string} name Of the module's page
 * @returns {(main: HTMLElement, context: {signal: AbortSignal}) => Promise<void>}
 */
export const fetchedPage = (load, name) => async (main, context) => {
  // A browser never tries a failed import again, and after an upgrade the old code is gone.
  const module = await load().catch(() => context.signal.aborted || loadAgain());
  if (module?.[name] && !context.signal.aborted) module[name](main, context);
};
