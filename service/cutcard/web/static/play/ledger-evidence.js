/** The house's own signed ledger, as evidence: of a fault in the money, or of all that the player has done. */

import { jsonLines } from "./journal.js";
import { askForEvidence, START } from "./signed-ledger.js";

/** @import { BalanceStatement, Proof, Signed } from "../fair/types.js" */
/** @import { Customer } from "./statements.js" */
/** @import { Stop } from "./types.js" */

const MONEY_FAULTS = [
  "balance",
  "ledger-fork",
  "ledger-sum",
  "negative",
  "root-fork",
  "inclusion-path",
  "inclusion-amount",
  "inclusion-stale",
];

/** @param {Stop} stop */
export function isAboutMoney({ kind, code }) {
  return kind === "fault" && MONEY_FAULTS.includes(code);
}

/**
 * The last good statement, and the house's evidence from there. An answer is kept, since it may not be given twice.
 * @param {Customer} customer @param {Stop} fault
 */
export async function ledgerEvidence({ api, journal }, fault) {
  const statements = (await journal.lines()).filter(isStatement);
  const good = statements.filter(({ statement }) => isFromBefore(statement, fault)).at(-1);
  let answer = await journal.answerToFault();
  if (answer === null) {
    answer = await askForEvidence(api, good?.statement ?? START);
    if (answer !== null) await journal.saveAnswerToFault(answer);
  }
  return { kept: [...new Set([good, statements.at(-1)])], answer };
}

/** The journal and all of the house's evidence, or `null` where that does not come whole. @param {Customer} customer */
export async function wholeEvidence({ api, trust, journal }) {
  // The journal comes first, so that the house's lines reach at least as far.
  const own = [...(await trust.pin()).rotations, ...(await journal.lines())];
  const answer = await askForEvidence(api, START, { patience: Infinity });
  return answer && jsonLines(own) + answer;
}

/** @param {Proof | Signed} line @returns {line is Signed<BalanceStatement>} */
function isStatement(line) {
  return "statement" in line && line.statement.type === "cutcard.balances.v1";
}

/**
 * A statement can pass although it comes after a round that was underpaid, or after a leaf's position. The evidence
 * has to begin before those.
 * @param {BalanceStatement} statement @param {Stop} fault
 */
function isFromBefore({ epoch, number, decks }, { lines, seen }) {
  const signed = /** @type {any[]} */ ([seen.commitment, ...lines]).map((line) => line?.commitment ?? line);
  return signed.every((/** @type {Signed | null} */ line) => {
    const at = line?.statement;
    if (at?.type === "cutcard.inclusion.v1") return epoch === at.epoch && number <= at.number;
    if (at?.type === "cutcard.commitment.v1")
      return epoch === at.epoch && (decks[at.table] ?? 1) <= at.number;
    return true;
  });
}
