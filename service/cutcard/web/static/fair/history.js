/** Judges whole histories. All files count together, in any order, and the same line twice counts once. */

import { formatAmount, sumAmounts } from "./amount.js";
import { strangersBet } from "./consent.js";
import { canonical } from "./encoding.js";
import { Evidence } from "./evidence.js";
import { isRotation, readSources } from "./lines.js";
import { AllBooks } from "./money/books.js";
import { judgeMoney } from "./money/judge.js";
import { giveWay } from "./pace.js";
import { checkProof, ERROR_ORDER } from "./proof.js";
import { warningsOf } from "./warnings.js";

/** @import { KeyRing } from "./keys.js" */
/** @import { Lines, Source } from "./lines.js" */
/** @import { Money } from "./money/judge.js" */
/** @import { Complaint, Fault, Place, Proof } from "./types.js" */
/** @import { Warning } from "./warnings.js" */

/**
 * @typedef {{place: Place, proof: Proof, fault: Fault | null, reversed: boolean, misbooked?: true}} JudgedProof
 * @typedef {{currency: string, rounds: number, staked: bigint, returned: bigint}} Total
 * @typedef {{ok: boolean, proofs: number, errors: (Fault & Place)[], warnings: Warning[],
 *   unreadable: Lines["unreadable"]}} Report as `cutcard-verify --json` prints it
 * @typedef {{exit: 0 | 1 | 2, report: Report, proofs: JudgedProof[], statements: number, totals: Total[],
 *   money: Money, complaints: Complaint[], foreign: string[]}} Judgement
 * @typedef {{strict?: boolean, playerKeys?: string[], signal?: AbortSignal,
 *   onProgress?: (done: number, all: number) => void}} Options
 */

const PROOFS_AT_ONCE = 8;

/**
 * @param {Source[]} sources @param {KeyRing} keys gains the keys that the rotations lead to
 * @param {Options} [options] @returns {Promise<Judgement>}
 */
export async function judge(sources, keys, options = {}) {
  const lines = await readSources(sources, options.signal);
  const { statements, unreadable, foreign } = lines;
  const complaints = [...lines.complaints.values()];
  await keys.follow(statements.map(({ signed }) => signed).filter(isRotation));
  const evidence = new Evidence();
  const books = new AllBooks();
  const statementErrors = await judgeStatements(statements, keys, evidence, books, options);
  const proofs = await judgeProofs(lines.proofs, keys, evidence, options);
  await books.addProofs(proofs.filter(({ fault }) => fault?.blame !== "file"));
  const { errors: moneyErrors, money } = await judgeMoney(books, lines, options.signal);
  for (const judged of proofs) judged.fault ??= strangersBet(judged.proof, options.playerKeys ?? []);
  const proofErrors = proofs.flatMap(({ fault, place }) => (fault ? [{ ...fault, ...place }] : []));
  const errors = [
    ...statementErrors,
    ...proofErrors,
    ...(await evidence.misacceptedBets(lines.bets)),
    ...evidence.forks,
    ...moneyErrors,
  ];
  // A fork is one error, but neither side of it may show as a proof that passed.
  for (const judged of proofs) judged.fault ??= evidence.forkIn(judged.proof);
  const warnings = warningsOf(
    evidence,
    errors.length === 0 ? complaints.length : 0,
    money.unsigned_debits.length,
  );
  const failed = errors.length > 0 || (options.strict === true && warnings.length > 0);
  const exit = failed ? 1 : unreadable.length > 0 || lines.count === 0 ? 2 : 0;
  const report = { ok: exit === 0, proofs: proofs.length, errors, warnings, unreadable, ...spelt(money) };
  return {
    exit,
    report,
    proofs,
    statements: statements.length,
    totals: totalsOf(proofs),
    money,
    complaints,
    foreign,
  };
}

/** With every amount as the protocol spells it. @param {Money} money @returns {object} */
function spelt(money) {
  return JSON.parse(
    JSON.stringify(money, (_, value) => (typeof value === "bigint" ? formatAmount(value) : value)),
  );
}

/**
 * @param {Lines["statements"]} statements @param {KeyRing} keys @param {Evidence} evidence
 * @param {AllBooks} books @param {Options} options
 */
async function judgeStatements(statements, keys, evidence, books, { signal }) {
  const errors = [];
  for (const { place, signed } of statements) {
    await giveWay();
    signal?.throwIfAborted();
    const fault = await keys.check(signed);
    if (fault) {
      errors.push({ ...fault, ...place });
    } else {
      await evidence.addStatement(signed.statement, place);
      await books.addStatement(signed.statement, place);
    }
  }
  return errors;
}

/** @param {Lines["proofs"]} all @param {KeyRing} keys @param {Evidence} evidence @param {Options} options */
async function judgeProofs(all, keys, evidence, { signal, onProgress }) {
  /** @type {JudgedProof[]} */
  const judged = [];
  while (judged.length < all.length) {
    await giveWay();
    signal?.throwIfAborted();
    const batch = all.slice(judged.length, judged.length + PROOFS_AT_ONCE);
    const faults = await Promise.all(batch.map(({ proof }) => checkProof(proof, keys)));
    judged.push(
      ...batch.map(({ proof, place }, index) => weigh(proof, place, faults[index] ?? null, evidence)),
    );
    onProgress?.(judged.length, all.length);
  }
  return withoutResigned(judged);
}

/** One statement can have many valid signatures. An authentic receipt fixes all else in a proof. @param {JudgedProof[]} proofs */
function withoutResigned(proofs) {
  const seen = new Set();
  return proofs.filter(({ proof, fault }) => {
    if (fault?.blame === "file") return true;
    const receipt = canonical(proof.receipt.statement);
    const isNew = !seen.has(receipt);
    seen.add(receipt);
    return isNew;
  });
}

/**
 * Holds a checked proof against the bare statements, and adds it to the evidence where it is authentic.
 * @param {Proof} proof @param {Place} place @param {Fault | null} fault @param {Evidence} evidence @returns {JudgedProof}
 */
function weigh(proof, place, fault, evidence) {
  if (fault?.blame === "file") return { place, proof, fault, reversed: false };
  evidence.addProof(proof, place);
  const stoppedEarlier =
    fault !== null && ERROR_ORDER.indexOf(fault.code) <= ERROR_ORDER.indexOf("acceptance");
  const reversed = evidence.reversed.has(String(proof.receipt.statement.previous));
  return {
    place,
    proof,
    fault: stoppedEarlier
      ? fault
      : (evidence.disownedAcceptance(proof) ?? fault ?? evidence.missingSignature(proof)),
    reversed,
  };
}

/** Money in the rounds that passed and still stand. @param {JudgedProof[]} proofs */
function totalsOf(proofs) {
  const standing = proofs.filter(({ fault, reversed }) => fault === null && !reversed);
  /** @type {Map<string, Total>} */
  const totals = new Map();
  for (const { currency, ending, bets, returns } of standing.map(({ proof }) => proof.record)) {
    if (currency === null || ending === "voided") continue;
    const total = totals.get(currency) ?? { currency, rounds: 0, staked: 0n, returned: 0n };
    total.rounds += 1;
    total.staked += sumAmounts(bets);
    total.returned += sumAmounts(returns);
    totals.set(currency, total);
  }
  return [...totals.values()].sort((left, right) => (left.currency < right.currency ? -1 : 1));
}
