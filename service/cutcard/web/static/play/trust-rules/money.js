/**
 * Rules for the ledger: no balance moves without an entry that names the cause. Other tables, devices and deposits
 * write entries at any time, so a balance that the house reports must be one that the ledger passed through.
 */

import { displayAmount, parseAmount, sumAmounts } from "../../fair/amount.js";
import { openingBets } from "../../fair/settle.js";
import { fault, GO_ON, surprise } from "./verdicts.js";

/** @import { Amounts } from "../../fair/types.js" */
/** @import { Balance, LedgerEntry } from "../types.js" */

/**
 * `held` was set aside for the later bet. An `adopted` round was begun elsewhere.
 * @typedef {{id: string, currency: string, bets: Amounts, returns: Amounts, held: string, adopted: boolean}} PaidRound
 */

export const PARTS = /** @type {const} */ (["available", "held", "withdraw_only"]);
export const NOTHING = { available: "0", held: "0" };

/** An amount that may begin with "-". @param {string} [text] */
export function parseChange(text = "0") {
  return text.startsWith("-") ? -parseAmount(text.slice(1)) : parseAmount(text);
}

/** @param {LedgerEntry} entry @param {string} roundId */
export function isOfRound({ subject, cause }, roundId) {
  return subject === roundId && cause !== "reversal";
}

/**
 * `entries` lead on from `balances`. Each `claimed` balance must be met, and not before `round` ended.
 * @param {{balances: Record<string, Balance>, entries: LedgerEntry[], claimed: Record<string, Balance>,
 *   round: PaidRound | null}} seen
 */
export function judgeLedger({ balances, entries, claimed, round }) {
  const reached = { ...balances };
  const isClaimed = (/** @type {string} */ currency) =>
    leadsTo(reached[currency] ?? NOTHING, NOTHING, claimed[currency] ?? NOTHING);
  const met = new Set(Object.keys(claimed).filter(isClaimed));
  for (const entry of entries) {
    const { currency } = entry;
    if (!leadsTo(reached[currency] ?? NOTHING, entry.change, entry.balance)) {
      return fault("balance", `Your ${currency} balance changed, and the ledger does not say why.`);
    }
    reached[currency] = entry.balance;
    if (round && isOfRound(entry, round.id)) met.delete(currency);
    if (isClaimed(currency)) met.add(currency);
  }
  const unmet = Object.keys(claimed).find((currency) => !met.has(currency));
  if (unmet === undefined) return round ? judgePayment(entries, round) : GO_ON;
  const [reported, due] = [claimed, reached].map((each) => describe(each[unmet] ?? NOTHING));
  return fault("balance", `The house gave your ${unmet} balance as ${reported}, but its ledger says ${due}.`);
}

/** For a ledger entry that undoes a round. @param {{round: string, record_digest: string | null, reversal: {record: string} | null}} seen */
export function judgeReversal({ round, record_digest: record, reversal }) {
  return reversal?.record === record
    ? surprise("reversed", `The operator undid the stakes and returns of ${round}. History has its reason.`)
    : fault("balance", `The ledger undoes ${round}, but the house has signed no reversal of it.`);
}

/** @param {LedgerEntry[]} entries @param {PaidRound} round */
function judgePayment(entries, { id, currency, bets, returns, held, adopted }) {
  const own = entries.filter((entry) => isOfRound(entry, id));
  const moved = (/** @type {(typeof PARTS)[number]} */ part) =>
    own.reduce((total, { change }) => total + parseChange(change[part]), 0n);
  if (own.some((entry) => entry.currency !== currency) || moved("withdraw_only") !== 0n) {
    return fault("balance", "The round moved money that was no part of it.");
  }
  // The entry of a bet that was made elsewhere may lie before the place that we read from.
  const isStakedBefore = adopted && !own.some(({ cause }) => cause === "bet");
  const [staked, heldBefore] = isStakedBefore ? [sumAmounts(openingBets(bets)), parseAmount(held)] : [0n, 0n];
  const [net, due] = [moved("available") - staked - heldBefore, sumAmounts(returns) - sumAmounts(bets)];
  if (net === due && moved("held") + heldBefore === 0n) return GO_ON;
  const [was, owed] = [net, due].map((units) => displayAmount(units, { signed: true }));
  return fault(
    "balance",
    `The round moved your balance by ${was} ${currency}, but its proof says ${owed}, with nothing left held.`,
  );
}

/** @param {Balance} before @param {Balance} change @param {Balance} after */
function leadsTo(before, change, after) {
  return PARTS.every(
    (part) => parseChange(before[part]) + parseChange(change[part]) === parseChange(after[part]),
  );
}

/** @param {Balance} balance */
function describe({ available, held, withdraw_only: withdrawOnly }) {
  const aside = parseChange(held) + parseChange(withdrawOnly);
  return displayAmount(parseChange(available)) + (aside === 0n ? "" : ` (${displayAmount(aside)} held)`);
}
