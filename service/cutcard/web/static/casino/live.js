/** Listens to the player's live stream. `EventSource` cannot send a key, so this reads it through `fetch`. */

/** @import { Api } from "../play/api.js" */

const RECONNECT_MS = 5_000;
const GATHER_MS = 400;

/**
 * Soon after each burst of events, calls `onNews` and has `api` tell of each type among them, such as `prize.paid`,
 * or of `resync` where some may have been missed. A browser allows a site few connections, so hidden tabs hang up.
 * @param {Api} api @param {AbortSignal} signal @param {() => void} onNews
 */
export function watchLive(api, signal, onNews) {
  let connection = new AbortController();
  /** @type {Set<string>} */
  const gathered = new Set();
  const tell = () => {
    if (signal.aborted) return;
    onNews();
    for (const type of gathered) api.dispatchEvent(new Event(type));
    gathered.clear();
  };
  const gather = (/** @type {string} */ type) => {
    if (gathered.size === 0) setTimeout(tell, GATHER_MS);
    gathered.add(type);
  };
  const reconnect = () => {
    connection.abort();
    connection = new AbortController();
    if (!document.hidden && !signal.aborted) listen(api, connection.signal, gather);
  };
  document.addEventListener("visibilitychange", reconnect, { signal });
  signal.addEventListener("abort", reconnect);
  reconnect();
}

/** @param {Api} api @param {AbortSignal} signal @param {(type: string) => void} onEvent */
async function listen(api, signal, onEvent) {
  while (!signal.aborted) {
    try {
      const reply = await fetch("v1/live", { headers: api.headers, cache: "no-store", signal });
      const reader = reply.ok && reply.body?.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = "";
      while (reader) {
        const { done, value } = await reader.read();
        if (done) break;
        const lines = (unfinished + value).split("\n");
        unfinished = lines.pop() ?? "";
        for (const line of lines.filter((line) => line.startsWith("data:")))
          onEvent(JSON.parse(line.slice("data:".length)).event?.type ?? "resync");
      }
    } catch {
      // The stream only hurries what every step and page fetches anyway.
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}
