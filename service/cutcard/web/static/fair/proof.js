/** The checks on one proof, in the protocol's order. Each may rely on all before it having passed. */

import { isWholeDeck, splitCards } from "./cards.js";
import { consentProblem } from "./consent.js";
import { cutDeck, deckHash } from "./cut.js";
import { canonical, digest, hash } from "./encoding.js";
import { quote } from "./json.js";
import { illegality } from "./legality.js";
import { dueCards, dueReturns, openingBets } from "./settle.js";

/** @import { KeyRing } from "./keys.js" */
/** @import { Commitment, Fault, Proof, Signed } from "./types.js" */
/** @typedef {(proof: Proof) => Promise<string | null> | string | null} Check gives what is wrong */

/** @type {[code: string, blame: Fault["blame"], check: Check][]} */
const CHECKS = [
  ["rules", "file", rulesProblem],
  ["link", "file", async (proof) => (await linkProblem(proof)) ?? playerLinkProblem(proof)],
  ["deck-hash", "house", deckHashProblem],
  ["deck", "house", deckProblem],
  ["acceptance", "house", acceptanceProblem],
  ["dealt", "house", dealtProblem],
  ["consent", "house", consentProblem],
  ["illegal", "house", illegality],
  ["payout", "house", payoutProblem],
];

/** The codes that `checkProof` gives, in the order of checking. */
export const ERROR_ORDER = ["untrusted-key", "signature", ...CHECKS.map(([code]) => code)];

/**
 * The proof's first fault, or `null`. Pass values from outside through `readProof` first.
 * @param {Proof} proof @param {KeyRing} keys @returns {Promise<Fault | null>}
 */
export async function checkProof(proof, keys) {
  const unsigned = await keys.check(...statementsOf(proof));
  if (unsigned) return unsigned;
  for (const [code, blame, check] of CHECKS) {
    const message = await check(proof);
    if (message !== null) return { code, blame, message };
  }
  return null;
}

/** The house's statements in a proof. @param {Proof} proof @returns {Signed[]} */
export function statementsOf({ commitment, acceptance, receipt }) {
  return acceptance === null ? [commitment, receipt] : [commitment, acceptance, receipt];
}

/** Equal exactly for commitments of one seat. @param {Commitment} commitment */
export function seatOf({ house, epoch, player, table }) {
  return JSON.stringify([house, epoch, player, table]);
}

/** @param {Proof} proof */
async function rulesProblem({ rules, commitment }) {
  return (await digest(rules)) === commitment.statement.rules
    ? null
    : "these are not the rules that the house signed";
}

/** @param {Proof} proof */
async function linkProblem({
  commitment: { statement: before },
  receipt: { statement: after },
  acceptance,
  record,
}) {
  if (record.commitment !== (await digest(before))) return "the record does not name this commitment";
  if (record.acceptance !== (acceptance && (await digest(acceptance.statement)))) {
    return "the record does not name this acceptance";
  }
  if (seatOf(after) !== seatOf(before) || after.rules !== before.rules)
    return "the receipt is for another seat or rules";
  if (after.number !== before.number + 1) return "the receipt is not for the next deck";
  return after.previous === (await digest(record))
    ? null
    : "this is not the record that the house signed for";
}

/** The house names a player's statement by the whole object, so a spoilt signature is the file's fault. @param {Proof} proof */
async function playerLinkProblem(proof) {
  if (proof.type === "cutcard.proof.v1") return null;
  const { bet, acceptance, decision, record } = proof;
  if (acceptance.statement.bet !== (await digest(bet))) return "this is not the bet that the house accepted";
  return record.signed_decision === (decision && (await digest(decision)))
    ? null
    : "the record does not name this decision";
}

/** @param {Proof} proof */
async function deckHashProblem({ record, commitment }) {
  const matches = (await deckHash(record)) === commitment.statement.deck_hash;
  return matches ? null : "the revealed deck is not the one that the house committed to";
}

/** @param {Proof} proof */
function deckProblem({ rules, record }) {
  const isWhole = isWholeDeck(splitCards(record.deck), rules.game === "red-dog" ? rules.decks : 1);
  return isWhole ? null : "the deck is not exactly the table's cards";
}

/** @param {Proof} proof */
async function acceptanceProblem({ acceptance, record }) {
  if (acceptance === null) return null;
  const { commitment, currency, bets, client_seed_hash: seedHash } = acceptance.statement;
  if (commitment !== record.commitment) return "the house accepted the bet for another deck";
  if (currency !== record.currency) return "the house accepted the bet in another currency";
  if (canonical(bets) !== canonical(openingBets(record.bets))) return "the house accepted other opening bets";
  if (record.client_seed === null)
    return record.ending === "voided" ? null : "a sealed round ended without its seed";
  return (await hash(record.client_seed)) === seedHash
    ? null
    : "the deck was cut with another seed than the sealed one";
}

/** @param {Proof} proof */
async function dealtProblem({ rules, record }) {
  const order = (await cutDeck(record)).map(({ card }) => card);
  const due = dueCards(rules, record, order).join(" ");
  return record.dealt === due
    ? null
    : `the house showed ${quote(record.dealt)}, but the deck gives ${quote(due)}`;
}

/** @param {Proof} proof */
function payoutProblem({ rules, record }) {
  const paid = new Map(Object.entries(record.returns));
  const due = new Map(Object.entries(dueReturns(rules, record, splitCards(record.dealt))));
  const wrong = [...due.keys(), ...paid.keys()].find((name) => paid.get(name) !== due.get(name));
  if (wrong === undefined) return null;
  const [was, owed] = [paid, due].map((returns) => returns.get(wrong) ?? "no entry");
  return `on ${quote(wrong)} the house paid back ${was}, but the rules give ${owed}`;
}
