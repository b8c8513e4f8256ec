/** Whether each withdrawal is booked as the house says it was paid, and paid as the player asked. */

import { displayAmount, parseAmount } from "../amount.js";
import { quote } from "../json.js";
import { isSignedByPlayer } from "../player-signatures.js";
import { isOfWithdrawal, movesMoney } from "./entries.js";
import { houseError, missing } from "./faults.js";
import { groupBy } from "./order.js";

/** @import { Payout, PlayerSigned, Withdrawal } from "../types.js" */
/** @import { Placed } from "./books.js" */
/** @import { Posting } from "./entries.js" */
/** @import { MoneyError } from "./faults.js" */
/** @import { Run } from "./ledgers.js" */
/** @typedef {Map<string | null, PlayerSigned<Withdrawal>>} Requests by their digest */

/** @type {["house", "player", "currency", "amount", "fee", "address", "reference"]} */
const TERMS = ["house", "player", "currency", "amount", "fee", "address", "reference"];

/** @param {Placed<Payout>} payout @param {Requests} requests @returns {Promise<MoneyError | null>} */
export async function requestError(payout, requests) {
  if (payout.request === null) return null;
  const name = nameOf(payout.withdrawal);
  const request = requests.get(payout.request);
  if (request === undefined) return missing(payout, `the player's signed request for ${name} is missing`);
  if (!(await isSignedByPlayer(request))) {
    return houseError(payout, "withdrawal", `the house took a request for ${name} whose signature is bad`);
  }
  const term = TERMS.find((each) => payout[each] !== request.statement[each]);
  if (term === undefined) return null;
  const message = `${name} has the ${term} ${quote(payout[term])}, but the player signed for ${quote(request.statement[term])}`;
  return houseError(payout, "withdrawal", message);
}

/** @param {string} id */
function nameOf(id) {
  return `the withdrawal ${quote(id)}`;
}

/** @param {Run} run */
export function payoutsByWithdrawal(run) {
  return groupBy(run.payouts, ({ withdrawal }) => withdrawal);
}

/** Each entry of a withdrawal, with its payouts at or after it in any of these runs. @param {Run[]} runs */
export function payoutsByEntry(runs) {
  /** @type {Map<Posting, Payout[]>} */
  const found = new Map();
  for (const run of runs) {
    const payouts = payoutsByWithdrawal(run);
    for (const entry of run.entries.filter(isOfWithdrawal)) {
      const later = (payouts.get(entry.subject) ?? []).filter(({ number }) => number >= entry.number);
      found.set(entry, [...(found.get(entry) ?? []), ...later]);
    }
  }
  return found;
}

/** @param {Map<Posting, Payout[]>} payouts by entry @returns {Generator<MoneyError>} */
export function* missingPayouts(payouts) {
  for (const [entry, { length }] of payouts) {
    if (length === 0) yield missing(entry, `the house's statement of ${nameOf(entry.subject)} is missing`);
  }
}

/** @param {Run[]} runs those of one ledger @returns {Generator<MoneyError>} */
export function* withdrawalErrors(runs) {
  const booked = [];
  for (const run of runs) {
    const payoutsOf = payoutsByWithdrawal(run);
    for (const [id, entries] of groupBy(run.entries.filter(isOfWithdrawal), ({ subject }) => subject)) {
      const payouts = payoutsOf.get(id) ?? [];
      booked.push(...payouts);
      for (const entry of entries) {
        const problem = entryProblem(entry, entries, payouts);
        if (problem) yield houseError(entry, "withdrawal", `${nameOf(id)} ${problem}`);
      }
    }
  }
  for (const [reference, [first, ...others]] of groupBy(booked, (payout) => payout.reference)) {
    const twin = others.find(({ withdrawal }) => withdrawal !== first?.withdrawal);
    if (twin)
      yield houseError(
        twin,
        "withdrawal",
        `the house made two withdrawals from the one request ${quote(reference)}`,
      );
  }
}

/** @param {Posting} entry @param {Posting[]} entries all of its withdrawal's @param {Payout[]} payouts */
function entryProblem(entry, entries, payouts) {
  if (movesMoney(entry) && entry !== entries.find(movesMoney)) return "is charged more than once";
  if (movesMoney(entry) && entry.cause !== "withdrawal-sent") return "is charged without being sent";
  return payouts.map((payout) => payoutProblem(entry, payout)).find((problem) => problem !== null);
}

/** @param {Posting} entry @param {Payout} payout */
function payoutProblem(entry, payout) {
  const { currency, gain, figures } = entry;
  const amount = parseAmount(payout.amount);
  const size = `is for ${displayAmount(amount)} ${payout.currency}`;
  if (currency !== payout.currency) return `${size}, but is booked in ${currency}`;
  if (![0n, amount, -amount].includes(figures.held)) {
    return `${size}, but the ledger changes what is held by ${displayAmount(figures.held, { signed: true })}`;
  }
  if (!movesMoney(entry)) return null;
  if (gain !== -amount) return `${size}, but the ledger takes ${displayAmount(-gain)}`;
  if (figures.debt !== 0n) return "is booked with a change to the player's debt";
  const isUnpaid = payout.number >= entry.number && payout.state !== "sent";
  return isUnpaid ? `is charged, though the house says that it is ${quote(payout.state)}` : null;
}
