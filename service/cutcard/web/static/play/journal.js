/** What one player's browser saw at one house: each seat's state, and every statement and proof that passed. */

import { digest } from "../fair/encoding.js";

/** @import { Proof, Signed } from "../fair/types.js" */
/** @import { Storage, Write } from "./storage.js" */
/** @import { SeatState, Stop } from "./types.js" */

export class Journal {
  #storage;
  #owner;

  /** @param {Storage} storage @param {string} house @param {string} player */
  constructor(storage, house, player) {
    this.#storage = storage;
    this.#owner = [house, player];
    this.player = player;
  }

  /** @param {string} table @returns {Promise<SeatState | null>} */
  seat(table) {
    return this.#storage.read("state", ["seat", ...this.#owner, table]);
  }

  /** @returns {Promise<SeatState[]>} */
  seats() {
    return this.#storage.readAll("state", ["seat", ...this.#owner]);
  }

  /** Saves both or neither. @param {SeatState} state @param {(Proof | Signed)[]} lines */
  async save(state, ...lines) {
    const key = ["seat", ...this.#owner, state.commitment.statement.table];
    /** @type {Write[]} */
    const writes = await Promise.all(lines.map(async (line) => ["lines", await this.#keyOf(line), line]));
    await this.#storage.write(["state", key, state], ...writes);
  }

  /** A fault stops every table, and a surprise only its own. @param {string} table @returns {Promise<Stop | null>} */
  async stop(table) {
    return (await this.fault()) ?? this.#storage.read("state", ["surprise", ...this.#owner, table]);
  }

  /** @returns {Promise<Stop | null>} */
  fault() {
    return this.#storage.read("state", ["fault", ...this.#owner]);
  }

  /** @param {string} table @param {Stop} stop */
  saveStop(table, stop) {
    const key = stop.kind === "fault" ? ["fault", ...this.#owner] : ["surprise", ...this.#owner, table];
    return this.#storage.write(["state", key, stop]);
  }

  /** @param {string} table */
  clearSurprise(table) {
    return this.#storage.write(["state", ["surprise", ...this.#owner, table], undefined]);
  }

  /** Oldest first. @returns {Promise<(Proof | Signed)[]>} */
  lines() {
    return this.#storage.readAll("lines", this.#owner);
  }

  /** The same statement has the same key, so saving it twice keeps it once. @param {Proof | Signed} line */
  async #keyOf(line) {
    const content = "record" in line ? line.record : line.statement;
    return [...this.#owner, content.time, await digest(content)];
  }
}

/** A file for `cutcard-verify`. @param {unknown[]} lines */
export function jsonLines(lines) {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}
