/** Pins the house and its keys at the first visit. After that only a signed rotation, or the player, adds a key. */

import { KeyRing, readKeys } from "../fair/keys.js";
import { checkProof, statementsOf } from "../fair/proof.js";
import { readProof, readSigned } from "../fair/shapes.js";
import { fault, surprise } from "./alarm.js";

/** @import { Signed } from "../fair/types.js" */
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

  /** Pins the keys that the house publishes now. Earlier pins stay, since the journal needs them. */
  async pinPublished() {
    const pin = await this.pin();
    const { pems } = await this.#published();
    const renewed = { ...pin, pems: [...new Set([...pin.pems, ...pems])] };
    await this.#storage.write(["state", ["pin", this.house], renewed], ["state", ["house"], this.house]);
  }

  /** @returns {Promise<Pin>} */
  async pin() {
    const saved = await this.#storage.read("state", ["pin", this.house]);
    return saved ?? { house: this.house, pems: [], rotations: [] };
  }

  /** The trusted keys, after asking for rotations if one of these signers is new. @param {Signed[]} all */
  async keysFor(...all) {
    const pin = await this.pin();
    const keys = await KeyRing.fromPem(pin.pems.join("\n"));
    await keys.follow(pin.rotations);
    if (all.every(({ statement }) => keys.fingerprints.includes(statement.key))) return keys;
    const offered = (await this.#published()).rotations;
    await keys.follow(offered);
    const rotations = new Map(pin.rotations.map((rotation) => [rotation.statement.new_key, rotation]));
    for (const rotation of offered) {
      if ((await keys.check(rotation)) === null) rotations.set(rotation.statement.new_key, rotation);
    }
    await this.#storage.write(["state", ["pin", this.house], { ...pin, rotations: [...rotations.values()] }]);
    return keys;
  }

  /** @template {"cutcard.commitment.v1" | "cutcard.acceptance.v1"} Type @param {unknown} value @param {Type} type */
  async statement(value, type) {
    const signed = readSigned(value, type);
    const failed = await (await this.keysFor(signed)).check(signed);
    if (failed) throw await this.#alarm(failed, signed, [signed]);
    return signed;
  }

  /** @param {unknown} value */
  async proof(value) {
    const proof = readProof(value);
    const failed = await checkProof(proof, await this.keysFor(...statementsOf(proof)));
    if (failed) throw await this.#alarm(failed, proof, statementsOf(proof));
    return proof;
  }

  /** A house whose key leaked publishes a new one unsigned. @param {{code: string, message: string}} failed @param {unknown} line @param {Signed[]} all */
  async #alarm({ code, message }, line, all) {
    if (code === "untrusted-key") {
      const published = (await readKeys((await this.#published()).pems.join("\n"))).map(
        (key) => key.fingerprint,
      );
      const trusted = (await this.keysFor()).fingerprints;
      const strangers = all.map(({ statement }) => statement.key).filter((key) => !trusted.includes(key));
      if (strangers.every((key) => published.includes(key))) {
        const text = `The house signs with a new key, ${strangers[0]}, that no key of yours vouches for. Go on only if the operator has announced this fingerprint somewhere else.`;
        return surprise("new-key", text, line);
      }
    }
    return fault(code, `A check failed: ${message}.`, line);
  }

  async #published() {
    /** @type {{keys: {pem: string}[], rotations: unknown[]}} */
    const { keys, rotations } = await this.#api.get("keys");
    return {
      pems: keys.map(({ pem }) => pem),
      rotations: rotations.map((rotation) => readSigned(rotation, "cutcard.rotation.v1")),
    };
  }
}
