/** Trust: the keys that the player pinned and, step by step, those that a trusted key vouched for. */

import { canonical, fromHex, sha256, utf8 } from "./encoding.js";
import { Unreadable } from "./json.js";

/** @import { Fault, Rotation, Signed } from "./types.js" */
/** @typedef {{fingerprint: string, key: CryptoKey}} PublicKey */

const PSS = { name: "RSA-PSS", hash: "SHA-256", saltLength: 32 };
const MIN_BITS = 2048;
const PEM_BLOCK = /-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----/g;

/** Every key in PEM text, at least one; throws `Unreadable`. @param {string} text */
export async function readKeys(text) {
  if (text.includes("PRIVATE KEY-----")) {
    throw new Unreadable("this is a private key; keep it secret and give the public one");
  }
  const bodies = [...text.matchAll(PEM_BLOCK)].map((match) => match[1] ?? "");
  if (bodies.length === 0) {
    throw new Unreadable("there is no public key");
  }
  return Promise.all(bodies.map(readKey));
}

/** @param {string} base64 @returns {Promise<PublicKey>} */
async function readKey(base64) {
  const key = await importKey(base64).catch(() => {
    throw new Unreadable("the key is damaged, or is not an RSA public key");
  });
  const bits = /** @type {RsaKeyAlgorithm} */ (key.algorithm).modulusLength;
  if (bits < MIN_BITS) throw new Unreadable(`the key has ${bits} bits, and under ${MIN_BITS} is refused`);
  return { fingerprint: await sha256(await crypto.subtle.exportKey("spki", key)), key };
}

/** @param {string} base64 */
async function importKey(base64) {
  // A key copied out of the reply of /v1/keys spells its line ends as a backslash and an n.
  const der = Uint8Array.from(atob(base64.replace(/\s|\\[rn]/g, "")), (byte) => byte.charCodeAt(0));
  return crypto.subtle.importKey("spki", der, PSS, true, ["verify"]);
}

/** @param {string} text @param {string} [what] names the text in the `Unreadable` that is thrown */
export async function readOneKey(text, what = "a published key") {
  const [key, ...others] = await readKeys(text);
  if (key === undefined || others.length > 0) throw new Unreadable(`${what} must name one key`);
  return key;
}

/** The one key that a rotation names; throws `Unreadable`. @param {Rotation} rotation */
export function successorOf(rotation) {
  return readOneKey(rotation.new_key, "a rotation");
}

export class KeyRing {
  /** @type {Map<string, CryptoKey>} */
  #keys;

  /** @param {PublicKey[]} pinned */
  constructor(pinned) {
    this.#keys = new Map(pinned.map(({ fingerprint, key }) => [fingerprint, key]));
  }

  /** @param {string} pem one or more public keys */
  static async fromPem(pem) {
    return new KeyRing(await readKeys(pem));
  }

  get fingerprints() {
    return [...this.#keys.keys()];
  }

  /** Trusts each key that a chain of these rotations, in any order, leads to. @param {Signed<Rotation>[]} rotations */
  async follow(rotations) {
    // A Map's iterator also visits the entries that are added on the way.
    for (const fingerprint of this.#keys.keys()) {
      for (const rotation of rotations.filter(({ statement }) => statement.key === fingerprint)) {
        if (!(await this.#verifies(rotation))) continue;
        const successor = await successorOf(rotation.statement);
        this.#keys.set(successor.fingerprint, successor.key);
      }
    }
  }

  /** `null` where trusted keys signed all these statements. @param {Signed[]} all @returns {Promise<Fault | null>} */
  async check(...all) {
    const stranger = all.find(({ statement }) => !this.#keys.has(statement.key));
    if (stranger) {
      const message = `signed with the key ${stranger.statement.key}, which is not trusted`;
      return { code: "untrusted-key", blame: "file", message };
    }
    const verified = await Promise.all(all.map((signed) => this.#verifies(signed)));
    const forged = all[verified.indexOf(false)];
    if (forged === undefined) return null;
    return {
      code: "signature",
      blame: "file",
      message: `a signature on a ${forged.statement.type} does not verify`,
    };
  }

  /** @param {Signed} signed */
  async #verifies({ statement, signature }) {
    const key = this.#keys.get(statement.key);
    if (key === undefined) return false;
    return crypto.subtle.verify(PSS, key, fromHex(signature), utf8(canonical(statement)));
  }
}
