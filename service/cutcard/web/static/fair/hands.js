/** Ranks and names three-card hands, and the best five of six cards. Suits never break a tie. */

import { rankName, rankOf, suitOf } from "./cards.js";

/**
 * @typedef {object} Hand
 * @property {string} category a paytable's row, or "high_card"
 * @property {number} strength the higher wins, and equal hands tie
 * @property {boolean} miniRoyal
 * @property {string[]} cards sorted for display: a pair first, then downwards, and the ace of A-2-3 last
 * @property {string} name such as "Pair of sixes"
 */

const ACE = 14;
const QUEEN = 12;
const CATEGORIES = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"];
const BASE = ACE + 1;

/** @param {string[]} cards three of them @returns {Hand} */
export function threeCardHand(cards) {
  const sorted = sortForDisplay(cards);
  const ranks = sorted.map(rankOf);
  const category = categoryOf(sorted);
  const [top = 0] = ranks;
  const strength = ranks.reduce((total, rank) => total * BASE + rank, CATEGORIES.indexOf(category));
  const miniRoyal = category === "straight_flush" && top === ACE;
  return {
    category,
    strength,
    miniRoyal,
    cards: sorted,
    name: miniRoyal ? "Mini royal" : nameOf(category, top),
  };
}

/** Queen high or better. @param {Hand} hand */
export function dealerQualifies(hand) {
  return hand.category !== "high_card" || hand.cards.some((card) => rankOf(card) >= QUEEN);
}

/** The 6 Card Bonus row that the best five cards make, or `null` below three of a kind. @param {string[]} cards */
export function sixCardCategory(cards) {
  const suited = [..."cdhs"].map((suit) => cards.filter((card) => suitOf(card) === suit));
  const flush = suited.find((ofSuit) => ofSuit.length >= 5);
  const suitedTop = flush ? straightTop(flush) : 0;
  const [most, next = 0] = [...new Set(cards.map(rankOf))]
    .map((rank) => countRank(cards, rank))
    .sort((left, right) => right - left);
  if (suitedTop > 0) return suitedTop === ACE ? "royal_flush" : "straight_flush";
  if (most === 4) return "four_of_a_kind";
  if (most === 3 && next >= 2) return "full_house";
  if (flush) return "flush";
  if (straightTop(cards) > 0) return "straight";
  return most === 3 ? "three_of_a_kind" : null;
}

/** A paytable's row in words, such as "Three of a kind". @param {string} category */
export function categoryName(category) {
  return capitalise(category.replaceAll("_", " "));
}

/** @param {string[]} cards */
function sortForDisplay(cards) {
  const aceIsLow = [ACE, 2, 3].every((rank) => countRank(cards, rank) === 1);
  const weight = (/** @type {number} */ rank) =>
    aceIsLow && rank === ACE ? 0 : countRank(cards, rank) * BASE + rank;
  return [...cards].sort((left, right) => weight(rankOf(right)) - weight(rankOf(left)));
}

/** @param {string[]} cards */
function categoryOf(cards) {
  const distinctRanks = new Set(cards.map(rankOf)).size;
  const isFlush = new Set(cards.map(suitOf)).size === 1;
  if (distinctRanks === 1) return "three_of_a_kind";
  if (distinctRanks === 2) return "pair";
  if (straightTop(cards, 3) > 0) return isFlush ? "straight_flush" : "straight";
  return isFlush ? "flush" : "high_card";
}

/** The top rank of the highest run of `length`, or 0. @param {string[]} cards */
function straightTop(cards, length = 5) {
  const ranks = new Set(cards.map(rankOf));
  if (ranks.has(ACE)) ranks.add(1);
  let run = 0;
  for (let rank = ACE; rank >= 1; rank -= 1) {
    run = ranks.has(rank) ? run + 1 : 0;
    if (run === length) return rank + length - 1;
  }
  return 0;
}

/** @param {string[]} cards @param {number} rank */
function countRank(cards, rank) {
  return cards.filter((card) => rankOf(card) === rank).length;
}

/** @param {string} category @param {number} top */
function nameOf(category, top) {
  const rank = rankName(top);
  const plural = rank === "six" ? "sixes" : `${rank}s`;
  if (category === "high_card") return `${capitalise(rank)} high`;
  if (category === "pair") return `Pair of ${plural}`;
  if (category === "three_of_a_kind") return `Three ${plural}`;
  return `${categoryName(category)}, ${rank} high`;
}

/** @param {string} text */
function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
