// A phone or the shared device. Votes not yet sent wait in the outbox, so reloading loses none.
import { listen, room } from "./pulse.js";

const LOAD_MS = 10000;

listen(async ({ stamp }) => {
  if (stamp === room().dataset.stamp || room().querySelector("[aria-busy]")) return;
  location.replace(location.pathname);
  await new Promise((resolve) => setTimeout(resolve, LOAD_MS)); // Asking again would restart it.
});
