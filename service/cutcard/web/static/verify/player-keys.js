/** The player's own play keys, as they are typed or pasted. */

import { Unreadable } from "../fair/json.js";

const PHRASE_WORDS = 12;

/** Throws `Unreadable`, and never repeats the text, which may be a secret. @param {string} typed */
export function readPlayerKeys(typed) {
  const text = typed.toLowerCase();
  if (text.includes("ccs_") || text.includes("ccp_") || isPhrase(text)) {
    throw new Unreadable("this looks like a secret, which no verifier needs, so keep it to yourself");
  }
  // A key may be quoted, or wrapped or grouped with blanks.
  const digits = text.replace(/[\s,;"'“”]/g, "");
  if (!/^(?:[0-9a-f]{64})*$/.test(digits)) throw new Unreadable("a play key is 64 digits and letters a to f");
  return [...(digits.match(/.{64}/g) ?? [])];
}

/** @param {string} text */
function isPhrase(text) {
  return /[g-z]/.test(text) && (text.match(/\b[a-z]{3,8}\b/g) ?? []).length >= PHRASE_WORDS;
}
