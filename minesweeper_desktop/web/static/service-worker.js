// Caches the whole site, one version at a time. The save is in localStorage, which this never touches.
const PREFIX = `minesweeper ${registration.scope} `;
const CACHE_NAME = `${PREFIX}__VERSION__`;

async function fillCache() {
  const cache = await caches.open(CACHE_NAME);
  await cache.addAll(["./", ...__PATHS__].map((path) => new Request(path, { cache: "no-cache" })));
  await skipWaiting();
}

async function deleteOldCaches() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE_NAME) await caches.delete(name);
  }
  await clients.claim();
}

async function respond(request) {
  const cached = await caches.match(request, { cacheName: CACHE_NAME, ignoreSearch: true });
  // Some hosts redirect x.html to x, and a navigation refuses a response that was redirected.
  return cached ? (cached.redirected ? new Response(cached.body, cached) : cached) : fetch(request);
}

addEventListener("install", (event) => event.waitUntil(fillCache()));
addEventListener("activate", (event) => event.waitUntil(deleteOldCaches()));
addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
