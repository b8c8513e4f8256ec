/**
 * What the house has signed, across all lines, and the faults that only show between lines.
 * Only authentic lines are added: one that anyone could have edited is evidence of nothing.
 */

import { betProblem } from "./consent.js";
import { canonical, digest } from "./encoding.js";
import { seatOf } from "./proof.js";

/** @import { Account, Bet, Commitment, Fault, Place, PlayerSigned, Proof, SignedAcceptance, Statement } from "./types.js" */
/** @typedef {{signed: Map<number, string>, proven: Set<number>, forked: Set<number>}} Seat by deck number */

export class Evidence {
  /** @type {Map<string, Seat>} */
  seats = new Map();
  /** The epochs of each house. @type {Map<string, Set<string>>} */
  epochs = new Map();
  /** Proofs by the digest of their record, since one statement can have many signatures. @type {Map<string, Proof>} */
  proofs = new Map();
  /** The digests of bare acceptances, by that of their commitment. @type {Map<string, Set<string>>} */
  acceptances = new Map();
  /** Bare acceptances of signed bets, by their digest. @type {Map<string, {acceptance: SignedAcceptance, place: Place}>} */
  signedAcceptances = new Map();
  /** The digests of reversed records. @type {Set<string>} */
  reversed = new Set();
  /** Commitments that came without a proof. @type {Commitment[]} */
  commitments = [];
  /** Account statements, by `accountOf`. @type {Map<string, Set<Account>>} */
  accounts = new Map();
  /** @type {(Fault & Place)[]} */
  forks = [];

  /** @param {Proof} proof @param {Place} place */
  addProof(proof, place) {
    const { commitment, receipt } = proof;
    this.proofs.set(String(receipt.statement.previous), proof);
    this.#addCommitment(commitment.statement, place).proven.add(commitment.statement.number);
    this.#addCommitment(receipt.statement, place);
  }

  /** @param {Statement} statement @param {Place} place */
  async addStatement(statement, place) {
    if (statement.type === "cutcard.commitment.v1") {
      this.commitments.push(statement);
      this.#addCommitment(statement, place);
    }
    if (statement.type === "cutcard.reversal.v1") this.reversed.add(statement.record);
    if (statement.type === "cutcard.account.v1") addTo(this.accounts, accountOf(statement), statement);
    if ("epoch" in statement) addTo(this.epochs, statement.house, statement.epoch);
    if (statement.type === "cutcard.acceptance.v1" || statement.type === "cutcard.acceptance.v2") {
      const name = await digest(statement);
      addTo(this.acceptances, statement.commitment, name);
      if ("bet" in statement) this.signedAcceptances.set(name, { acceptance: statement, place });
    }
  }

  /** Where the house signed for a bet on this deck that the record does not name. @param {Proof} proof @returns {Fault | null} */
  disownedAcceptance({ record }) {
    const saved = [...(this.acceptances.get(record.commitment) ?? [])];
    if (saved.every((acceptance) => acceptance === record.acceptance)) return null;
    return {
      code: "acceptance",
      blame: "house",
      message: "the house accepted a bet on this deck that its record leaves out",
    };
  }

  /** Where an unsigned bet was taken after the house had promised to take only signed ones. @param {Proof} proof @returns {Fault | null} */
  missingSignature({ type, record, commitment: { statement } }) {
    if (type !== "cutcard.proof.v1" || Object.keys(record.bets).length === 0) return null;
    const { table, number } = statement;
    const isPromised = [...(this.accounts.get(accountOf(statement)) ?? [])].some(
      ({ decks }) => !Object.hasOwn(decks, table) || Number(decks[table]) <= number,
    );
    const message = "the house recorded an unsigned bet, after it had promised to take only signed ones";
    return isPromised ? { code: "consent", blame: "house", message } : null;
  }

  /**
   * Once every line is in: holds each bare acceptance against the saved bet that it names, unless a proof has.
   * @param {Map<string, PlayerSigned<Bet>>} bets by their digest @returns {Promise<(Fault & Place)[]>}
   */
  async misacceptedBets(bets) {
    const proven = new Set([...this.proofs.values()].map(({ record }) => record.acceptance));
    /** @type {(Fault & Place)[]} */
    const errors = [];
    for (const [name, { acceptance, place }] of this.signedAcceptances) {
      const bet = bets.get(acceptance.bet);
      const message = bet && !proven.has(name) && (await betProblem(bet, acceptance));
      if (message) errors.push({ code: "consent", blame: "house", message, ...place });
    }
    return errors;
  }

  /** Once every line is in: the fork that an authentic proof is part of. @param {Proof} proof */
  forkIn({ commitment: { statement } }) {
    const forked = this.seats.get(seatOf(statement))?.forked;
    const number = [statement.number, statement.number + 1].find((deck) => forked?.has(deck));
    return number === undefined ? null : forkAt(number);
  }

  /** @param {Commitment} commitment @param {Place} place */
  #addCommitment(commitment, place) {
    const { house, epoch, number } = commitment;
    addTo(this.epochs, house, epoch);
    const seat = this.seats.get(seatOf(commitment)) ?? {
      signed: new Map(),
      proven: new Set(),
      forked: new Set(),
    };
    this.seats.set(seatOf(commitment), seat);
    const text = canonical(commitment);
    if (!seat.signed.has(number)) seat.signed.set(number, text);
    if (seat.signed.get(number) !== text && !seat.forked.has(number)) {
      seat.forked.add(number);
      this.forks.push({ ...forkAt(number), ...place });
    }
    return seat;
  }
}

/** @param {Account | Commitment} statement */
function accountOf({ house, epoch, player }) {
  return JSON.stringify([house, epoch, player]);
}

/** @param {number} number @returns {Fault} */
function forkAt(number) {
  const message = `the house signed two different commitments for deck ${number} of one seat`;
  return { code: "fork", blame: "house", message };
}

/** @template Member @param {Map<string, Set<Member>>} groups @param {string} key @param {Member} member */
export function addTo(groups, key, member) {
  groups.set(key, (groups.get(key) ?? new Set()).add(member));
}
