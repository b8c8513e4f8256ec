/** Sorts the authentic lines about money by player, since each player of each house is judged apart. */

import { sumAmounts } from "../amount.js";
import { digest } from "../encoding.js";
import { giveWay } from "../pace.js";

/** @import { JudgedProof } from "../history.js" */
/** @import { BalanceStatement, Inclusion, Payout, Place, Root, Statement } from "../types.js" */

/**
 * @template Value
 * @typedef {Value & {digest: string, place: Place}} Placed
 */

/**
 * @typedef {{id: string, commitment: string, epoch: string, table: string, number: number, time: string,
 *   currency: string, net: bigint, place: Place, judged: JudgedProof}} Round what a proof says of money
 * @typedef {Placed<Inclusion> & {day: string}} Counted an inclusion that passed, with its root's `time`
 * @typedef {{house: string, player: string, statements: Placed<BalanceStatement>[], inclusions: Counted[],
 *   payouts: Placed<Payout>[], rounds: Round[], withdrawalKeys: Set<string>}} Books one player's
 */

const ROUND_ID_DIGITS = 24;

export class AllBooks {
  /** @type {Map<string, Books>} */
  players = new Map();
  /** By their digest. @type {Map<string, {root: Root, place: Place}>} */
  roots = new Map();
  /** Not yet held against their roots. @type {Placed<Inclusion>[]} */
  inclusions = [];
  /** Of every statement, since one can have many signatures. @type {Set<string>} */
  digests = new Set();

  /** @param {{house: string, player: string}} owner */
  of({ house, player }) {
    const key = JSON.stringify([house, player]);
    const books = this.players.get(key) ?? {
      house,
      player,
      statements: [],
      inclusions: [],
      payouts: [],
      rounds: [],
      withdrawalKeys: new Set(),
    };
    this.players.set(key, books);
    return books;
  }

  /** @param {Statement} statement @param {Place} place */
  async addStatement(statement, place) {
    const name = await digest(statement);
    if (this.digests.has(name)) return;
    this.digests.add(name);
    const line = { digest: name, place };
    if (statement.type === "cutcard.balances.v1")
      this.of(statement).statements.push({ ...statement, ...line });
    if (statement.type === "cutcard.payout.v1") this.of(statement).payouts.push({ ...statement, ...line });
    if (statement.type === "cutcard.account.v1")
      this.of(statement).withdrawalKeys.add(statement.withdrawal_key);
    if (statement.type === "cutcard.liabilities.v1") this.roots.set(name, { root: statement, place });
    if (statement.type === "cutcard.inclusion.v1") this.inclusions.push({ ...statement, ...line });
  }

  /** @param {JudgedProof[]} proofs distinct, authentic ones */
  async addProofs(proofs) {
    for (const judged of proofs) {
      await giveWay();
      const { proof, place } = judged;
      const { commitment, time, currency, bets, returns } = proof.record;
      const { deck_hash: deckHash, epoch, table, number } = proof.commitment.statement;
      const id = `rnd_${deckHash.slice(0, ROUND_ID_DIGITS)}`;
      const net = sumAmounts(returns) - sumAmounts(bets);
      const round = {
        id,
        commitment,
        epoch,
        table,
        number,
        time,
        currency: currency ?? "",
        net,
        place,
        judged,
      };
      this.of(proof.commitment.statement).rounds.push(round);
    }
  }
}

/** The number of a table's current deck. @param {BalanceStatement} statement @param {string} table */
export function currentDeck({ decks }, table) {
  return Object.hasOwn(decks, table) ? Number(decks[table]) : 1;
}
