/** Judges the money in a history, once every line is in: roots first, then each player's ledgers. */

import { giveWay } from "../pace.js";
import { bankStatement } from "./bank.js";
import { unsignedDebits } from "./debits.js";
import { exportErrors } from "./exports.js";
import { fileFault, missing } from "./faults.js";
import { ledgersOf } from "./ledgers.js";
import { groupBy } from "./order.js";
import { bookingErrors, sharedIdErrors } from "./rounds.js";
import { addUp } from "./sums.js";
import { checkInclusion, checkRoot, checkRoots, countedIn } from "./tree.js";
import { missingPayouts, payoutsByEntry, requestError, withdrawalErrors } from "./withdrawals.js";

/** @import { Lines } from "../lines.js" */
/** @import { BankStatement } from "./bank.js" */
/** @import { AllBooks, Books } from "./books.js" */
/** @import { Debit } from "./debits.js" */
/** @import { MoneyError } from "./faults.js" */
/** @import { Run } from "./ledgers.js" */
/** @import { Sums } from "./sums.js" */

/**
 * @typedef {{house: string, player: string, day: string, counted: Record<string, bigint>, compared: boolean}} Included
 * @typedef {{entries: number, unsigned_debits: Debit[], inclusions: Included[],
 *   bank_statements: BankStatement[]}} Money named as in `cutcard-verify --json`
 */

/** @param {AllBooks} all @param {Lines} lines @param {AbortSignal} [signal] @returns {Promise<{errors: MoneyError[], money: Money}>} */
export async function judgeMoney(all, lines, signal) {
  const treeErrors = [...(await rootErrors(all)), ...(await admitInclusions(all))];
  const digests = new Set([...all.digests, ...lines.exportStarts.keys()]);
  const players = [];
  for (const books of all.players.values()) players.push(await judgePlayer(books, lines, digests, signal));
  const linked = new Set(
    players.flatMap(({ ledgers }) => ledgers.flatMap(({ entries }) => [...entries.values()])),
  );
  const unlinked = fileFault("unlinked", "no statement that the house signed leads to this ledger entry");
  const errors = [
    ...treeErrors,
    ...players.flatMap((player) => player.errors),
    ...unfinishedExports(all, lines),
    ...[...lines.entries.values()]
      .filter((entry) => !linked.has(entry))
      .map(({ place }) => ({ ...unlinked, ...place })),
  ];
  return {
    // An entry from before a restore is in several ledgers, and so are its errors.
    errors: [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()],
    money: {
      entries: linked.size,
      unsigned_debits: players.flatMap(({ debits }) => debits),
      inclusions: players.flatMap(({ included }) => included ?? []),
      bank_statements: players.flatMap(({ bank }) => bank ?? []),
    },
  };
}

/** If any two roots of an epoch clash, so do two that are next to each other by number. @param {AllBooks} all */
async function rootErrors({ roots }) {
  const errors = [];
  for (const chain of groupBy(roots.values(), ({ root }) =>
    JSON.stringify([root.house, root.epoch]),
  ).values()) {
    chain.sort((left, right) => left.root.number - right.root.number);
    for (const [index, { root, place }] of chain.entries()) {
      const before = chain[index - 1];
      const faults = [checkRoot(root), before && (await checkRoots(before.root, root))];
      for (const fault of faults) if (fault) errors.push({ ...fault, ...place });
    }
  }
  return errors;
}

/** Gives each inclusion that passes to its player's books, and returns the errors of the rest. @param {AllBooks} all */
async function admitInclusions(all) {
  const errors = [];
  for (const inclusion of all.inclusions) {
    const root = all.roots.get(inclusion.root)?.root;
    const fault = await checkInclusion(inclusion, root);
    if (fault) errors.push({ ...fault, ...inclusion.place });
    else if (root) all.of(inclusion).inclusions.push({ ...inclusion, time: root.time, day: root.day });
  }
  return errors;
}

/** @param {AllBooks} all @param {Lines} lines */
function unfinishedExports({ players }, { exportStarts }) {
  const statements = [...players.values()].flatMap((books) => books.statements);
  const listed = new Set(statements.flatMap(({ covers }) => covers?.lines ?? []));
  return [...exportStarts]
    .filter(([name]) => !listed.has(name))
    .map(([, place]) => missing({ place }, "the signed statement that ends this export is missing"));
}

/** @param {Books} books @param {Lines} lines @param {Set<string>} digests @param {AbortSignal} [signal] */
async function judgePlayer(books, { entries, requests }, digests, signal) {
  const ledgers = ledgersOf(books, entries);
  const runs = ledgers.flatMap((ledger) => ledger.runs);
  const payouts = payoutsByEntry(runs);
  /** @type {Map<Run, Sums>} */
  const sums = new Map();
  /** @type {MoneyError[][]} */
  const errors = ledgers.map((ledger) => [
    ...(ledger.fork ? [ledger.fork] : []),
    ...ledger.timeErrors(),
    ...withdrawalErrors(ledger.runs),
    ...exportErrors(ledger, books.rounds, digests),
  ]);
  for (const run of runs) {
    await giveWay();
    signal?.throwIfAborted();
    const added = await addUp(run);
    sums.set(run, added);
    errors.push(added.errors, [...bookingErrors(run, books.rounds)]);
  }
  for (const payout of books.payouts) {
    const error = await requestError(payout, requests);
    if (error) errors.push([error]);
  }
  errors.push([...missingPayouts(payouts)]);
  if (ledgers.length > 0) errors.push([...sharedIdErrors(books.rounds)]);
  return {
    ledgers,
    errors: errors.flat(),
    debits: unsignedDebits(books, ledgers, [...sums.values()], payouts, requests),
    included: newestInclusion(books, runs),
    bank: bankStatement(sums),
  };
}

/** @param {Books} books @param {Run[]} runs @returns {Included | null} */
function newestInclusion({ house, player, inclusions }, runs) {
  const [newest] = [...inclusions].sort((left, right) => Date.parse(right.time) - Date.parse(left.time));
  if (newest === undefined) return null;
  const compared = runs.some((run) => run.inclusions.includes(newest));
  return { house, player, day: newest.day, counted: Object.fromEntries(countedIn(newest)), compared };
}
