/** Follows a player's signed heads back through their entries: one ledger an epoch, in unbroken runs. */

import { houseError } from "./faults.js";
import { byPosition, groupBy, isWellBefore } from "./order.js";

/** @import { BalanceStatement, Payout, Position } from "../types.js" */
/** @import { Books, Counted, Placed } from "./books.js" */
/** @import { Posting } from "./entries.js" */
/** @import { MoneyError } from "./faults.js" */

/**
 * The entries above `first`, up to `last`, with what is on them from any epoch, all in order.
 * `own` are the statements of the ledger's epoch.
 * @typedef {{epoch: string, first: number, last: number, entries: Posting[],
 *   statements: Placed<BalanceStatement>[], own: Placed<BalanceStatement>[], inclusions: Counted[],
 *   payouts: Placed<Payout>[]}} Run
 */

export class Ledger {
  /** The first contradiction found. A ledger with one has no runs. @type {MoneyError | null} */
  fork = null;
  /** @type {Run[]} */
  runs = [];
  /** The digest that each number has been given. @type {Map<number, string | null>} */
  #heads = new Map([[0, null]]);
  /** By their digest. @type {Map<string, Posting>} */
  entries = new Map();

  /** @param {string} epoch @param {Books} books @param {Map<string | null, Posting>} allEntries by their digest */
  constructor(epoch, books, allEntries) {
    this.epoch = epoch;
    this.statements = books.statements.filter((each) => each.epoch === epoch).sort(byPosition);
    this.inclusions = books.inclusions.filter((each) => each.epoch === epoch);
    for (const point of [...this.statements, ...this.inclusions]) this.#name(point, point);
    for (const statement of this.statements) this.#follow(statement, allEntries);
    if (this.fork === null) this.runs = this.#splitIntoRuns(books);
  }

  /** @param {Position} position @param {Placed<object>} line */
  #name({ number, head }, line) {
    const isTaken = this.#heads.has(number) && this.#heads.get(number) !== head;
    if (isTaken)
      this.#forkAt(line, `the house signed two different histories of the ledger up to entry ${number}`);
    if (head === null && number > 0)
      this.#forkAt(line, `the house's ledger counts entry ${number}, but names none`);
    this.#heads.set(number, head);
  }

  /** @param {Placed<object>} line @param {string} message */
  #forkAt(line, message) {
    this.fork ??= houseError(line, "ledger-fork", message);
  }

  /** @param {BalanceStatement} statement @param {Map<string | null, Posting>} allEntries */
  #follow({ player, number, head }, allEntries) {
    let expected = number;
    for (let entry = allEntries.get(head); entry; entry = allEntries.get(entry.previous)) {
      if (entry.player !== player || entry.number !== expected) {
        this.#forkAt(entry, `entry ${expected} of the signed ledger has another number or another player`);
      }
      if (this.entries.has(entry.digest)) return;
      this.entries.set(entry.digest, entry);
      expected = entry.number - 1;
      this.#name({ number: expected, head: entry.previous }, entry);
    }
  }

  /** @param {Books} books */
  #splitIntoRuns(books) {
    const entries = new Map([...this.entries.values()].map((entry) => [entry.number, entry]));
    const named = [...entries.keys()].flatMap((number) => [number - 1, number]);
    const positions = new Set([0, ...named, ...this.statements.map(({ number }) => number)]);
    /** @type {Map<number, Run>} */
    const runAt = new Map();
    for (const number of [...positions].sort((left, right) => left - right)) {
      const entry = entries.get(number);
      const run = (entry && runAt.get(number - 1)) ?? emptyRun(this.epoch, number);
      run.last = number;
      if (entry) run.entries.push(entry);
      runAt.set(number, run);
    }
    const runOf = (/** @type {Position} */ { number, head }) =>
      this.#heads.get(number) === head ? runAt.get(number) : undefined;
    for (const each of [...books.statements].sort(byPosition)) runOf(each)?.statements.push(each);
    for (const each of this.statements) runOf(each)?.own.push(each);
    for (const each of books.inclusions) runOf(each)?.inclusions.push(each);
    for (const each of [...books.payouts].sort(byPosition)) runOf(each)?.payouts.push(each);
    return [...new Set(runAt.values())];
  }

  /** Points that lag behind where the ledger had already been. @returns {Generator<MoneyError>} */
  *timeErrors() {
    if (this.fork) return;
    const points = [...this.statements, ...this.inclusions];
    const passed = whenPassed(points);
    for (const statement of this.statements) {
      if (!isWellBefore(passed.get(statement.number) ?? statement.time, statement.time)) continue;
      const message = `the house signed that the ledger ends at entry ${statement.number}, after it had signed a longer one`;
      yield houseError(statement, "ledger-fork", message);
    }
    const passedByAny = whenPassed([...points, ...this.entries.values()]);
    for (const inclusion of this.inclusions) {
      if (!isWellBefore(passedByAny.get(inclusion.number) ?? inclusion.time, inclusion.time)) continue;
      const message = `the house's totals for ${inclusion.day} count a balance that was already out of date`;
      yield houseError(inclusion, "inclusion-stale", message);
    }
  }
}

/** @param {string} epoch @param {number} number @returns {Run} */
function emptyRun(epoch, number) {
  return {
    epoch,
    first: number,
    last: number,
    entries: [],
    statements: [],
    own: [],
    inclusions: [],
    payouts: [],
  };
}

/** For each number, the earliest time of anything with a higher one. @param {{number: number, time: string}[]} marks */
function whenPassed(marks) {
  /** @type {Map<number, string | undefined>} */
  const passed = new Map();
  /** @type {string | undefined} */
  let earliest;
  for (const [number, group] of [...groupBy(marks, (mark) => mark.number)].sort(
    ([left], [right]) => right - left,
  )) {
    passed.set(number, earliest);
    for (const { time } of group) if (earliest === undefined || time < earliest) earliest = time;
  }
  return passed;
}

/** In order of epoch. @param {Books} books @param {Map<string | null, Posting>} allEntries */
export function ledgersOf(books, allEntries) {
  const epochs = new Set([...books.statements, ...books.inclusions].map(({ epoch }) => epoch));
  return [...epochs].sort().map((epoch) => new Ledger(epoch, books, allEntries));
}
