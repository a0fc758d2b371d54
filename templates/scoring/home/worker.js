// Reopens a game with no signal. The game page chooses what is kept; the network always comes first.
const PATIENCE = 4000;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

async function networkOrKept(request) {
  const kept = await caches.match(request, { ignoreVary: true });
  if (!kept) return fetch(request);
  const answer = fetch(request).then((response) => (response.status >= 500 ? kept : response), () => kept);
  return Promise.race([answer, new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}

addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method === "GET" && (mode === "navigate" || new URL(url).pathname.startsWith("/static/"))) {
    event.respondWith(networkOrKept(event.request));
  }
});
