/** Whether an export is whole: its last line says what the others must be. */

import { quote } from "../json.js";
import { missing } from "./faults.js";

/** @import { BalanceStatement } from "../types.js" */
/** @import { Placed, Round } from "./books.js" */
/** @import { MoneyError } from "./faults.js" */
/** @import { Ledger } from "./ledgers.js" */

/**
 * @param {Ledger} ledger @param {Round[]} rounds the player's @param {Set<string>} digests of the lines that are there
 * @returns {Generator<MoneyError>}
 */
export function* exportErrors(ledger, rounds, digests) {
  for (const statement of ledger.statements) {
    const { covers } = statement;
    if (covers === null) continue;
    if (!covers.lines.every((line) => digests.has(line))) {
      yield missing(statement, "a line that this export lists is missing or changed");
    }
    if (rounds.length < covers.proofs) {
      yield missing(
        statement,
        `the files have only ${rounds.length} of this export's ${covers.proofs} proofs`,
      );
    }
    const run = ledger.runs.find(({ own }) => own.includes(statement));
    if (run && run.first > covers.after) yield missing(statement, `entry ${run.first} is missing or changed`);
    const table = covers.after === 0 ? tableWithGap(statement, rounds) : undefined;
    if (table !== undefined) yield missing(statement, `the proof of a deck at ${quote(table)} is missing`);
  }
}

/** By counting, because a deck's number may be huge. @param {Placed<BalanceStatement>} statement @param {Round[]} rounds */
function tableWithGap({ epoch, decks }, rounds) {
  return Object.entries(decks).find(([table, current]) => {
    const proven = rounds.filter(
      (each) => each.epoch === epoch && each.table === table && each.number < current,
    );
    return new Set(proven.map(({ number }) => number)).size < current - 1;
  })?.[0];
}
