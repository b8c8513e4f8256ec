/** Money that left the player without their signature. The house may have had good reason, so these only warn. */

import { totalOf } from "../amount.js";
import { balancesOf, figuresIn, undo, worth } from "./balances.js";
import { currentDeck } from "./books.js";
import { isOfRound, isOfWithdrawal, movesMoney } from "./entries.js";

/** @import { BalanceStatement, Payout, Place } from "../types.js" */
/** @import { Books, Placed } from "./books.js" */
/** @import { Posting } from "./entries.js" */
/** @import { Ledger, Run } from "./ledgers.js" */
/** @import { Sums } from "./sums.js" */
/** @import { Requests } from "./withdrawals.js" */
/** @typedef {{player: string, currency: string, amount: bigint, cause: string, reason: string | null} & Place} Debit */

/**
 * @param {Books} books @param {Ledger[]} ledgers @param {Sums[]} sums of all their runs
 * @param {Map<Posting, Payout[]>} payouts by entry @param {Requests} requests @returns {Debit[]}
 */
export function unsignedDebits(books, ledgers, sums, payouts, requests) {
  const lowered = sums.flatMap(({ worthLost }) => [...worthLost]);
  const taken = new Map(lowered.filter(([entry]) => !isOfRound(entry) && !isOfWithdrawal(entry)).reverse());
  for (const [entry, later] of payouts) {
    const isSigned = later.some(({ request }) =>
      books.withdrawalKeys.has(requests.get(request)?.statement.key ?? ""),
    );
    if (entry.gain < 0n && later.length > 0 && !isSigned) taken.set(entry, -entry.gain);
  }
  return [
    ...[...taken].map(([{ player, currency, cause, reason, place }, amount]) => ({
      player,
      currency,
      amount,
      cause,
      reason,
      ...place,
    })),
    ...ledgers.flatMap((ledger, index) => droppedStatement(ledger, ledgers[index + 1], taken)),
    ...droppedWins(books, ledgers.at(-1)),
  ];
}

/** The run from the start and its last statement, which together show what a restore kept. @param {Ledger | undefined} ledger */
function wholeRun(ledger) {
  const run = ledger?.runs[0];
  const closing = run?.own.at(-1);
  return run && closing ? { run, closing, endsLedger: ledger.runs.length === 1 } : null;
}

/** @param {Ledger} ledger @param {Ledger | undefined} next @param {Map<Posting, bigint>} taken @returns {Debit[]} */
function droppedStatement(ledger, next, taken) {
  const dropped = ledger.statements.at(-1);
  const whole = wholeRun(next);
  if (dropped === undefined || whole === null) return [];
  const { run, closing, endsLedger } = whole;
  if (run.statements.includes(dropped) || !(endsLedger || run.last >= dropped.number)) return [];
  const { balances, entries } = whenReconciled(run, closing, dropped.epoch);
  const before = balancesOf(dropped);
  const reason = `it had signed for this much more on ${dropped.time.slice(0, 10)}; a withdrawal paid since may explain it`;
  return [...new Set([...before.keys(), ...balances.keys()])].flatMap((currency) => {
    const since = entries.filter((entry) => entry.currency === currency && entry.time > dropped.time);
    const reported = totalOf(since.map((entry) => taken.get(entry) ?? 0n));
    const amount = worth(figuresIn(before, currency)) - worth(figuresIn(balances, currency)) - reported;
    return amount > 0n
      ? [{ player: dropped.player, currency, amount, cause: "restore", reason, ...dropped.place }]
      : [];
  });
}

/** The run as it stood when play went on after a restore. @param {Run} run @param {Placed<BalanceStatement>} closing @param {string} lostEpoch */
function whenReconciled(run, closing, lostEpoch) {
  const [time] = closing.restores
    .flatMap(({ epoch, reconciled }) => (epoch > lostEpoch && reconciled ? [reconciled] : []))
    .sort();
  const entries = [...run.entries];
  let balances = balancesOf(run.statements.at(-1) ?? closing);
  for (const entry of [...run.entries].reverse()) {
    if (time === undefined || entry.time <= time) break;
    balances = undo(balances, entry);
    entries.pop();
  }
  return { balances, entries };
}

/** @param {Books} books @param {Ledger | undefined} newest @returns {Debit[]} */
function droppedWins({ player, rounds, statements }, newest) {
  const run = wholeRun(newest)?.run;
  if (run === undefined) return [];
  const booked = new Set(
    run.entries.filter((entry) => isOfRound(entry) && movesMoney(entry)).map(({ subject }) => subject),
  );
  const replayed = run.entries.filter(({ cause }) => cause === "restored-round");
  return rounds.flatMap(({ id, epoch, table, number, currency, net, place }) => {
    if (epoch >= run.epoch || net <= 0n || booked.has(id)) return [];
    // A win that a statement had already counted is part of what that statement lost.
    if (statements.some((each) => each.epoch === epoch && currentDeck(each, table) > number)) return [];
    const isReplayed = replayed.some(
      (entry) =>
        entry.reason === `Round ${id} was settled.` && entry.currency === currency && entry.gain === net,
    );
    const reason = `the win on deck ${number} at ${table} is not in the restored ledger`;
    return isReplayed ? [] : [{ player, currency, amount: net, cause: "restore", reason, ...place }];
  });
}
