/** Red Dog: what a legal wager returns. The ace is high only. */

import { parseAmount } from "./amount.js";
import { rankOf } from "./cards.js";

/** @import { RedDogRules, Wager } from "./types.js" */

/** The ranks strictly between the first two cards: 0 for neighbours, -1 for a pair. @param {string[]} cards */
export function spreadOf([first = "", second = ""]) {
  return Math.abs(rankOf(first) - rankOf(second)) - 1;
}

/** @param {RedDogRules} rules @param {number} spread 1 or more */
export function spreadOdds(rules, spread) {
  return rules.spread[Math.min(spread, rules.spread.length) - 1] ?? 0;
}

/** Stakes that come back: 0 for a loss, 1 for a push. @param {RedDogRules} rules @param {string[]} cards */
export function redDogMultiple(rules, cards) {
  const spread = spreadOf(cards);
  const [first = 0, second = 0, third = 0] = cards.map(rankOf);
  if (spread === 0) return 1n;
  if (spread < 0) return third === first ? BigInt(rules.three_of_a_kind) + 1n : 1n;
  const isBetween = Math.min(first, second) < third && third < Math.max(first, second);
  return isBetween ? BigInt(spreadOdds(rules, spread)) + 1n : 0n;
}

/** @param {RedDogRules} rules @param {string[]} cards @param {Wager} wager */
export function redDogReturns(rules, cards, { bets }) {
  const multiple = redDogMultiple(rules, cards);
  return Object.fromEntries(
    Object.entries(bets).map(([name, stake]) => [name, parseAmount(stake) * multiple]),
  );
}
