/** Lets long work share the page's one thread with painting and input. */

const SLICE_MILLISECONDS = 12;
let sliceEnds = 0;

/** Await this often in a long loop: it gives way only when the current slice of time is spent. */
export async function giveWay() {
  if (performance.now() < sliceEnds) return;
  // A message, because browsers slow timers to one a second in a background tab.
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  sliceEnds = performance.now() + SLICE_MILLISECONDS;
}
