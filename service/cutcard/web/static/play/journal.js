/** What one player's browser saw at one house: each seat's state, and every statement and proof that passed. */

import { digest } from "../fair/encoding.js";

/** @import { Account, BalanceStatement, Proof, Signed } from "../fair/types.js" */
/** @import { Counting } from "./statements.js" */
/** @import { Storage, Write } from "./storage.js" */
/** @import { Books, SeatState, Stop } from "./types.js" */

/** Tells of `stop` when it saves one. */
export class Journal extends EventTarget {
  #storage;
  #owner;

  /** @param {Storage} storage @param {string} house @param {string} player */
  constructor(storage, house, player) {
    super();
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

  /** Saves all or nothing. @param {SeatState} state @param {(Proof | Signed)[]} [lines] @param {Stop | null} [pause] */
  async save(state, lines = [], pause = null) {
    const { table } = state.commitment.statement;
    const writes = await Promise.all(lines.map((line) => this.#writeOf(line)));
    if (pause) writes.push(["state", ["surprise", ...this.#owner, table], pause]);
    await this.#storage.write(["state", ["seat", ...this.#owner, table], state], ...writes);
    if (pause) this.dispatchEvent(new Event("stop"));
  }

  /** The last account statement that named our keys. @returns {Promise<Signed<Account> | null>} */
  account() {
    return this.#storage.read("state", ["account", ...this.#owner]);
  }

  /** @param {Signed<Account>} account */
  async saveAccount(account) {
    await this.#storage.write(["state", ["account", ...this.#owner], account], await this.#writeOf(account));
  }

  /** The last statement of balances that passed. @returns {Promise<Signed<BalanceStatement> | null>} */
  statement() {
    return this.#storage.read("state", ["statement", ...this.#owner]);
  }

  /** @param {Signed<BalanceStatement>} signed */
  async saveStatement(signed) {
    await this.#storage.write(["state", ["statement", ...this.#owner], signed], await this.#writeOf(signed));
  }

  /** The last root and inclusion that passed. @returns {Promise<Counting | null>} */
  counting() {
    return this.#storage.read("state", ["counting", ...this.#owner]);
  }

  /** @param {Counting} counting */
  async saveCounting(counting) {
    const lines = await Promise.all([this.#writeOf(counting.root), this.#writeOf(counting.inclusion)]);
    await this.#storage.write(["state", ["counting", ...this.#owner], counting], ...lines);
  }

  /** The evidence that the house gave after a fault in the money. @returns {Promise<string | null>} */
  answerToFault() {
    return this.#storage.read("state", ["answer", ...this.#owner]);
  }

  /** @param {string} text */
  saveAnswerToFault(text) {
    return this.#storage.write(["state", ["answer", ...this.#owner], text]);
  }

  /** How far the balances that the pages show have been checked. @returns {Promise<(Books & {epoch: string}) | null>} */
  books() {
    return this.#storage.read("state", ["books", ...this.#owner]);
  }

  /** @param {(Books & {epoch: string}) | undefined} books */
  saveBooks(books) {
    return this.#storage.write(["state", ["books", ...this.#owner], books]);
  }

  /** A fault stops every table, and a surprise only its own. @param {string} table @returns {Promise<Stop | null>} */
  async stop(table) {
    return (await this.fault()) ?? this.#storage.read("state", ["surprise", ...this.#owner, table]);
  }

  /** @returns {Promise<Stop | null>} */
  fault() {
    return this.#storage.read("state", ["fault", ...this.#owner]);
  }

  /** The first stop of each kind stands. @param {string} table @param {Stop} stop */
  async saveStop(table, stop) {
    const key = stop.kind === "fault" ? ["fault", ...this.#owner] : ["surprise", ...this.#owner, table];
    if ((await this.#storage.read("state", key)) !== null) return;
    await this.#storage.write(["state", key, stop]);
    this.dispatchEvent(new Event("stop"));
  }

  /** @param {string} table */
  clearSurprise(table) {
    return this.#storage.write(["state", ["surprise", ...this.#owner, table], undefined]);
  }

  /** Oldest first. @returns {Promise<(Proof | Signed)[]>} */
  lines() {
    return this.#storage.readAll("lines", this.#owner);
  }

  /** The same statement has the same key, so saving it twice keeps it once. @param {Proof | Signed} line @returns {Promise<Write>} */
  async #writeOf(line) {
    const content = "record" in line ? line.record : line.statement;
    return ["lines", [...this.#owner, content.time, await digest(content)], line];
  }
}

/** A file for `cutcard-verify`. @param {unknown[]} lines */
export function jsonLines(lines) {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}
