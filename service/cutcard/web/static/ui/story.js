/** A round in five plain lines, for a player who knows no cryptography. No line says more than its proof shows. */

import { displayAmount, parseAmount, sumAmounts } from "../fair/amount.js";
import { splitCards } from "../fair/cards.js";
import { betProblem } from "../fair/consent.js";
import { cardsBeforeDecision, wasDealt } from "../fair/settle.js";
import { sentence } from "./steps.js";

/** @import { Fault, Proof } from "../fair/types.js" */
/** @typedef {{tone: "good" | "plain" | "warn" | "bad" | "skipped", title: string, text: string}} Line */

const QUESTIONS = [
  "Was the deck fixed first?",
  "Did you cut it?",
  "Did these cards come off it?",
  "What did you choose?",
  "Was the right amount paid?",
];
const [DECK, CUT, CARDS, CHOICE, PAYMENT] = [0, 1, 2, 3, 4];
const FIXED_DECK = line(
  "good",
  "The deck was fixed.",
  "The house signed for it, and no card has changed since.",
);
const COMPARE = "Compare them with the deck's own, above.";

/** The line on which each error falls, and its title. @type {Map<string, [number, string]>} */
const FAILURES = new Map([
  ["deck-hash", [DECK, "The house changed the deck."]],
  ["deck", [DECK, "The deck had the wrong cards in it."]],
  ["fork", [DECK, "The house signed for two different decks."]],
  ["acceptance", [CUT, "The house did not keep to the bet that it took."]],
  ["dealt", [CARDS, "These cards did not come off it."]],
  ["consent", [CHOICE, "This is not what you signed for."]],
  ["illegal", [CHOICE, "The round broke the rules."]],
  ["payout", [PAYMENT, "The payment is wrong."]],
]);

/** @param {Line["tone"]} tone @param {string} title @param {string} text @returns {Line} */
function line(tone, title, text) {
  return { tone, title, text };
}

/**
 * @param {Proof} proof @param {Fault | null} fault
 * @param {boolean} witnessed whether this browser played the round, and saw what the proof says
 * @returns {Promise<Line[]>}
 */
export async function storyOf(proof, fault, witnessed) {
  const tellers = [deckLine, cutLine, cardsLine, choiceLine, paymentLine];
  if (fault === null) return tellers.map((tell) => tell(proof, witnessed));
  const failure = await failureOf(proof, fault);
  if (failure === null) return QUESTIONS.map((question) => line("skipped", question, ""));
  const [at, failed] = failure;
  // Where the bet itself is in doubt, nothing shows that the deck came before it.
  const before = at === CUT ? [FIXED_DECK] : tellers.slice(0, at).map((tell) => tell(proof, witnessed));
  return [...before, failed, ...QUESTIONS.slice(at + 1).map((question) => line("skipped", question, ""))];
}

/**
 * The line that fails, and its place; `null` for a proof that anyone could have edited.
 * @param {Proof} proof @param {Fault} fault @returns {Promise<[number, Line] | null>}
 */
async function failureOf(proof, { code, message }) {
  if (code === "player-key") {
    const text = "Unless you had another recovery phrase then, you did not place it.";
    return [CUT, line("warn", "Your key did not sign this bet.", text)];
  }
  if (code === "consent") {
    if (proof.type === "cutcard.proof.v1" || (await betProblem(proof.bet, proof.acceptance.statement)))
      return [CUT, line("bad", "You did not sign this bet.", sentence(message))];
    if (otherCardsShown(proof)) return [CARDS, line("bad", "You were shown other cards.", COMPARE)];
  }
  const [at, title] = FAILURES.get(code) ?? [];
  if (at === undefined || title === undefined) return null;
  const failed = line("bad", title, code === "dealt" ? COMPARE : sentence(message));
  // A deck that claims to have had no bet has no cut or cards to tell of.
  return [proof.record.ending === "reshuffled" ? Math.min(at, CUT) : at, failed];
}

/** The cards that the player's decision names, where the deck gives others. @param {Proof} proof */
export function otherCardsShown(proof) {
  if (proof.type === "cutcard.proof.v1" || proof.decision === null) return null;
  const { key, acceptance, dealt } = proof.decision.statement;
  const isOfThisRound = key === proof.bet.statement.key && acceptance === proof.record.acceptance;
  const differs = dealt !== cardsBeforeDecision(proof.rules, proof.record).join(" ");
  return isOfThisRound && differs ? splitCards(dealt) : null;
}

