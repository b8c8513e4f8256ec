/** Cards, spelt as a rank of `23456789TJQKA` and a suit of `cdhs`, and their names. */

const RANKS = "23456789TJQKA";
const RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split(" ");
/** @type {Record<string, string>} */
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const PACK = new Set([...RANKS].flatMap((rank) => Object.keys(SUIT_NAMES).map((suit) => rank + suit)));

/** @param {string} text */
export function isCard(text) {
  return PACK.has(text);
}

/** From 2 to 14, the ace. @param {string} card */
export function rankOf(card) {
  return RANKS.indexOf(card.charAt(0)) + 2;
}

/** @param {string} card */
export function suitOf(card) {
  return card.charAt(1);
}

/** @param {number} rank */
export function rankName(rank) {
  return RANK_NAMES[rank - 2] ?? "";
}

/** Such as "ten of diamonds". @param {string} card */
export function cardName(card) {
  return `${rankName(rankOf(card))} of ${SUIT_NAMES[suitOf(card)]}`;
}

/** The cards of a record's `deck` or `dealt`. @param {string} text */
export function splitCards(text) {
  return text === "" ? [] : text.split(" ");
}

/** Whether `cards` are exactly so many whole packs. @param {string[]} cards @param {number} packs */
export function isWholeDeck(cards, packs) {
  const counts = new Map();
  for (const card of cards) counts.set(card, (counts.get(card) ?? 0) + 1);
  return counts.size === PACK.size && [...PACK].every((card) => counts.get(card) === packs);
}
