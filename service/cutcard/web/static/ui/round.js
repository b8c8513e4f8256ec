/** A round's cards and money, as the rules read them. */

import { displayAmount, isAmount, parseAmount } from "../fair/amount.js";
import { categoryName, sixCardCategory, threeCardHand } from "../fair/hands.js";
import { redDogMultiple, spreadOdds, spreadOf } from "../fair/red-dog.js";
import { showdown } from "../fair/three-card.js";
import { cardElement } from "./card.js";
import { element, table } from "./dom.js";

/** @import { Amounts, DeckRecord, RedDogRules, Rules, ThreeCardRules } from "../fair/types.js" */

const BET_NAMES = new Map([
  ["ante", "Ante"],
  ["play", "Play"],
  ["raise", "Raise"],
  ["pair_plus", "Pair Plus"],
  ["six_card", "6 Card Bonus"],
  ["ante_bonus", "Ante bonus"],
]);
const SHOWDOWNS = {
  unqualified: "The dealer does not qualify: the Ante wins and the Play bet comes back.",
  win: "The dealer qualifies and the player wins.",
  push: "The hands tie: the Ante and the Play bet come back.",
  lose: "The dealer qualifies and wins.",
};

/** @param {string} name a member of `bets` or `returns` */
export function betName(name) {
  return BET_NAMES.get(name) ?? name;
}

/** @param {string} caption @param {string[]} cards */
export function handView(caption, cards) {
  const row = element("div", { class: "hand" }, ...cards.map((card) => cardElement(card)));
  return element("figure", {}, element("figcaption", {}, caption), row);
}

/** The face-up cards, sorted and named. @param {Rules} rules @param {string[]} cards in dealing order */
export function handsView(rules, cards) {
  const named = (/** @type {string} */ who, /** @type {number} */ from) => {
    const hand = threeCardHand(cards.slice(from, from + 3));
    return handView(`${who}: ${hand.name}`, hand.cards);
  };
  const hands =
    rules.game === "red-dog"
      ? [
          handView("First two cards", cards.slice(0, 2)),
          cards.length > 2 && handView("Third card", cards.slice(2)),
        ]
      : [named("Player", 0), cards.length > 3 && named("Dealer", 3)];
  return element("div", { class: "hands" }, ...hands);
}

/** How a legal round ended, in a sentence or two. @param {Rules} rules @param {DeckRecord} record @param {string[]} cards */
export function outcomeText(rules, record, cards) {
  if (record.ending === "reshuffled") return "The deck was put aside with no bet on it.";
  if (record.ending === "voided") return "The round was voided, so every stake comes back.";
  if (record.ending === "expired") {
    return `The round expired unfinished, and ${rules.game === "red-dog" ? "returns nothing" : "counts as a fold"}.`;
  }
  return rules.game === "red-dog" ? redDogOutcome(rules, cards) : threeCardOutcome(rules, record, cards);
}

/** @param {ThreeCardRules} rules @param {DeckRecord} record @param {string[]} cards */
function threeCardOutcome(rules, { bets, decision }, cards) {
  const played = SHOWDOWNS[showdown(rules, threeCardHand(cards.slice(0, 3)), threeCardHand(cards.slice(3)))];
  const unplayed = decision === "fold" ? "The player folded." : "With no Ante, the round ends at the deal.";
  const best = categoryName(sixCardCategory(cards) ?? "less_than_three_of_a_kind").toLowerCase();
  return (
    (decision === "play" ? played : unplayed) +
    ("six_card" in bets ? ` Best five of the six cards: ${best}.` : "")
  );
}

/** @param {RedDogRules} rules @param {string[]} cards */
function redDogOutcome(rules, cards) {
  const spread = spreadOf(cards);
  const won = redDogMultiple(rules, cards) > 1n;
  if (spread === 0) return "Neighbouring ranks: a push.";
  if (spread < 0)
    return won
      ? `Three of a kind pays ${rules.three_of_a_kind} to 1.`
      : "The third card does not match the pair: a push.";
  return `A spread of ${spread} pays ${spreadOdds(rules, spread)} to 1. The third card is ${won ? "" : "not "}between.`;
}

/** What each bet staked, was due and returned. @param {DeckRecord} record @param {Amounts} due */
export function returnsView({ bets, returns, currency }, due) {
  const cell = (/** @type {Amounts} */ amounts, /** @type {string} */ name) => {
    const amount = Object.hasOwn(amounts, name) ? amounts[name] : undefined;
    return amount === undefined ? "–" : amountText(amount);
  };
  const rows = Object.keys({ ...bets, ...due, ...returns }).map((name) => {
    const [owed, paid] = [cell(due, name), cell(returns, name)];
    return [
      betName(name),
      cell(bets, name),
      owed,
      owed === paid ? paid : element("strong", { class: "bad" }, `✕ ${paid}`),
    ];
  });
  return table("Returns", [currency ?? "Bet", "Staked", "Due", "Returned"], rows);
}

/** What is due can be too large to be an amount; it is then shown as it is. @param {string} amount */
function amountText(amount) {
  return isAmount(amount) ? displayAmount(parseAmount(amount)) : amount;
}
