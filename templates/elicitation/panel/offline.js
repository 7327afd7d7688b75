// A service worker, so that a page of the panel's can be reloaded with no connection.
// The network always comes first; a copy is used only when it cannot be reached.
const CACHE = "delphinet";
const NO_CONNECTION = "{% filter escapejs %}{% include 'elicitation/panel/no_connection.html' %}{% endfilter %}";
const isKept = (url) => /^\/(panel\/\d+\/|static\/)/.test(new URL(url).pathname);

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// The first page loads before this worker exists, and sends what it is made of.
addEventListener("message", (event) => {
  event.waitUntil(Promise.allSettled(event.data.filter(isKept).map((url) => fetchAndKeep(new Request(url)))));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "POST" && request.mode === "navigate" && !isKept(request.url)) {
    event.waitUntil(caches.delete(CACHE)); // Someone else may be signing in.
  } else if (request.method === "GET" && isKept(request.url)) {
    event.respondWith(fetchAndKeep(request).catch(() => copyOf(request)));
  }
});

async function fetchAndKeep(request) {
  // A connection that the server has just closed fails once, though the network is there.
  const response = await fetch(request).catch(() => fetch(request));
  const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
  const isOurs = isPage ? response.headers.has("Delphinet-Page") : response.url.includes("/static/");
  if (response.ok && isOurs && !response.redirected) {
    // A device with no room for a copy must still show the page.
    const copy = response.clone();
    await caches.open(CACHE).then((cache) => cache.put(request, copy)).catch(() => {});
  }
  return response;
}

async function copyOf(request) {
  const copy = await caches.match(request, { ignoreVary: true });
  if (copy || request.mode !== "navigate") return copy ?? Response.error();
  return new Response(NO_CONNECTION, { status: 503, headers: { "Content-Type": "text/html; charset=utf-8" } });
}
