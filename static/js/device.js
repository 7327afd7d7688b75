// What this browser keeps for the signed-in panellist. A preview keeps nothing past its tab.
const bar = document.getElementById("save-bar");

export const isPreview = "preview" in bar.dataset;
export const panellist = isPreview ? 0 : Number(bar.dataset.panellist);
const storage = isPreview ? sessionStorage : localStorage;

// Each entry has a storage key of its own, so that two tabs cannot overwrite each other's.
export function shelf(name) {
  const prefix = `delphinet:${panellist}:${name}:`;
  const get = (key) => JSON.parse(storage.getItem(prefix + key));
  const keys = () =>
    Object.keys(storage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  return {
    get,
    keys,
    values: () => keys().map(get).filter(Boolean),
    set: (key, value) => storage.setItem(prefix + key, JSON.stringify(value)),
    remove: (key) => storage.removeItem(prefix + key),
    // Called with what another tab has just put here.
    watch: (listener) =>
      addEventListener("storage", ({ key, newValue }) => {
        if (key?.startsWith(prefix) && newValue) listener(JSON.parse(newValue));
      }),
  };
}

// For signing out of a shared computer. Answers that are not yet sent stay.
export async function forget() {
  for (const key of Object.keys(storage)) {
    if (key.startsWith(`delphinet:${panellist}:`) && !key.includes(":outbox:")) storage.removeItem(key);
  }
  await globalThis.caches?.delete("delphinet");
}

let hasAsked = false;

// Otherwise a browser may clear the waiting answers, as Safari does after seven days without a visit.
// Firefox puts the question to the person, so it is asked only once answers are left waiting.
export function askToKeepStorage() {
  if (!hasAsked) navigator.storage?.persist?.();
  hasAsked = true;
}

export async function keepPageForOffline() {
  if (isPreview || !navigator.serviceWorker || navigator.serviceWorker.controller) return;
  await navigator.serviceWorker.register(bar.dataset.worker);
  const { active } = await navigator.serviceWorker.ready;
  const parts = performance.getEntriesByType("resource").filter(({ name }) => name.includes("/static/"));
  active.postMessage([location.href, ...parts.map(({ name }) => name)]);
}
