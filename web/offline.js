// A service worker, which keeps the page's files so that it works offline. `packaging/web.py` fills in their names.
"use strict";

const FILES = "$files".split(" ");
// Other copies of the game may be served from the same host.
const OWN = `sloshbox ${registration.scope} `;
const CACHE = OWN + "$folder";
const PATIENCE_MS = 3000;

addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const dropOlder = (name) => name.startsWith(OWN) && name !== CACHE && caches.delete(name);
  event.waitUntil(caches.keys().then((names) => Promise.all(names.map(dropOlder))));
});

// The page itself is asked for afresh, so that a new version is seen. Its files are in a folder named for their contents.
async function answer(request) {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true });
  if (!kept) return fetch(request);
  if (request.mode !== "navigate") return kept;
  const fresh = await fetch(request.url, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  return fresh?.ok && !fresh.redirected ? fresh : kept;
}

addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
