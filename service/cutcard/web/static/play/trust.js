/**
 * Pins the house and its keys at the first visit. After that only a signed rotation, or the player, adds a key.
 *
 * A key from before a leak is a former key. It reads the decks that former keys signed, so that their rounds can
 * end, and counts for nothing on any other deck.
 */

import { KeyRing, readOneKey, successorOf } from "../fair/keys.js";
import { checkProof, statementsOf } from "../fair/proof.js";
import { readLine, readProof, readSigned } from "../fair/shapes.js";
import { fault, surprise } from "./alarm.js";

/** @import { Rotation, Signed } from "../fair/types.js" */
/** @import { Api } from "./api.js" */
/** @import { Storage } from "./storage.js" */
/** @import { Pin } from "./types.js" */

export class Trust {
  #api;
  #storage;

  /** @param {Api} api @param {Storage} storage @param {string} house */
  constructor(api, storage, house) {
    this.#api = api;
    this.#storage = storage;
    this.house = house;
  }

  /** The house that this address served before, if any. @param {Storage} storage @returns {Promise<string | null>} */
  static pinnedHouse(storage) {
    return storage.read("state", ["house"]);
  }

  /** A house that was here before keeps the keys that it had. */
  async pinHouse() {
    const pin = await this.pin();
    if (pin.pems.length === 0) {
      const { pems, fingerprints, rotations } = await this.#published();
      const successors = await Promise.all(rotations.map(({ statement }) => successorOf(statement)));
      // Only the first key, and one that replaced a leaked key, has no rotation.
      const isVouched = fingerprints.map((key) => successors.some(({ fingerprint }) => fingerprint === key));
      const start = Math.max(isVouched.lastIndexOf(false), 0);
      await this.#save({ ...pin, pems: pems.slice(start), former: pems.slice(0, start) });
    }
    await this.#storage.write(["state", ["house"], this.house]);
  }

  /** Pins the one key that a `new-key` surprise named, in place of all before it. @param {unknown} value its line */
  async pinStrangerIn(value) {
    const line = readLine(value);
    const [stranger = ""] = await this.#strangers("record" in line ? statementsOf(line) : [line]);
    const { pems, fingerprints } = await this.#published();
    const index = fingerprints.indexOf(stranger);
    if (index < 0) return;
    const pin = await this.pin();
    const former = [...new Set([...pin.former, ...pin.pems, ...pems.slice(0, index)])];
    await this.#save({ ...pin, pems: pems.slice(index, index + 1), former });
  }

  /** @returns {Promise<Pin>} */
  async pin() {
    const saved = await this.#storage.read("state", ["pin", this.house]);
    return { house: this.house, pems: [], former: [], rotations: [], ...saved };
  }

  /** As PEM text, with the former keys, which the journal may need. */
  async everyKey() {
    const { pems, former } = await this.pin();
    return [...pems, ...former].join("");
  }

  /** Whether a key in use signed it, and not a former one. @param {Signed} signed already checked */
  async isCurrent({ statement }) {
    return (await this.#ring(false)).fingerprints.includes(statement.key);
  }

  /** The keys that count for one deck's statements. @param {Signed} commitment @param {Signed[]} all */
  async keysFor(commitment, all) {
    const { fingerprints } = await this.#ring(false);
    if (all.some(({ statement }) => !fingerprints.includes(statement.key))) await this.#learnRotations();
    return this.#ring(!(await this.isCurrent(commitment)));
  }

  /**
   * @template {"cutcard.commitment.v1" | "cutcard.acceptance.v1"} Type
   * @param {unknown} value @param {Type} type @param {Signed} [commitment] of an acceptance's deck
   */
  async statement(value, type, commitment) {
    const signed = readSigned(value, type);
    const failed = await (await this.keysFor(commitment ?? signed, [signed])).check(signed);
    if (failed) throw await this.#alarm(failed, signed, [signed]);
    return signed;
  }

  /** @param {unknown} value */
  async proof(value) {
    const proof = readProof(value);
    const failed = await checkProof(proof, await this.keysFor(proof.commitment, statementsOf(proof)));
    if (failed) throw await this.#alarm(failed, proof, statementsOf(proof));
    return proof;
  }

  /** A house whose key leaked publishes a new one unsigned. @param {{code: string, message: string}} failed @param {unknown} line @param {Signed[]} all */
  async #alarm({ code, message }, line, all) {
    const strangers = code === "untrusted-key" ? await this.#strangers(all) : [];
    const published = strangers.length > 0 ? (await this.#published()).fingerprints : null;
    if (published && strangers.every((key) => published.includes(key))) {
      const text = `The house signs with a new key, ${strangers[0]}, that no key of yours vouches for. Go on only if the operator has announced this fingerprint somewhere else.`;
      return surprise("new-key", text, line);
    }
    return fault(code, `A check failed: ${message}.`, line);
  }

  /** The signers that are neither in use nor former keys. @param {Signed[]} all */
  async #strangers(all) {
    const { fingerprints } = await this.#ring(true);
    return all.map(({ statement }) => statement.key).filter((key) => !fingerprints.includes(key));
  }

  /** @param {boolean} withFormer */
  async #ring(withFormer) {
    const { pems, former, rotations } = await this.pin();
    const keys = await KeyRing.fromPem([...pems, ...(withFormer ? former : [])].join("\n"));
    await keys.follow(rotations);
    return keys;
  }

  async #learnRotations() {
    const { rotations: offered } = await this.#published();
    const [keys, pin] = await Promise.all([this.#ring(true), this.pin()]);
    await keys.follow(offered);
    const rotations = new Map(pin.rotations.map((rotation) => [linkOf(rotation), rotation]));
    for (const rotation of offered) {
      if ((await keys.check(rotation)) === null) rotations.set(linkOf(rotation), rotation);
    }
    if (rotations.size > pin.rotations.length)
      await this.#save({ ...pin, rotations: [...rotations.values()] });
  }

  /** @param {Pin} pin */
  #save(pin) {
    return this.#storage.write(["state", ["pin", this.house], pin]);
  }

  /** Oldest first. */
  async #published() {
    /** @type {{keys: {pem: string}[], rotations: unknown[]}} */
    const { keys, rotations } = await this.#api.get("keys");
    const pems = keys.map(({ pem }) => pem);
    // One key an entry: a second one would be pinned unseen.
    const read = await Promise.all(pems.map((pem) => readOneKey(pem)));
    return {
      pems,
      fingerprints: read.map(({ fingerprint }) => fingerprint),
      rotations: rotations.map((rotation) => readSigned(rotation, "cutcard.rotation.v1")),
    };
  }
}

/** @param {Signed<Rotation>} rotation */
function linkOf({ statement }) {
  return statement.key + statement.new_key;
}
