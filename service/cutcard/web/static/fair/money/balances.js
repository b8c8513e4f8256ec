/** A player's balances as numbers, and the way back through their entries from a signed statement. */

import { parseSum } from "../amount.js";
import { digest } from "../encoding.js";

/** @import { BalanceStatement, Entry, Position, SpeltFigures } from "../types.js" */
/** @typedef {Record<keyof SpeltFigures, bigint>} Figures */
/** @typedef {Map<string, Figures>} Balances by currency; one that is left out has zeros */

/** @type {(keyof Figures)[]} */
const FIGURE_NAMES = ["available", "held", "withdraw_only", "in_play", "debt"];

/** @param {(name: keyof Figures) => bigint} figure */
function figuresBy(figure) {
  return /** @type {Figures} */ (Object.fromEntries(FIGURE_NAMES.map((name) => [name, figure(name)])));
}

const ZEROS = figuresBy(() => 0n);

/** @param {SpeltFigures} spelt */
export function readFigures(spelt) {
  return figuresBy((name) => parseSum(spelt[name]));
}

/** @param {Pick<BalanceStatement, "balances">} statement @returns {Balances} */
export function balancesOf({ balances }) {
  return new Map(Object.entries(balances).map(([currency, spelt]) => [currency, readFigures(spelt)]));
}

/** @param {Balances} balances @param {string} currency */
export function figuresIn(balances, currency) {
  return balances.get(currency) ?? ZEROS;
}

/** @param {Figures} figures */
export function owed({ available, held, withdraw_only, in_play }) {
  return available + held + withdraw_only + in_play;
}

/** What is owed, less the player's debt. @param {Figures} figures */
export function worth(figures) {
  return owed(figures) - (figures.debt > 0n ? figures.debt : 0n);
}

/** The balances before an entry, from those after it. @param {Balances} balances @param {Entry} entry @returns {Balances} */
export function undo(balances, { currency, change }) {
  const after = figuresIn(balances, currency);
  const before = figuresBy((name) => after[name] - parseSum(change[name]));
  return new Map(balances).set(currency, before);
}

/** A currency in which they differ, if there is one. @param {Balances} left @param {Balances} right */
export function differingCurrency(left, right) {
  return [...left.keys(), ...right.keys()].find((currency) =>
    FIGURE_NAMES.some((name) => figuresIn(left, currency)[name] !== figuresIn(right, currency)[name]),
  );
}

/**
 * The position and balances that a statement implies at the earlier entry `number`, or `null` where its head
 * does not lead that far through these entries.
 * @param {BalanceStatement} statement @param {Entry[]} entries in any order @param {number} number
 * @returns {Promise<(Position & {balances: Balances}) | null>}
 */
export async function rewind(statement, entries, number) {
  /** @type {Map<string | null, Entry>} */
  const byDigest = new Map();
  for (const entry of entries) byDigest.set(await digest(entry), entry);
  let at = { number: statement.number, head: statement.head, balances: balancesOf(statement) };
  while (at.number > number) {
    const entry = byDigest.get(at.head);
    if (entry?.number !== at.number || entry.player !== statement.player) return null;
    at = { number: at.number - 1, head: entry.previous, balances: undo(at.balances, entry) };
  }
  return at.number === number ? at : null;
}
