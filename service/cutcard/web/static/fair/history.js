/** Judges whole histories. All files count together, in any order, and the same line twice counts once. */

import { sumAmounts } from "./amount.js";
import { canonical, digest } from "./encoding.js";
import { Evidence } from "./evidence.js";
import { splitItems } from "./files.js";
import { Unreadable } from "./json.js";
import { successorOf } from "./keys.js";
import { giveWay } from "./pace.js";
import { checkProof, ERROR_ORDER } from "./proof.js";
import { readLine } from "./shapes.js";
import { warningsOf } from "./warnings.js";

/** @import { KeyRing } from "./keys.js" */
/** @import { Fault, Place, Proof, Rotation, Signed } from "./types.js" */
/** @import { Warning } from "./warnings.js" */

/**
 * @typedef {{name: string, text: string}} Source
 * @typedef {{place: Place, value: Proof | Signed}} Line
 * @typedef {{place: Place, proof: Proof, fault: Fault | null, reversed: boolean}} JudgedProof
 * @typedef {{currency: string, rounds: number, staked: bigint, returned: bigint}} Total
 * @typedef {{ok: boolean, proofs: number, errors: (Fault & Place)[], warnings: Warning[],
 *   unreadable: ({message: string} & Place)[]}} Report as `cutcard-verify --json` prints it
 * @typedef {{exit: 0 | 1 | 2, report: Report, proofs: JudgedProof[], statements: number, totals: Total[]}} Judgement
 * @typedef {{strict?: boolean, signal?: AbortSignal, onProgress?: (done: number, all: number) => void}} Options
 */

const PROOFS_AT_ONCE = 8;

/**
 * @param {Source[]} sources @param {KeyRing} keys gains the keys that the rotations lead to
 * @param {Options} [options] @returns {Promise<Judgement>}
 */
export async function judge(sources, keys, options = {}) {
  const { lines, unreadable } = await readSources(sources, options);
  const bare = lines.flatMap(({ place, value }) => ("statement" in value ? [{ place, signed: value }] : []));
  await keys.follow(bare.map(({ signed }) => signed).filter(isRotation));
  const evidence = new Evidence();
  const statementErrors = await judgeStatements(bare, keys, evidence, options);
  const proofs = await judgeProofs(lines, keys, evidence, options);
  const proofErrors = proofs.flatMap(({ fault, place }) => (fault ? [{ ...fault, ...place }] : []));
  const errors = [...statementErrors, ...proofErrors, ...evidence.forks];
  // A fork is one error, but neither side of it may show as a proof that passed.
  for (const judged of proofs) judged.fault ??= evidence.forkIn(judged.proof);
  const warnings = warningsOf(evidence);
  const failed = errors.length > 0 || (options.strict === true && warnings.length > 0);
  const exit = failed ? 1 : unreadable.length > 0 || lines.length === 0 ? 2 : 0;
  const report = { ok: exit === 0, proofs: proofs.length, errors, warnings, unreadable };
  return { exit, report, proofs, statements: bare.length, totals: totalsOf(proofs) };
}

/** @param {Proof | Signed} value @returns {value is Signed<Rotation>} */
function isRotation(value) {
  return "statement" in value && value.statement.type === "cutcard.rotation.v1";
}

/** @param {Source[]} sources @param {Options} options */
async function readSources(sources, { signal }) {
  /** @type {Map<string, Line>} */
  const lines = new Map();
  /** @type {Report["unreadable"]} */
  const unreadable = [];
  for (const { name: file, text } of sources) {
    for (const { line, value: raw, flaw } of await splitItems(text)) {
      await giveWay();
      signal?.throwIfAborted();
      const value = flaw ?? (await readOrExplain(raw));
      if (typeof value === "string") {
        unreadable.push({ message: value, file, line });
      } else {
        const identity = await digest(value);
        if (!lines.has(identity)) lines.set(identity, { place: { file, line }, value });
      }
    }
  }
  return { lines: [...lines.values()], unreadable };
}

/** The line, or why it is unreadable. @param {unknown} raw */
async function readOrExplain(raw) {
  try {
    const value = readLine(raw);
    if (isRotation(value)) await successorOf(value.statement);
    return value;
  } catch (error) {
    if (error instanceof Unreadable) return error.message;
    throw error;
  }
}

/** @param {{place: Place, signed: Signed}[]} bare @param {KeyRing} keys @param {Evidence} evidence @param {Options} options */
async function judgeStatements(bare, keys, evidence, { signal }) {
  const errors = [];
  for (const { place, signed } of bare) {
    await giveWay();
    signal?.throwIfAborted();
    const fault = await keys.check(signed);
    if (fault) errors.push({ ...fault, ...place });
    else await evidence.addStatement(signed.statement, place);
  }
  return errors;
}

/** @param {Line[]} lines @param {KeyRing} keys @param {Evidence} evidence @param {Options} options */
async function judgeProofs(lines, keys, evidence, { signal, onProgress }) {
  const all = lines.flatMap(({ place, value }) => ("record" in value ? [{ place, proof: value }] : []));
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
    fault: stoppedEarlier ? fault : (evidence.disownedAcceptance(proof) ?? fault),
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
