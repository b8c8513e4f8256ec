/**
 * The player's Ed25519 signatures, by the protocol's strict rules. Browsers disagree on odd points, so those
 * are refused here by their bytes. WebCrypto then checks the equation, which it does without the cofactor.
 */

import { canonical, fromHex, utf8 } from "./encoding.js";

const FIELD_PRIME = 2n ** 255n - 19n;
const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
const ORDER_EIGHT_Y = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
/** The eight points of small order have five values of y between them. */
const SMALL_ORDER_YS = [1n, FIELD_PRIME - 1n, 0n, ORDER_EIGHT_Y, FIELD_PRIME - ORDER_EIGHT_Y];

/** Whether the statement's own key signed it. @param {{statement: {key: string}, signature: string}} signed */
export function isSignedByPlayer({ statement, signature }) {
  return isStrictSignature(statement.key, signature, utf8(canonical(statement)));
}

/** @param {string} key 64 hex digits @param {string} signature 128 hex digits @param {BufferSource} message */
export async function isStrictSignature(key, signature, message) {
  const [r, s] = [signature.slice(0, 64), signature.slice(64)];
  if (isOddPoint(key) || isOddPoint(r) || littleEndian(s) >= GROUP_ORDER) return false;
  try {
    const imported = await crypto.subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
    return await crypto.subtle.verify("Ed25519", imported, fromHex(signature), message);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    if (error.name === "DataError") return false;
    // "Bad signature" would accuse the house, so a browser that cannot tell must give no answer.
    throw new Error("this browser cannot check a player's signature (Ed25519); use a newer one", {
      cause: error,
    });
  }
}

/** Of small order, or not canonically encoded. The top bit is the sign of x. @param {string} point */
function isOddPoint(point) {
  const y = BigInt.asUintN(255, littleEndian(point));
  return y >= FIELD_PRIME || SMALL_ORDER_YS.includes(y);
}

/** @param {string} hex */
function littleEndian(hex) {
  return fromHex(hex).reduceRight((number, byte) => (number << 8n) | BigInt(byte), 0n);
}
