/**
 * Pins the house and its keys at the first visit. After that only a signed rotation, or the player, adds a key.
 *
 * A key from before a leak is a former key. It reads the decks that former keys signed, so that their rounds can
 * end, and counts for nothing on any other deck.
 */

import { KeyRing, readOneKey, successorOf } from "../fair/keys.js";
import { checkProof, statementsOf } from "../fair/proof.js";
import { readProof, readSigned } from "../fair/shapes.js";
import { Alarm } from "./alarm.js";
import { judgeFailedCheck } from "./trust-rules/replies.js";

/** @import { Fault, Proof, Rotation, Signed, Statement } from "../fair/types.js" */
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
      const { pems, start } = await this.#published();
      await this.#save({ ...pin, pems: pems.slice(start), former: pems.slice(0, start) });
    }
    await this.#storage.write(["state", ["house"], this.house]);
  }

  /** Pins the one key that a surprise named, in place of all before it. @param {string} fingerprint */
  async pinNewKey(fingerprint) {
    if (await this.knows(fingerprint)) return;
    const { pems, fingerprints } = await this.#published();
    const index = fingerprints.indexOf(fingerprint);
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

  /** Whether it is a key in use or a former one. @param {string} fingerprint */
  async knows(fingerprint) {
    return (await this.#ring(true)).fingerprints.includes(fingerprint);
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
   * @template {Statement["type"]} Type
   * @param {unknown} value @param {Type} type @param {Signed} [commitment] of an acceptance's deck
   */
  async statement(value, type, commitment) {
    const signed = readSigned(value, type);
    const failed = await (await this.keysFor(commitment ?? signed, [signed])).check(signed);
    if (failed) throw await this.#alarm(failed, signed, [signed]);
    return signed;
  }

  /** Of either version. @param {any} value @param {Signed} commitment */
  acceptance(value, commitment) {
    const isOfSignedBet = value?.statement?.type === "cutcard.acceptance.v2";
    return this.statement(
      value,
      isOfSignedBet ? "cutcard.acceptance.v2" : "cutcard.acceptance.v1",
      commitment,
    );
  }

  /** @param {unknown} value */
  async proof(value) {
    const proof = readProof(value);
    const { alarm } = await this.examine(proof);
    if (alarm) throw alarm;
    return proof;
  }

  /** The verifier's finding, and what the trust rules make of it. @param {Proof} proof */
  async examine(proof) {
    const failed = await checkProof(proof, await this.keysFor(proof.commitment, statementsOf(proof)));
    return { failed, alarm: failed && (await this.#alarm(failed, proof, statementsOf(proof))) };
  }

  /** @param {Fault} failed @param {unknown} line @param {Signed[]} all */
  async #alarm({ code, message }, line, all) {
    const newKey = code === "untrusted-key" ? await this.#newKeyBehind(all) : null;
    const verdict = judgeFailedCheck({ code, published: newKey !== null });
    const alarm = new Alarm({ ...verdict, message: `${verdict.message}: ${newKey ?? message}.` }, [line]);
    alarm.newKey = newKey;
    return alarm;
  }

  /** The key that replaced the last leaked one. Pinning it settles every published key at once. @param {Signed[]} all */
  async #newKeyBehind(all) {
    const [strangers, { fingerprints, start }] = await Promise.all([this.#strangers(all), this.#published()]);
    const newest = fingerprints[start] ?? "";
    const arePublished = strangers.length > 0 && strangers.every((key) => fingerprints.includes(key));
    return arePublished && !(await this.knows(newest)) ? newest : null;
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

  /** Oldest first. The keys before `start` are from before the last leak. */
  async #published() {
    /** @type {{keys: {pem: string}[], rotations: unknown[]}} */
    const reply = await this.#api.get("keys", "keys");
    const pems = reply.keys.map(({ pem }) => pem);
    // One key an entry: a second one would be pinned unseen.
    const fingerprints = (await Promise.all(pems.map((pem) => readOneKey(pem)))).map(
      (key) => key.fingerprint,
    );
    const rotations = reply.rotations.map((rotation) => readSigned(rotation, "cutcard.rotation.v1"));
    const successors = await Promise.all(rotations.map(({ statement }) => successorOf(statement)));
    // Only the first key, and one that replaced a leaked key, has no rotation.
    const isVouched = fingerprints.map((key) => successors.some(({ fingerprint }) => fingerprint === key));
    return { pems, fingerprints, rotations, start: Math.max(isVouched.lastIndexOf(false), 0) };
  }
}

/** @param {Signed<Rotation>} rotation */
function linkOf({ statement }) {
  return statement.key + statement.new_key;
}
