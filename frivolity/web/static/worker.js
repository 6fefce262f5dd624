// The service worker. It keeps one page, which says that the site is out of reach, and no game.
// It also shows the notices that are pushed.

/** @type {any} The types of a worker cannot be loaded beside those of a page. */
const worker = globalThis;

/** What a proxy answers while the host behind it is down. */
const HOST_DOWN = [502, 504];

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.mode === "navigate" && request.method === "GET") event.respondWith(open(request));
});

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, path, waiting } = event.data.json();
  // The tag makes a table's notice replace its last.
  const options = { body, tag: path, renotify: true, icon: "/icon-192.png" };
  const shown = worker.registration.showNotification(title, options);
  event.waitUntil(Promise.allSettled([shown, worker.navigator.setAppBadge?.(waiting)]));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(bringUp(event.notification.tag));
});

/** A window that shows something else may have a live game, and is left alone. @param {string} path */
async function bringUp(path) {
  /** @type {{url: string, focus: () => Promise<unknown>}[]} */
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = windows.find((each) => new URL(each.url).pathname === path);
  await (showing ? showing.focus() : worker.clients.openWindow(path));
}

/** @param {Request} request */
async function open(request) {
  const response = await fetch(request).catch(() => Response.error());
  if (response.type !== "error" && !HOST_DOWN.includes(response.status)) return response;
  return (await caches.match("/offline", { ignoreVary: true })) ?? response;
}
