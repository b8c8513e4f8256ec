/** Asks the house to sign for the player's money. Nothing here waits for ever, since a house that cheats may stall. */

import { formatAmount } from "../fair/amount.js";
import { Unreadable } from "../fair/json.js";
import { rewind } from "../fair/money/balances.js";
import { readEntry, readSigned } from "../fair/shapes.js";
import { NoAnswer, Refusal } from "./api.js";

/** @import { BalanceStatement, Entry, Position } from "../fair/types.js" */
/** @import { Api } from "./api.js" */
/** @import { Rewound } from "./trust-rules/statements.js" */

const LONGEST_SILENCE_MS = 20_000;
const PATIENCE_MS = 120_000;
const MOST_ENTRIES_FOLLOWED = 10_000;
/** @type {Position} */
export const START = { number: 0, head: null };

/** `null` where the house refuses, lacks the route or does not answer. @param {Api} api @param {string} path @param {string} member */
export function askOnce(api, path, member) {
  return api.send("GET", path, undefined, { once: true, member }).catch(asNothing);
}

/**
 * The house's evidence from a position on, or `null` unless it comes whole. Not yet checked.
 * @param {Api} api @param {Position} from @param {{only?: "entries", patience?: number}} [options]
 * @returns {Promise<string | null>}
 */
export async function askForEvidence(api, { number, head }, { only, patience = PATIENCE_MS } = {}) {
  const query = new URLSearchParams({ ...(head && { after: String(number), head }), ...(only && { only }) });
  const read = async (/** @type {Response} */ reply) => {
    const text = await readUnlessStalled(reply, patience);
    // Only a whole export ends in a statement.
    readSigned(JSON.parse(text.slice(text.lastIndexOf("\n", text.length - 2) + 1)), "cutcard.balances.v1");
    return text;
  };
  return api.send("GET", `evidence?${query}`, undefined, { once: true, read }).catch(asNothing);
}

/**
 * What a statement implies at an earlier position, and the entries in between.
 * @param {Api} api @param {BalanceStatement} statement @param {Position} earlier
 * @returns {Promise<{rewound: Rewound | null, entries: Entry[]}>}
 */
export async function followBack(api, statement, earlier) {
  const distance = statement.number - earlier.number;
  const isWorthAsking = distance > 0 && distance <= MOST_ENTRIES_FOLLOWED;
  const text = isWorthAsking ? await askForEvidence(api, earlier, { only: "entries" }) : null;
  const entries = entriesIn(text ?? "").filter(
    ({ number }) => number > earlier.number && number <= statement.number,
  );
  const reached = await rewind(statement, entries, earlier.number);
  if (reached === null) return { rewound: null, entries: [] };
  const balances = [...reached.balances].map(([currency, figures]) => [
    currency,
    Object.fromEntries(Object.entries(figures).map(([name, units]) => [name, formatAmount(units)])),
  ]);
  return { rewound: { head: reached.head, balances: Object.fromEntries(balances) }, entries };
}

/** Rotations and the statement are passed over, as is a garbled entry, at which the chain then breaks. @param {string} text */
function entriesIn(text) {
  return text.split("\n").flatMap((line) => {
    try {
      return [readEntry(JSON.parse(line))];
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof Unreadable) return [];
      throw error;
    }
  });
}

/** @param {Response} reply @param {number} patience the milliseconds that all of it may take */
async function readUnlessStalled(reply, patience) {
  const deadline = performance.now() + patience;
  const stall = new AbortController();
  const allowMore = () =>
    setTimeout(() => stall.abort(), Math.min(LONGEST_SILENCE_MS, deadline - performance.now()));
  let timer = allowMore();
  let text = "";
  const write = (/** @type {string} */ chunk) => {
    text += chunk;
    clearTimeout(timer);
    timer = allowMore();
  };
  await reply.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write }), { signal: stall.signal });
  clearTimeout(timer);
  return text;
}

/** @param {unknown} error */
function asNothing(error) {
  if (error instanceof Refusal || error instanceof NoAnswer) return null;
  throw error;
}
