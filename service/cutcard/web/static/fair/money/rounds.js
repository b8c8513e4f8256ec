/** Whether the ledger books each round as its proof says. */

import { displayAmount, totalOf } from "../amount.js";
import { currentDeck } from "./books.js";
import { isOfRound, movesMoney } from "./entries.js";
import { houseError, missing } from "./faults.js";
import { groupBy, isWellBefore } from "./order.js";

/** @import { Round } from "./books.js" */
/** @import { Posting } from "./entries.js" */
/** @import { MoneyError } from "./faults.js" */
/** @import { Run } from "./ledgers.js" */

/** @type {["held", "in_play", "withdraw_only"]} */
const SET_ASIDE = ["held", "in_play", "withdraw_only"];

/** Also marks the proofs that it finds misbooked. @param {Run} run @param {Round[]} allRounds the player's @returns {Generator<MoneyError>} */
export function* bookingErrors(run, allRounds) {
  const rounds = allRounds.filter(({ epoch }) => epoch <= run.epoch);
  const entries = run.entries.filter(isOfRound);
  const entriesOf = groupBy(entries, ({ subject }) => subject);
  const unproven = new Set(entriesOf.keys());
  for (const round of rounds) {
    unproven.delete(round.id);
    const problem = bookingProblem(round, entriesOf.get(round.id) ?? [], run);
    if (problem === null) continue;
    round.judged.misbooked = true;
    yield houseError(round, "booking", `deck ${round.number} at ${round.table} ${problem}`);
  }
  for (const entry of entries.filter(movesMoney)) {
    if (entry.cause === "bet" || entry.cause === "raise") {
      const message = `entry ${entry.number} changes what the house owes, though a ${entry.cause} only sets money aside`;
      yield houseError(entry, "booking", message);
    } else if (unproven.has(entry.subject)) {
      yield missing(entry, "the ledger books a round whose proof is missing");
    }
  }
}

/** @param {Round} round @param {Posting[]} entries its own @param {Run} run */
function bookingProblem(round, entries, run) {
  const [booked, again] = entries.filter(movesMoney);
  const hasOpening = run.first === 0 || entries.some(({ cause }) => cause === "bet");
  const isDue = round.epoch === run.epoch && (hasOpening || wasAhead(round, run)) && hasEnded(round, run);
  if (again) return "is booked more than once";
  if (booked && wasOverBefore(round, booked, run)) return "is booked after a statement by which it was over";
  if (booked && (booked.currency !== round.currency || booked.gain !== round.net)) {
    return `${outcome(round)}, but the ledger books ${displayAmount(booked.gain, { signed: true })} ${booked.currency}`;
  }
  if (booked && booked.figures.debt !== 0n) return "is booked with a change to the player's debt";
  if (!booked && isDue && round.net !== 0n) return `${outcome(round)}, but the ledger books nothing`;
  const isOver = isDue || booked !== undefined || round.epoch < run.epoch;
  return isOver && hasOpening && leavesMoneyAside(entries)
    ? "is over, but its money is not free to play"
    : null;
}

/** @param {Round} round */
function outcome({ net, currency }) {
  if (net === 0n) return "broke even";
  return net > 0n ? `won ${displayAmount(net)} ${currency}` : `lost ${displayAmount(-net)} ${currency}`;
}

/** Whether the round had yet to end at some statement on the run. @param {Round} round @param {Run} run */
function wasAhead({ epoch, table, number }, { statements }) {
  return statements.some(
    (each) => each.epoch < epoch || (each.epoch === epoch && currentDeck(each, table) <= number),
  );
}

/**
 * A continuation lacks the round's first booking, but its earliest statement has counted that.
 * @param {Round} round @param {Posting} entry @param {Run} run
 */
function wasOverBefore({ epoch, table, number }, entry, run) {
  for (const each of run.statements) {
    if (each.number > (run.statements[0]?.number ?? 0) || each.number >= entry.number) break;
    if (each.epoch === epoch ? currentDeck(each, table) > number : each.epoch === run.epoch) return true;
  }
  return false;
}

/** @param {Round} round @param {Run} run */
function hasEnded({ table, number, time }, { own }) {
  return (
    own.some((each) => currentDeck(each, table) > number) || own.some((each) => isWellBefore(time, each.time))
  );
}

/** @param {Posting[]} entries */
function leavesMoneyAside(entries) {
  return [...groupBy(entries, ({ currency }) => currency).values()].some((group) =>
    SET_ASIDE.some((name) => totalOf(group.map(({ figures }) => figures[name])) !== 0n),
  );
}

/** With one id for two rounds, one entry could pass for both. @param {Round[]} rounds @returns {Generator<MoneyError>} */
export function* sharedIdErrors(rounds) {
  for (const [first, ...others] of groupBy(rounds, ({ id }) => id).values()) {
    const twin = others.find(({ commitment }) => commitment !== first?.commitment);
    if (twin) yield houseError(twin, "booking", `the house gave two rounds the one id ${twin.id}`);
  }
}
