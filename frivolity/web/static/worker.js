// The service worker. It keeps one page, which says that the site is out of reach, and no game.

/** @type {any} The types of a worker cannot be loaded beside those of a page. */
const worker = globalThis;

/** What a proxy answers while the host behind it is down. */
const HOST_DOWN = [502, 504];

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.mode === "navigate" && request.method === "GET") event.respondWith(open(request));
});

/** @param {Request} request */
async function open(request) {
  const response = await fetch(request).catch(() => Response.error());
  if (response.type !== "error" && !HOST_DOWN.includes(response.status)) return response;
  return (await caches.match("/offline", { ignoreVary: true })) ?? response;
}
