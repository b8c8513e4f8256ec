/**
 * What the house has signed, across all lines, and the faults that only show between lines.
 * Only authentic lines are added: one that anyone could have edited is evidence of nothing.
 */

import { canonical, digest } from "./encoding.js";
import { seatOf } from "./proof.js";

/** @import { Commitment, Fault, Place, Proof, Statement } from "./types.js" */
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
  /** The digests of reversed records. @type {Set<string>} */
  reversed = new Set();
  /** Commitments that came without a proof. @type {Commitment[]} */
  commitments = [];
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
    if (statement.type === "cutcard.acceptance.v1") {
      addTo(this.acceptances, statement.commitment, await digest(statement));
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

/** @param {number} number @returns {Fault} */
function forkAt(number) {
  const message = `the house signed two different commitments for deck ${number} of one seat`;
  return { code: "fork", blame: "house", message };
}

/** @param {Map<string, Set<string>>} groups @param {string} key @param {string} member */
export function addTo(groups, key, member) {
  groups.set(key, (groups.get(key) ?? new Set()).add(member));
}
