/** What a player should know about a history, though it proves no cheating. One warning a code. */

import { canonical } from "./encoding.js";
import { addTo } from "./evidence.js";
import { quote } from "./json.js";
import { wasDealt } from "./settle.js";
import { SHIPPED_RULES } from "./shipped.js";

/** @import { Evidence, Seat } from "./evidence.js" */
/** @import { Account, Commitment, DeckRecord, Proof } from "./types.js" */
/** @typedef {{code: string, message: string, count: number}} Warning */

const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;

/**
 * @param {Evidence} evidence @param {number} unproved reported faults that no error bears out
 * @param {number} debits unsigned ones @returns {Warning[]}
 */
export function warningsOf(evidence, unproved, debits) {
  const proofs = [...evidence.proofs.values()];
  const records = proofs.map(({ record }) => record);
  const unsealed = records.filter((record) => wasDealt(record) && record.acceptance === null);
  const uncut = unsealed.filter((record) => record.client_seed === null).length;
  const ended = (/** @type {string} */ ending) => records.filter((record) => record.ending === ending).length;
  const proven = new Set(records.map((record) => record.commitment));
  const unsettled = [...evidence.acceptances].filter(([commitment]) => !proven.has(commitment));
  const accounts = [...evidence.accounts.values()].flatMap((statements) => [...statements]);
  const strange = strangeRules(proofs, evidence.commitments);
  /** @type {[string, number, string][]} */
  const found = [
    ["uncut", uncut, "rounds dealt with no client seed, so the house chose the order of the cards"],
    [
      "unsealed",
      unsealed.length - uncut,
      "rounds cut but not sealed, so the house could have refused them on sight",
    ],
    [
      "seed-reused",
      decksSharingSeeds(records),
      "decks that share a seed, which the house may have known in advance",
    ],
    [
      "gap",
      sum([...evidence.seats.values()].map(missingDecks)),
      "decks with no proof, between others of their seat",
    ],
    ["voided", ended("voided") + evidence.reversed.size, "rounds that the house voided or reversed"],
    ["expired", ended("expired"), "rounds that expired unfinished"],
    [
      "unsettled",
      sum(unsettled.map(([, bets]) => bets.size)),
      "bets that the house accepted, with no proof of their end",
    ],
    [
      "restored",
      [...evidence.epochs.values()].filter(({ size }) => size > 1).length,
      "houses restored from a backup",
    ],
    ["unknown-rules", strange.size, `rules that Cutcard does not ship: ${[...strange].join("; ")}`],
    [
      "rekeyed",
      rekeyedPlayers(proofs, accounts),
      "players with more than one play key or withdrawal key; unless you changed your phrase, one is not yours",
    ],
    [
      "dated-ahead",
      records.filter(isDatedAhead).length,
      "signed rounds whose void or expiry is dated in the future, so its 90 days may not have passed",
    ],
    ["unsigned-debit", debits, "money was taken from a balance without the player's signature"],
    ["unproved", unproved, "the file reports a fault that signatures cannot show"],
  ];
  return found.filter(([, count]) => count > 0).map(([code, count, message]) => ({ code, message, count }));
}

/** @param {number[]} counts */
function sum(counts) {
  return counts.reduce((total, count) => total + count, 0);
}

/** @param {DeckRecord[]} records */
function decksSharingSeeds(records) {
  /** @type {Map<string, Set<string>>} */
  const decks = new Map();
  for (const record of records) {
    if (record.client_seed !== null && wasDealt(record)) addTo(decks, record.client_seed, record.commitment);
  }
  return sum([...decks.values()].map(({ size }) => (size > 1 ? size : 0)));
}

/** @param {Proof[]} proofs @param {Account[]} accounts */
function rekeyedPlayers(proofs, accounts) {
  /** @type {Map<string, Set<string>>} */
  const playKeys = new Map();
  /** @type {Map<string, Set<string>>} */
  const withdrawalKeys = new Map();
  const whose = (/** @type {Account | Commitment} */ { house, player }) => JSON.stringify([house, player]);
  for (const account of accounts) {
    addTo(playKeys, whose(account), account.play_key);
    addTo(withdrawalKeys, whose(account), account.withdrawal_key);
  }
  for (const proof of proofs.filter((proof) => proof.type === "cutcard.proof.v2")) {
    addTo(playKeys, whose(proof.commitment.statement), proof.bet.statement.key);
  }
  const changed = [...playKeys, ...withdrawalKeys].filter(([, keys]) => keys.size > 1);
  return new Set(changed.map(([player]) => player)).size;
}

/** @param {DeckRecord} record */
function isDatedAhead({ type, ending, time }) {
  const wasTimedOut = type === "cutcard.record.v2" && (ending === "voided" || ending === "expired");
  return wasTimedOut && Date.parse(time) > Date.now() + DAY_MILLISECONDS;
}

/** By subtraction, because the numbers may lie far apart. A proof's receipt is always above it. @param {Seat} seat */
function missingDecks({ signed, proven }) {
  const numbers = [...signed.keys()].sort((left, right) => left - right);
  return (numbers.at(-1) ?? 0) - (numbers[0] ?? 0) - proven.size;
}

/**
 * A description of each table whose rules are not the shipped ones. A bare commitment has only their digest.
 * @param {Proof[]} proofs @param {Commitment[]} bare
 */
function strangeRules(proofs, bare) {
  const documents = new Map(proofs.map(({ commitment, rules }) => [commitment.statement.rules, rules]));
  const commitments = [...bare, ...proofs.map(({ commitment }) => commitment.statement)];
  const strange = commitments.filter(({ table, rules }) => SHIPPED_RULES.get(table) !== rules);
  return new Set(
    strange.map(({ table, rules }) => `${quote(table)} has ${canonical(documents.get(rules) ?? rules)}`),
  );
}
