/** The public page of daily totals. It needs no key. */

import { byId, element } from "../ui/dom.js";
import { daysOf } from "./days.js";

/** @import { Published } from "./days.js" */

const PATIENCE_MS = 30_000;

const status = byId("status", HTMLElement);
const more = byId("more", HTMLButtonElement);
const currencies = byId("currencies", HTMLElement);

/** Newest first. @type {Published[]} */
const roots = [];
/** @type {string | null} */
let cursor = null;
/** @type {string | undefined} */
let chosen;

async function loadMore() {
  more.disabled = true;
  status.textContent = "Loading…";
  try {
    const query = cursor ? `?${new URLSearchParams({ cursor })}` : "";
    const reply = await fetch(`v1/liabilities/roots${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!reply.ok) throw new Error(`the house answered ${reply.status}`);
    const page = await reply.json();
    roots.push(...page.roots);
    cursor = page.next;
    show();
    more.textContent = "Show earlier days";
    more.hidden = cursor === null;
  } catch {
    status.textContent = "The house did not give its totals.";
    more.textContent = "Try again";
    more.hidden = false;
  }
  more.disabled = false;
}

function show() {
  const named = roots.flatMap(({ root, wallets }) =>
    Object.keys({ ...root.statement.currencies, ...wallets }),
  );
  const codes = [...new Set(named)].sort();
  chosen ??= codes[0];
  byId("totals", HTMLElement).hidden = !chosen;
  if (!chosen) {
    status.textContent = roots.length
      ? "The house has signed that it owes nothing."
      : "The house has not signed a total yet.";
    return;
  }
  status.textContent = "";
  currencies.replaceChildren(...codes.map(currencyButton));
  choose(chosen);
}

/** @param {string} code */
function currencyButton(code) {
  const button = element("button", { type: "button" }, code);
  button.addEventListener("click", () => choose(code));
  return button;
}

/** @param {string} code */
function choose(code) {
  chosen = code;
  for (const button of currencies.children) {
    button.setAttribute("aria-pressed", String(button.textContent === code));
  }
  byId("days", HTMLElement).replaceChildren(...daysOf(roots, code));
}

more.addEventListener("click", loadMore);
await loadMore();
