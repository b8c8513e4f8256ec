/** What a record must show for either game and every ending: the cards turned up, and the returns. */

import { formatAmount } from "./amount.js";
import { splitCards } from "./cards.js";
import { redDogReturns, spreadOf } from "./red-dog.js";
import { threeCardReturns } from "./three-card.js";

/** @import { Amounts, DeckRecord, Rules, Wager } from "./types.js" */

/** A legal wager's `returns`. @param {Rules} rules @param {string[]} cards in dealing order @param {Wager} wager @returns {Amounts} */
export function settle(rules, cards, wager) {
  const returns =
    rules.game === "red-dog" ? redDogReturns(rules, cards, wager) : threeCardReturns(rules, cards, wager);
  return Object.fromEntries(Object.entries(returns).map(([name, units]) => [name, formatAmount(units)]));
}

/** False for a reshuffle, and for a sealed bet whose seed never came. @param {DeckRecord} record */
export function wasDealt({ ending, acceptance, client_seed: seed }) {
  return ending !== "reshuffled" && (acceptance === null || seed !== null);
}

/** @param {Rules} rules @param {DeckRecord} record @param {string[]} order the deck after the cut */
export function dueCards(rules, record, order) {
  if (!wasDealt(record)) return [];
  if (rules.game === "three-card-poker") return order.slice(0, record.ending === "voided" ? 3 : 6);
  return order.slice(0, record.ending === "settled" && spreadOf(order) !== 0 ? 3 : 2);
}

/** The cards that the player decides on. @param {Rules} rules @param {DeckRecord} record */
export function cardsBeforeDecision(rules, { dealt }) {
  return splitCards(dealt).slice(0, rules.game === "red-dog" ? 2 : 3);
}

/** For a legal record. @param {Rules} rules @param {DeckRecord} record @param {string[]} cards @returns {Amounts} */
export function dueReturns(rules, record, cards) {
  if (record.ending === "settled") return settle(rules, cards, record);
  if (record.ending !== "expired") return record.bets;
  return rules.game === "red-dog" ? { ante: "0" } : settle(rules, cards, { ...record, decision: "fold" });
}

/** The bets that were placed before the deal. @param {Amounts} bets */
export function openingBets(bets) {
  return Object.fromEntries(Object.entries(bets).filter(([name]) => name !== "play" && name !== "raise"));
}