/** Only the player's signature, or their own eyes, show that the deck came before the bet. @param {Proof} proof @param {boolean} witnessed */
function deckLine({ type, record }, witnessed) {
  const cameFirst = record.ending !== "reshuffled" && (type === "cutcard.proof.v2" || witnessed);
  return cameFirst
    ? line("good", "The deck was fixed first.", "The house signed for it before you bet.")
    : FIXED_DECK;
}

/** @param {Proof} proof */
function cutLine({ record, acceptance }) {
  if (record.ending === "reshuffled") return line("plain", "Nobody cut it.", "It was put aside with no bet.");
  if (!wasDealt(record)) return line("warn", "It was never cut.", "The house says that your cut never came.");
  if (record.client_seed === null)
    return line("warn", "You did not cut it.", "So the house alone chose the order of the cards.");
  if (acceptance === null) {
    const text = "But the house saw your cut before it took the bet, so it could have refused a winner.";
    return line("warn", "You cut it.", text);
  }
  return line("good", "You cut it.", "The house took your bet before it saw your cut.");
}

/** @param {Proof} proof */
function cardsLine({ record }) {
  const count = splitCards(record.dealt).length;
  if (count === 0) return line("plain", "No card came off it.", "");
  const text = `They are the top ${count}${record.client_seed === null ? "" : " after your cut"}.`;
  return line("good", "These cards came off it.", text);
}

/** @param {Proof} proof @param {boolean} witnessed */
function choiceLine({ type, record }, witnessed) {
  const { ending, decision, bets, currency } = record;
  if (ending === "expired")
    return line("warn", "No choice is on record.", "The house closed the round after 90 days.");
  if (ending === "voided" && wasDealt(record))
    return line("warn", "No choice is on record.", "The house called the round off after the deal.");
  if (decision === null)
    return line("plain", "There was nothing to choose.", wasDealt(record) ? "The deal ended the round." : "");
  const choice = bets.raise ? `raise by ${coins(parseAmount(bets.raise), currency)}` : decision;
  if (type === "cutcard.proof.v2")
    return line("good", `You chose to ${choice}.`, "You signed that choice, and the cards that you saw.");
  if (witnessed) return line("good", `You chose to ${choice}.`, "That is what this browser sent.");
  return line("plain", `The house says that you chose to ${choice}.`, "The rules allow that choice.");
}

/** @param {Proof} proof */
function paymentLine({ record: { ending, bets, returns, currency } }) {
  if (ending === "reshuffled") return line("plain", "Nothing was staked or paid.", "");
  const [staked, paid] = [sumAmounts(bets), sumAmounts(returns)];
  if (ending === "voided")
    return line("warn", `Your ${coins(paid, currency)} came back.`, "The house voided the round.");
  const gain = paid > staked ? `won ${displayAmount(paid - staked)}` : `lost ${displayAmount(staked - paid)}`;
  return line(
    "good",
    paid === 0n ? "Nothing was paid." : `${coins(paid, currency)} was paid.`,
    `That is what the rules give. You staked ${displayAmount(staked)}, and ${paid === staked ? "broke even" : gain}.`,
  );
}

/** @param {bigint} units @param {string | null} currency */
function coins(units, currency) {
  return `${displayAmount(units)} ${currency}`;
}

/** Whose word the five lines rest on, for a round that passed. @param {Proof} proof @param {boolean} isOwnKey @param {boolean} witnessed */
export function basisOf(proof, isOwnKey, witnessed) {
  if (proof.record.ending === "reshuffled") return null;
  if (proof.type === "cutcard.proof.v2") {
    return isOwnKey
      ? "You and the house both signed this round, so anyone can check it."
      : `“You” is whoever holds the play key that signed this round, ${proof.bet.statement.key.slice(0, 12)}…`;
  }
  return witnessed
    ? "This browser saw the round as it was played. You signed nothing, so to anyone else it is your word against the house's."
    : "You did not sign this round, so it is the house's word that the deck came before your bet, and that the cut was yours. The journal of the device where you played can confirm it.";
}
