/** Whether the rules allow a record's bets, decision and ending. Limits and decimals are not checked. */

import { parseAmount } from "./amount.js";
import { splitCards } from "./cards.js";
import { quote } from "./json.js";
import { spreadOf } from "./red-dog.js";
import { wasDealt } from "./settle.js";
import { sixCardCap } from "./three-card.js";

/** @import { DeckRecord, Proof, Rules, SignedProof } from "./types.js" */

const EXPIRY_MILLISECONDS = 90 * 24 * 60 * 60 * 1000;

/** Why the round is illegal, or `null`. Its `dealt` must have been checked. @param {Proof} proof */
export function illegality(proof) {
  const { rules, record } = proof;
  if (record.ending === "reshuffled") return reshuffleProblem(record);
  return (
    betProblem(rules, record) ??
    decisionProblem(rules, record) ??
    secondBetProblem(record) ??
    (proof.type === "cutcard.proof.v2" ? (reserveProblem(proof) ?? voidProblem(proof)) : null) ??
    expiryProblem(proof)
  );
}

/** @param {DeckRecord} record */
function reshuffleProblem({ bets, currency, client_seed: seed, decision }) {
  const isBare = Object.keys(bets).length === 0 && currency === null && seed === null && decision === null;
  return isBare ? null : "a reshuffled deck carries a bet, a currency, a seed or a decision";
}

/** @param {Rules} rules @param {string | null} currency */
function offeredBets(rules, currency) {
  if (rules.game === "red-dog") return ["ante", "raise"];
  const pairPlus = rules.pair_plus === null ? [] : ["pair_plus"];
  return ["ante", "play", ...pairPlus, ...(sixCardCap(rules, currency) === null ? [] : ["six_card"])];
}

/** @param {Rules} rules @param {DeckRecord} record */
function betProblem(rules, { bets, currency }) {
  if (currency === null) return "the round has no currency";
  const offered = offeredBets(rules, currency);
  for (const [name, amount] of Object.entries(bets)) {
    if (!offered.includes(name)) return `the table does not offer the bet ${quote(name)}`;
    if (amount === "0") return `the bet ${quote(name)} is zero`;
  }
  if ("ante" in bets) return null;
  if (rules.game === "red-dog" || rules.ante_required) return "the Ante is missing";
  return "pair_plus" in bets ? null : "there is neither an Ante nor a Pair Plus";
}

/** @param {Rules} rules @param {DeckRecord} record */
function offeredDecisions(rules, { bets, dealt }) {
  if (rules.game === "red-dog") return spreadOf(splitCards(dealt)) > 0 ? ["raise", "call"] : [];
  return "ante" in bets ? ["play", "fold"] : [];
}

/** @param {Rules} rules @param {DeckRecord} record */
function decisionProblem(rules, record) {
  const { ending, decision } = record;
  const offered = wasDealt(record) ? offeredDecisions(rules, record) : [];
  if (ending !== "settled") {
    if (decision !== null) return `the round was ${ending} after the player's decision`;
    return wasDealt(record) && offered.length === 0 ? `the round ended at the deal, yet was ${ending}` : null;
  }
  if (decision === null)
    return offered.length > 0 ? "the round was settled without the player's decision" : null;
  return offered.includes(decision) ? null : `the round did not offer the decision ${quote(decision)}`;
}

/** @param {DeckRecord} record */
function secondBetProblem({ bets, decision }) {
  const stray = ["play", "raise"].find((name) => Object.hasOwn(bets, name) !== (decision === name));
  if (stray) return `the decision and the bets disagree on whether there was a ${stray}`;
  if (bets.play !== undefined && bets.play !== bets.ante) return "the Play bet is not equal to the Ante";
  return parseAmount(bets.raise ?? "0") > parseAmount(bets.ante ?? "0")
    ? "the Raise is above the Ante"
    : null;
}

/** @param {SignedProof} proof */
function reserveProblem({ rules, acceptance, record: { bets } }) {
  const reserved = parseAmount(acceptance.statement.reserved);
  const ante = parseAmount(bets.ante ?? "0");
  if (rules.game === "three-card-poker") return reserved === ante ? null : "the reserve is not the Ante";
  if (reserved > ante) return "the reserve is above the Ante";
  return parseAmount(bets.raise ?? "0") > reserved ? "the Raise is above what was reserved for it" : null;
}

/** @param {SignedProof} proof */
function voidProblem(proof) {
  if (proof.record.ending !== "voided") return null;
  if (wasDealt(proof.record)) return "the house voided a signed round after the deal";
  return endedEarly(proof) ? "the house voided a signed round in under 90 days" : null;
}

/** @param {Proof} proof */
function expiryProblem(proof) {
  return proof.record.ending === "expired" && endedEarly(proof) ? "the round expired in under 90 days" : null;
}

/** @param {Proof} proof */
function endedEarly({ record, acceptance, commitment }) {
  const waited = Date.parse(record.time) - Date.parse((acceptance ?? commitment).statement.time);
  return waited < EXPIRY_MILLISECONDS;
}
