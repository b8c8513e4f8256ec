/** Keeps a part of a page true: it is drawn from what the house says, and drawn again whenever that changes. */

import { Refusal } from "../../play/api.js";
import { element } from "../../ui/dom.js";

/** @import { Child } from "../../ui/dom.js" */
/** @import { Player } from "../house.js" */

const POLL_MS = 5_000;
const FOCUSABLE = "a, button, select, summary, [tabindex]";

/**
 * Reads again whenever the purse does, which is after each burst of live events. The stream has the player's own
 * events alone, so what others or the clock can change `isPolled` too.
 * @template Data
 * @param {{player: Player | null, signal: AbortSignal}} visit
 * @param {() => Promise<Data>} read gives JSON
 * @param {(data: Data) => Child[] | Promise<Child[]>} draw
 */
export async function follow({ player, signal }, read, draw, { isPolled = false } = {}) {
  const node = element("div", { class: "followed" });
  let drawn = "";
  const update = async () => {
    const data = await read();
    if (JSON.stringify(data) === drawn) return;
    redraw(node, await draw(data));
    drawn = JSON.stringify(data);
  };
  const first = update();
  const refresh = oneAtATime(first, async () => {
    if (!signal.aborted) await update().catch(keepWhatIsShown);
  });
  player?.purse.addEventListener("change", refresh, { signal });
  if (isPolled) every(POLL_MS, signal, refresh);
  await first;
  return { node, refresh };
}

/** While the tab is in view. @param {number} milliseconds @param {AbortSignal} signal @param {() => void} act */
export function every(milliseconds, signal, act) {
  const timer = setInterval(() => {
    if (signal.aborted) clearInterval(timer);
    else if (!document.hidden) act();
  }, milliseconds);
}

/** However many calls come during a run, one more run answers them all. @param {Promise<void>} first @param {() => Promise<void>} run */
function oneAtATime(first, run) {
  let last = first.catch(() => {});
  let isQueued = false;
  return () => {
    if (isQueued) return last;
    isQueued = true;
    last = last.then(() => {
      isQueued = false;
      return run();
    });
    return last;
  };
}

/** A refusal of a read that nobody asked for is no news. @param {unknown} error */
export function keepWhatIsShown(error) {
  if (!(error instanceof Refusal)) throw error;
}

/** The focus stays on the same control, and never passes to another that took its place. @param {HTMLElement} node @param {Child[]} children */
function redraw(node, children) {
  const controls = () => [...node.querySelectorAll(FOCUSABLE)];
  const nameOf = (/** @type {Element} */ control) => control.ariaLabel ?? control.textContent;
  const focused = controls().find((control) => control === document.activeElement);
  node.replaceChildren(...children.flatMap((child) => child || []));
  const successor = focused && controls().find((control) => nameOf(control) === nameOf(focused));
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
