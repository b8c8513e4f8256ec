/** Explains a proof step by step. It stops at the first fault, since later steps would rest on it. */

import { splitCards } from "../fair/cards.js";
import { cutDeck, deckHash } from "../fair/cut.js";
import { digest, hash } from "../fair/encoding.js";
import { dueCards, dueReturns, wasDealt } from "../fair/settle.js";
import { cardElement } from "./card.js";
import { deckView } from "./deck.js";
import { element, facts, table } from "./dom.js";
import { betName, outcomeText, returnsView } from "./round.js";

/** @import { Amounts, Fault, Proof } from "../fair/types.js" */
/** @import { Child } from "./dom.js" */

/** @type {[title: string, codes: string[], explain: (proof: Proof) => Child[] | Promise<Child[]>][]} */
const STEPS = [
  ["The house signed it", ["untrusted-key", "signature"], explainSignatures],
  ["The parts belong together", ["rules", "link"], explainLinks],
  ["The deck was fixed in advance", ["deck-hash", "deck"], explainCommitment],
  ["The seal on the bet", ["acceptance"], explainSeal],
  ["The cut and the deal", ["dealt"], explainDeal],
  ["The player signed it", ["consent"], explainConsent],
  ["The play followed the rules", ["illegal"], explainPlay],
  ["The payout", ["payout"], explainPayout],
];

/** @param {Proof} proof @param {Fault | null} fault what `checkProof` found */
export async function proofSteps(proof, fault) {
  const list = element("ol", { class: "steps" });
  let stopped = false;
  for (const [title, codes, explain] of STEPS) {
    if (explain === explainConsent && proof.type === "cutcard.proof.v1") continue;
    if (stopped) {
      list.append(step(title, "skipped", "Not checked", []));
    } else if (fault !== null && codes.includes(fault.code)) {
      list.append(step(title, "bad", "Failed", [reasonView(fault), ...(await explain(proof))]));
      stopped = true;
    } else {
      list.append(step(title, "good", "Passed", await explain(proof)));
    }
  }
  if (fault !== null && !stopped) {
    const title =
      fault.code === "player-key" ? "The play key is yours" : "It agrees with all else that the house signed";
    list.append(step(title, "bad", "Failed", [reasonView(fault)]));
  }
  return list;
}

/** @param {Fault} fault */
function reasonView({ message }) {
  return element("p", { class: "reason" }, sentence(message));
}

/** @param {string} message */
export function sentence(message) {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

/** @param {string} title @param {string} tone @param {string} status @param {Child[]} body */
function step(title, tone, status, body) {
  const heading = element("h3", {}, `${title} `, element("span", { class: `badge ${tone}` }, status));
  return element("li", { class: `step step-${tone}` }, heading, ...body);
}

/** @param {string} text */
function note(text) {
  return element("p", { class: "muted" }, text);
}

/** @param {string} text */
function code(text) {
  return element("code", {}, text);
}

/** @param {string} time */
function localTime(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
}

/** @param {Amounts} bets @param {string | null} currency */
function betsText(bets, currency) {
  const parts = Object.entries(bets).map(([name, amount]) => `${betName(name)} ${amount} ${currency ?? ""}`);
  return parts.join(", ") || "none";
}

/** @param {Proof} proof */
function explainSignatures({ commitment: { statement } }) {
  return [
    note(
      "The commitment, any acceptance and the receipt must each bear the signature of a key that you trust.",
    ),
    facts([
      ["Key", code(statement.key)],
      ["House", code(statement.house)],
      ["Player", code(statement.player)],
      ["Committed at", localTime(statement.time)],
    ]),
  ];
}

/** @param {Proof} proof */
async function explainLinks({ rules, record, receipt }) {
  const shown = element("pre", {}, JSON.stringify(rules, null, 2));
  return [
    note(
      "The commitment names the rules. The commitment to the next deck names this record, and so is its receipt.",
    ),
    facts([
      ["Record's digest", code(await digest(record))],
      ["Receipt names", code(receipt.statement.previous ?? "nothing")],
    ]),
    element("details", {}, element("summary", {}, "The table's rules"), shown),
  ];
}

/** @param {Proof} proof */
async function explainCommitment({ record, commitment }) {
  return [
    note(
      'SHA-256 of "salt:deck" must be the hash that the house signed, and the deck must be exactly the table\'s cards.',
    ),
    facts([
      ["Salt", code(record.salt)],
      ["Signed hash", code(commitment.statement.deck_hash)],
      ["Computed here", code(await deckHash(record))],
    ]),
  ];
}

/** @param {Proof} proof */
async function explainSeal({ acceptance, record }) {
  if (record.ending === "reshuffled" && acceptance === null) return [note("There was no bet to seal.")];
  if (acceptance === null)
    return [note("This bet was not sealed: the house could see the outcome before it took the bet.")];
  const { bets, currency, client_seed_hash: seedHash } = acceptance.statement;
  return [
    note(
      "The house signed for the bet while it knew only the hash of the player's seed, and so not the outcome.",
    ),
    facts([
      ["Accepted", betsText(bets, currency)],
      ["Sealed hash", code(seedHash)],
      [
        "Hash of the seed",
        record.client_seed === null ? "The seed never came." : code(await hash(record.client_seed)),
      ],
    ]),
  ];
}

/** @param {Proof} proof */
async function explainDeal({ rules, record }) {
  const decks = await deckView(record);
  if (!wasDealt(record)) return [note("No card is dealt from this deck."), decks];
  if (record.client_seed === null)
    return [note("With no seed, the cards come from the top of the deck."), decks];
  const cut = await cutDeck(record);
  const due = dueCards(
    rules,
    record,
    cut.map(({ card }) => card),
  );
  const rows = cut
    .slice(0, due.length)
    .map(({ card, position, tag }, turn) => [
      `${turn + 1}. ${rules.game === "red-dog" ? "Board" : turn < 3 ? "Player" : "Dealer"}`,
      cardElement(card, { compact: true }),
      String(position),
      code(`${tag?.slice(0, 8)}…`),
    ]);
  return [
    note(
      'Each card gets the tag SHA-256 of "salt:position:seed", counting from 0. The lowest tags are dealt first.',
    ),
    facts([["Player's seed", code(record.client_seed)]]),
    decks,
    table("The deal, card by card", ["Dealt to", "Card", "Position", "Tag"], rows),
  ];
}

/** @param {Proof} proof */
function explainConsent(proof) {
  if (proof.type === "cutcard.proof.v1") return [];
  const { key, bets, currency, reserved } = proof.bet.statement;
  const decided = proof.decision?.statement;
  return [
    note(
      "One play key must have signed the bet that the house accepted, and any decision with the cards shown.",
    ),
    facts([
      ["Play key", code(key)],
      ["Signed bet", betsText(bets, currency)],
      ["Reserved", `${reserved} ${currency}`],
      ["Signed decision", decided ? `${decided.decision} ${decided.amount ?? ""}` : "none"],
      decided ? ["On the cards", code(decided.dealt)] : null,
    ]),
  ];
}

/** @param {Proof} proof */
function explainPlay({ record }) {
  return [
    facts([
      ["Bets", betsText(record.bets, record.currency)],
      ["Decision", record.decision ?? "none"],
      ["Ending", `${record.ending} at ${localTime(record.time)}`],
    ]),
  ];
}

/** @param {Proof} proof */
function explainPayout({ rules, record }) {
  const cards = splitCards(record.dealt);
  const outcome = element("p", {}, outcomeText(rules, record, cards));
  return [outcome, record.currency !== null && returnsView(record, dueReturns(rules, record, cards))];
}
