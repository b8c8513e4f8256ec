/** Listens to the player's live stream. `EventSource` cannot send a key, so this reads it through `fetch`. */

/** @import { Api } from "../play/api.js" */

const RECONNECT_MS = 5_000;
const GATHER_MS = 400;

/**
 * Calls `onNews` soon after each burst of events. A browser allows a site few connections, so hidden tabs hang up.
 * @param {Api} api @param {AbortSignal} signal @param {() => void} onNews
 */
export function watchLive(api, signal, onNews) {
  let connection = new AbortController();
  let timer = 0;
  const gather = () => {
    if (timer !== 0) return;
    timer = setTimeout(() => {
      timer = 0;
      if (!signal.aborted) onNews();
    }, GATHER_MS);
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

/** @param {Api} api @param {AbortSignal} signal @param {() => void} onEvent */
async function listen(api, signal, onEvent) {
  while (!signal.aborted) {
    try {
      const reply = await fetch("v1/live", { headers: api.headers, cache: "no-store", signal });
      const reader = reply.ok && reply.body?.pipeThrough(new TextDecoderStream()).getReader();
      while (reader) {
        const { done, value } = await reader.read();
        if (done) break;
        if (!value.startsWith(":") || value.includes("data:")) onEvent();
      }
    } catch {
      // The stream only hurries what every step and page fetches anyway.
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}
