/** Whether a signed round is the one that the player signed for. The house answers for what it took. */

import { canonical } from "./encoding.js";
import { quote } from "./json.js";
import { isSignedByPlayer } from "./player-signatures.js";
import { cardsBeforeDecision } from "./settle.js";

/** @import { Bet, Fault, PlayerSigned, Proof, SignedAcceptance, SignedProof } from "./types.js" */

/** @type {["commitment" | "currency" | "bets" | "client_seed_hash" | "reserved", string][]} */
const BET_TERMS = [
  ["commitment", "deck"],
  ["currency", "currency"],
  ["bets", "stakes"],
  ["client_seed_hash", "cut"],
  ["reserved", "amount to reserve"],
];

/** Why the player did not consent, or `null`. Its links and `dealt` must have been checked. @param {Proof} proof */
export async function consentProblem(proof) {
  if (proof.type === "cutcard.proof.v1") return null;
  return (await betProblem(proof.bet, proof.acceptance.statement)) ?? decisionProblem(proof);
}

/** @param {PlayerSigned<Bet>} bet @param {SignedAcceptance} acceptance one that names this bet */
export async function betProblem(bet, acceptance) {
  if (!(await isSignedByPlayer(bet))) return "the house took a bet whose signature is bad";
  const changed = BET_TERMS.find(([name]) => canonical(bet.statement[name]) !== canonical(acceptance[name]));
  return changed ? `the house's acceptance and the player's signed bet disagree on the ${changed[1]}` : null;
}

/** Where none of the play keys given, if any are, signed the bet. @param {Proof} proof @param {string[]} playerKeys @returns {Fault | null} */
export function strangersBet(proof, playerKeys) {
  if (proof.type === "cutcard.proof.v1" || playerKeys.length === 0) return null;
  const { key } = proof.bet.statement;
  if (playerKeys.includes(key)) return null;
  return { code: "player-key", blame: "file", message: `the bet is signed by another play key, ${key}` };
}

/** @param {SignedProof} proof */
async function decisionProblem({ rules, bet, decision, record }) {
  if (decision === null) {
    return record.decision === null
      ? null
      : `the house recorded ${quote(record.decision)}, but has no signed decision`;
  }
  const signed = decision.statement;
  if (!(await isSignedByPlayer(decision))) return "the house took a decision whose signature is bad";
  if (signed.key !== bet.statement.key) return "the decision is signed by another key than the bet";
  if (signed.acceptance !== record.acceptance) return "the decision was signed for another round";
  const due = cardsBeforeDecision(rules, record).join(" ");
  if (signed.dealt !== due) {
    return `the player decided on the cards ${quote(signed.dealt)}, but the deck gives ${quote(due)}`;
  }
  if (signed.decision !== record.decision) {
    const recorded = record.decision === null ? "no decision" : quote(record.decision);
    return `the player signed ${quote(signed.decision)}, but the house recorded ${recorded}`;
  }
  const raise = record.bets.raise ?? null;
  return signed.amount === raise
    ? null
    : `the player signed for a Raise of ${signed.amount ?? "nothing"}, but the house recorded ${raise ?? "none"}`;
}
