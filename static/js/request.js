// fetch, giving up after a time. Safari 15 has no AbortSignal.timeout.
export function request(url, options = {}, milliseconds = 15000) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds); // This also ends a body that stalls.
  return fetch(url, { cache: "no-store", ...options, signal: controller.signal });
}
