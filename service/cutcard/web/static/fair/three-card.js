/** Three Card Poker: what a legal wager returns. The player has the first three cards, the dealer the next. */

import { parseAmount } from "./amount.js";
import { dealerQualifies, sixCardCategory, threeCardHand } from "./hands.js";

/** @import { Hand } from "./hands.js" */
/** @import { Paytable, ThreeCardRules, Wager } from "./types.js" */
/** @typedef {"unqualified" | "win" | "push" | "lose"} Showdown */

/** What a Play of the hand comes to. @param {ThreeCardRules} rules @param {Hand} player @param {Hand} dealer @returns {Showdown} */
export function showdown(rules, player, dealer) {
  if (!dealerQualifies(dealer)) return "unqualified";
  if (player.strength === dealer.strength) return rules.tie === "player" ? "win" : "push";
  return player.strength > dealer.strength ? "win" : "lose";
}

/** The most that the 6 Card Bonus wins, or `null` where it is not offered. @param {ThreeCardRules} rules @param {string | null} currency */
export function sixCardCap({ six_card: paytable, six_card_max_win: caps }, currency) {
  const cap = Object.entries(caps ?? {}).find(([name]) => name === currency);
  return paytable === null || cap === undefined ? null : parseAmount(cap[1]);
}

/** Stakes that come back, the bet's own included. */
const MULTIPLES = {
  unqualified: { ante: 2n, play: 1n },
  win: { ante: 2n, play: 2n },
  push: { ante: 1n, play: 1n },
  lose: { ante: 0n, play: 0n },
};

/** @param {ThreeCardRules} rules @param {string[]} cards six @param {Wager} wager */
export function threeCardReturns(rules, cards, { currency, bets, decision }) {
  const player = threeCardHand(cards.slice(0, 3));
  const folded = decision === "fold";
  const result = folded ? "lose" : showdown(rules, player, threeCardHand(cards.slice(3, 6)));
  const sidesStand = !(folded && rules.fold_loses_side_bets);
  /** @type {Record<string, bigint>} */
  const returns = {};
  for (const [name, amount] of Object.entries(bets)) {
    const stake = parseAmount(amount);
    if (name === "ante" || name === "play") returns[name] = stake * MULTIPLES[result][name];
    else if (!sidesStand) returns[name] = 0n;
    else if (name === "pair_plus") returns[name] = pairPlusReturn(rules, player, stake);
    else returns[name] = sixCardReturn(rules, cards, stake, currency);
  }
  const bonusIsDue = { always: true, play: !folded, win: result === "win" }[rules.ante_bonus_when];
  const bonus = bonusIsDue ? parseAmount(bets.ante ?? "0") * handOdds(rules.ante_bonus, player) : 0n;
  return bonus > 0n ? { ...returns, ante_bonus: bonus } : returns;
}

/** @param {Paytable | null} paytable @param {Hand} hand */
function handOdds(paytable, hand) {
  return BigInt((hand.miniRoyal ? paytable?.mini_royal : undefined) ?? paytable?.[hand.category] ?? 0);
}

/** @param {ThreeCardRules} rules @param {Hand} hand @param {bigint} stake */
function pairPlusReturn(rules, hand, stake) {
  const odds = handOdds(rules.pair_plus, hand);
  return odds === 0n ? 0n : stake * (odds + 1n);
}

/** @param {ThreeCardRules} rules @param {string[]} cards @param {bigint} stake @param {string | null} currency */
function sixCardReturn(rules, cards, stake, currency) {
  const odds = rules.six_card?.[sixCardCategory(cards.slice(0, 6)) ?? ""];
  const cap = sixCardCap(rules, currency);
  if (odds === undefined || cap === null) return 0n;
  const winnings = stake * BigInt(odds);
  return stake + (winnings < cap ? winnings : cap);
}
