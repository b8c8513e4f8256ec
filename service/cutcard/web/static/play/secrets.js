/** What follows from a recovery phrase at one house. `docs/phrase.md` gives it to the byte. */

import { canonical, fromHex, toHex, utf8 } from "../fair/encoding.js";
import { bitsOf } from "./phrase.js";

/** @typedef {{play: string, withdrawal: string}} Secrets */

const SALT = "cutcard.phrase.v1";
const PLAY_SECRET_PREFIX = "ccs_";
// WebCrypto takes a private key only in PKCS #8, which for Ed25519 is these bytes and then the secret.
const PKCS8_PREFIX = "302e020100300506032b657004220420";

export class PlayerKey {
  #private;

  /** @param {CryptoKey} privateKey @param {string} hex the public key */
  constructor(privateKey, hex) {
    this.#private = privateKey;
    this.hex = hex;
  }

  /** The PlayerSigned statement that has these members and this key. @template {object} T @param {T} members */
  async sign(members) {
    const statement = { ...members, key: this.hex };
    const signature = await crypto.subtle.sign("Ed25519", this.#private, utf8(canonical(statement)));
    return { statement, signature: toHex(new Uint8Array(signature)) };
  }
}

/** @param {string} phrase @param {string} house @returns {Promise<Secrets>} */
export async function secretsFrom(phrase, house) {
  const material = await crypto.subtle.importKey("raw", await bitsOf(phrase), "HKDF", false, ["deriveBits"]);
  const derive = async (/** @type {string} */ purpose) => {
    const hkdf = { name: "HKDF", hash: "SHA-256", salt: utf8(SALT), info: utf8(`${purpose}:${house}`) };
    return toHex(new Uint8Array(await crypto.subtle.deriveBits(hkdf, material, 256)));
  };
  return { play: PLAY_SECRET_PREFIX + (await derive("play")), withdrawal: await derive("withdrawal") };
}

/** @param {string} play */
export async function playKey(play) {
  return keyFrom(await deriveFromPlay(play, "key"));
}

/** @param {string} withdrawal */
export function withdrawalKey(withdrawal) {
  return keyFrom(withdrawal);
}

/** @param {string} play @param {string} commitmentDigest @param {string} nonce */
export function roundSeed(play, commitmentDigest, nonce) {
  return deriveFromPlay(play, `seed:${commitmentDigest}:${nonce}`);
}

/** @param {string} play @param {string} purpose */
async function deriveFromPlay(play, purpose) {
  const secret = fromHex(play.slice(PLAY_SECRET_PREFIX.length));
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  return toHex(new Uint8Array(await crypto.subtle.sign("HMAC", key, utf8(purpose))));
}

/** @param {string} secretHex */
async function keyFrom(secretHex) {
  const pkcs8 = fromHex(PKCS8_PREFIX + secretHex);
  const privateKey = await crypto.subtle.importKey("pkcs8", pkcs8, "Ed25519", true, ["sign"]);
  const { x = "" } = await crypto.subtle.exportKey("jwk", privateKey);
  const publicBytes = atob(x.replaceAll("-", "+").replaceAll("_", "/"));
  return new PlayerKey(privateKey, toHex(Uint8Array.from(publicBytes, (byte) => byte.charCodeAt(0))));
}
