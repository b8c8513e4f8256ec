/** The commitment to a deck, and the cut that the player's seed makes in it. */

import { splitCards } from "./cards.js";
import { hash, toHex } from "./encoding.js";

/** @typedef {{card: string, position: number, tag: string | null}} CutCard `position` is before the cut */

/** @param {{salt: string, deck: string}} record */
export function deckHash({ salt, deck }) {
  return hash(`${salt}:${deck}`);
}

/**
 * The deck in dealing order: by ascending tag or, with no seed, as committed.
 * @param {{salt: string, deck: string, client_seed: string | null}} record @returns {Promise<CutCard[]>}
 */
export async function cutDeck({ salt, deck, client_seed: seed }) {
  const cards = splitCards(deck);
  if (seed === null) return cards.map((card, position) => ({ card, position, tag: null }));
  const tagged = await Promise.all(
    cards.map(async (card, position) => ({ card, position, tag: await hash(`${salt}:${position}:${seed}`) })),
  );
  return tagged.sort((left, right) => (left.tag < right.tag ? -1 : 1));
}

/** A fresh client seed of 128 random bits. */
export function drawSeed() {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}
