/**
 * The recovery phrase: 12 of BIP 39's English words, which spell 128 random bits and a checksum.
 * A message names a word by its place and never quotes it.
 */

import { fromHex, sha256, toHex } from "../fair/encoding.js";
import { WORD_LIST } from "./word-list.js";

const WORDS = 12;
const RANDOM_BYTES = 16;
const BITS_IN_A_WORD = 11n;
const LONGEST_TYPED = 1000;
const NUMBERED_WORD = /(?:([0-9]+)[^\p{L}\p{N}]*)?(\p{L}+)/gu;

export class PhraseError extends Error {}

export function newPhrase() {
  return phraseOf(crypto.getRandomValues(new Uint8Array(RANDOM_BYTES)));
}

/** The phrase in its one spelling, whatever case, blanks and numbering it was typed with. @param {string} typed */
export async function readPhrase(typed) {
  return phraseOf(await bitsOf(typed));
}

/** @param {string} typed */
export async function bitsOf(typed) {
  if (typed.length > LONGEST_TYPED) {
    throw new PhraseError("This is too long for a recovery phrase, which has 12 words.");
  }
  const words = wordsIn(typed);
  if (words.length !== WORDS) {
    throw new PhraseError(`A recovery phrase has 12 words, and this has ${words.length}.`);
  }
  const indexes = words.map((word) => WORD_LIST.indexOf(word));
  if (indexes.includes(-1)) {
    const place = indexes.indexOf(-1) + 1;
    throw new PhraseError(`Word ${place} is not one that a recovery phrase uses. Check its spelling.`);
  }
  const number = indexes.reduce((total, index) => (total << BITS_IN_A_WORD) + BigInt(index), 0n);
  // The last hex digit is the checksum.
  const bits = fromHex((number >> 4n).toString(16).padStart(2 * RANDOM_BYTES, "0"));
  if ((await phraseOf(bits)) !== words.join(" ")) {
    throw new PhraseError("These words do not belong together. One is wrong, or they are out of order.");
  }
  return bits;
}

/** @param {Uint8Array<ArrayBuffer>} bits */
async function phraseOf(bits) {
  const number = BigInt(`0x${toHex(bits)}${(await sha256(bits))[0]}`);
  const words = Array.from({ length: WORDS }, (_, fromEnd) => {
    const index = (number >> (BITS_IN_A_WORD * BigInt(fromEnd))) % BigInt(WORD_LIST.length);
    return WORD_LIST[Number(index)];
  });
  return words.reverse().join(" ");
}

/** @param {string} typed */
function wordsIn(typed) {
  const found = [...typed.normalize("NFKC").toLowerCase().matchAll(NUMBERED_WORD)];
  // A list that was saved in two columns is copied as 1, 7, 2, 8 and so on.
  const numbered = [...found].sort((left, right) => Number(left[1]) - Number(right[1]));
  const isNumbered = numbered.every(([, number], at) => Number(number) === at + 1);
  return (isNumbered ? numbered : found).map(([, , word]) => word ?? "");
}
