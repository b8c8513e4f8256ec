/**
 * One seat's side of the protocol. Its caller holds the player's lock.
 *
 * Nothing is sent before it is saved: the seed and the bet, then the acceptance, then the decision. So whatever
 * is cut short, `catchUp` can tell our own doing from the house's. A seed is drawn for one bet on one deck.
 */

import { drawSeed } from "../fair/cut.js";
import { hash } from "../fair/encoding.js";
import { Alarm, fault, surprise } from "./alarm.js";
import { Refusal } from "./api.js";
import { checkBooks, checkNoneReversed, isFarBehind, openBooks } from "./ledger.js";
import { proofsFrom, takeSeat } from "./place.js";
import { alarmAtRefusal, isConclusive } from "./refusals.js";
import {
  checkCards,
  checkEnding,
  checkIsLater,
  checkNotRestored,
  checkProofIsOurs,
  offerAccepted,
  same,
} from "./witness.js";

/** @import { Commitment, Proof, Signed } from "../fair/types.js" */
/** @import { Place } from "./place.js" */
/** @import { Decision, LedgerEntry, Offer, Round, SeatState, SeenRound, Stake } from "./types.js" */

// The house voids a sealed round after an hour. A seed that came later would let it choose, so we stop early,
// and count by this browser's clock from before the bet left: the house's clock cannot stretch that.
const SEED_WINDOW_MS = 55 * 60_000;
const RECENT_PROOFS = 12;

class TooLate extends Error {}

/** @param {Signed<Commitment>} commitment */
export function freshDeck(commitment) {
  return { commitment, offers: [], shuffling: false, round: null };
}

export class Dealing {
  #place;
  /** The ledger's entries that were no part of the rounds checked. @type {LedgerEntry[]} */
  otherEntries = [];

  /** @param {Place} place @param {SeatState} state */
  constructor(place, state) {
    this.#place = place;
    this.state = state;
  }

  /** Brings the saved state level with the house's, and sends again whatever was left unanswered. */
  async catchUp() {
    const { commitment, round } = await takeSeat(this.#place);
    while (!same(commitment.statement, this.state.commitment.statement)) {
      checkIsLater(this.state.commitment.statement, commitment);
      await this.#learnEnding(commitment);
    }
    if (round !== null) return this.#advance(round);
    if (this.state.round) throw fault("forgotten", "The house has dropped a bet that it had accepted.");
    const { offers, books } = this.state;
    if (offers.length === 0 && (await isFarBehind(this.#place.api, books))) {
      await this.#save({ books: await openBooks(this.#place.api) });
    }
  }

  /** @param {Stake} stake */
  async bet({ currency, bets }) {
    const { offers, commitment } = this.state;
    if (!(await this.#place.trust.isCurrent(commitment))) {
      const detail = "This deck was signed with a key that may have leaked. Shuffle for a new one.";
      throw new Refusal({ code: "former-key", detail });
    }
    const offer = { currency, bets, seed: drawSeed(), savedAt: Date.now() };
    await this.#save({ offers: [...offers, offer], showing: false });
    const body = await this.#betBody(offer);
    /** @type {Round} */
    const round = await this.#sendOrUndo(this.#tablePath("bets"), body, { offers });
    await this.#advance(round, true);
  }

  /** @param {Decision} decision */
  async decide(decision) {
    const { round } = this.state;
    if (round === null) return;
    await this.#save({ round: { ...round, decision } });
    const reply = await this.#place.api.post(actionsPath(round), decision).catch(async (error) => {
      if (!isConclusive(error)) throw error;
      const open = await this.#roundInPlay();
      const alarm = open && alarmAtRefusal(error, decision, open.balance);
      // A fault keeps the decision, as evidence of what was refused.
      if (alarm?.kind !== "fault") await this.#save({ round: { ...round, decision: null } });
      if (!open) await this.catchUp();
      throw alarm ?? error;
    });
    await this.#conclude(reply.proof, reply, true);
  }

  async shuffle() {
    await this.#save({ shuffling: true });
    const body = { deck_hash: this.state.commitment.statement.deck_hash };
    const { proof } = await this.#sendOrUndo(this.#tablePath("shuffle"), body, { shuffling: false });
    await this.#conclude(proof, null, true);
  }

  /** @param {Round} reply @param {boolean} [isReply] whether it answers our own request */
  async #advance(reply, isReply = false) {
    const seen = this.state.round ?? (await this.#accept(reply, isReply));
    if (reply.proof) return this.#conclude(reply.proof, reply, isReply);
    const cards = checkCards(seen.cards, reply, this.#place.table);
    if (cards.length === 0) return this.#sendSeed(seen);
    await this.#save({ round: { ...seen, cards } });
    if (seen.decision) await this.decide(seen.decision);
  }

  /** @param {Round} reply @param {boolean} isReply */
  async #accept(reply, isReply) {
    const acceptance = reply.acceptance
      ? await this.#place.trust.statement(reply.acceptance, "cutcard.acceptance.v1", this.state.commitment)
      : null;
    const offer = acceptance && (await offerAccepted(this.state, acceptance.statement));
    if (!offer) {
      const lines = acceptance ? [acceptance] : [];
      if (isReply) throw fault("acceptance", "The house did not sign for the bet that you placed.", ...lines);
      throw surprise(
        "other-bet",
        "This deck has a bet that this browser did not place. Are you playing on another device?",
        ...lines,
      );
    }
    const round = {
      ...offer,
      id: reply.id,
      acceptance,
      adopted: false,
      seedSent: false,
      cards: [],
      decision: null,
    };
    await this.#save({ round }, acceptance);
    return round;
  }

  /** @param {SeenRound} round @returns {Promise<void>} */
  async #sendSeed(round) {
    const isInTime = () => Math.abs(Date.now() - round.savedAt) < SEED_WINDOW_MS;
    if (round.adopted || !isInTime()) return;
    await this.#save({ round: { ...round, seedSent: true } });
    const before = () => {
      if (!isInTime()) throw new TooLate();
    };
    const body = { action: "deal", client_seed: round.seed };
    const reply = await this.#place.api
      .send("POST", actionsPath(round), body, { before })
      .catch(async (error) => {
        if (error instanceof TooLate) return null;
        if (!isConclusive(error)) throw error;
        if (!(await this.#roundInPlay())) return this.catchUp().then(() => null);
        // The house has seen the seed, so it knows the cards that it is refusing.
        throw surprise("seed-refused", `The house refused to deal after it saw your seed: ${error.message}`);
      });
    if (reply?.state === "sealed") throw fault("undealt", "The house took your seed and did not deal.");
    if (reply) await this.#advance(reply, !reply.proof?.record?.decision);
  }

  /** The saved deck's round as the house has it, or `null` where the seat has moved on. */
  async #roundInPlay() {
    const { commitment, round } = await takeSeat(this.#place);
    return same(commitment.statement, this.state.commitment.statement) ? round : null;
  }

  /** The saved deck has ended while we were not looking. @param {Signed<Commitment>} offered */
  async #learnEnding(offered) {
    const { api } = this.#place;
    const { commitment, round } = this.state;
    if (round) {
      const reply = await api.get(`rounds/${encodeURIComponent(round.id)}`).catch((error) => {
        if (error.code !== "not-found") throw error;
      });
      if (reply?.proof) return this.#conclude(reply.proof, reply, false);
    }
    const [proof] = await proofsFrom(this.#place, commitment.statement);
    if (round || !proof)
      throw fault("no-proof", "The house changed the deck and shows no proof of the last one.", offered);
    const offer = proof.acceptance && (await offerAccepted(this.state, proof.acceptance.statement));
    if (!offer) return this.#conclude(proof, null, false);
    // Our bet was taken and its reply lost. The same request again gives its round.
    const reply = await api.post(this.#tablePath("bets"), await this.#betBody(offer));
    await this.#accept(reply, true);
    await this.#conclude(proof, reply, false);
  }

  /** @param {unknown} value @param {Round | null} reply @param {boolean} isReply */
  async #conclude(value, reply, isReply) {
    const proof = await this.#place.trust.proof(value);
    checkProofIsOurs(this.state, proof);
    const { round, shuffling } = this.state;
    if (round === null && !(shuffling && proof.record.ending === "reshuffled")) {
      const text =
        "The deck changed, and this browser did not ask for that. Have you played at this table on another device?";
      throw surprise("deck-changed", text, proof);
    }
    let { books } = this.state;
    if (round !== null && reply !== null) {
      const checked = await this.#checkBooks(proof, round, reply);
      checkEnding(round, proof, isReply);
      books = checked.books;
      this.otherEntries.push(...checked.others);
    }
    const recent = [...this.state.recent, proof].slice(-RECENT_PROOFS);
    await this.#save(
      { ...freshDeck(proof.receipt), books, recent, showing: round !== null },
      proof,
      proof.receipt,
    );
    checkNoneReversed(this.otherEntries);
  }

  /** @param {Proof} proof @param {SeenRound} round @param {Round} reply */
  async #checkBooks(proof, round, { balance }) {
    try {
      return await checkBooks(this.#place.api, this.state.books, proof, { ...round, balance });
    } catch (error) {
      // A restore since the proof came may have taken the round out of the ledger.
      if (error instanceof Alarm) {
        const { commitment } = await takeSeat(this.#place);
        checkNotRestored(proof.commitment.statement, commitment, proof);
      }
      throw error;
    }
  }

  /** A refusal changed nothing, so what was saved for the request is taken back. @param {string} path @param {unknown} body @param {Partial<SeatState>} undo */
  async #sendOrUndo(path, body, undo) {
    try {
      return await this.#place.api.post(path, body);
    } catch (error) {
      if (isConclusive(error)) await this.#save(undo);
      throw error;
    }
  }

  /** @param {Partial<SeatState>} changes @param {(Proof | Signed)[]} lines */
  async #save(changes, ...lines) {
    const state = { ...this.state, ...changes };
    await this.#place.journal.save(state, ...lines);
    this.state = state;
  }

  /** @param {Offer} offer */
  async #betBody({ currency, bets, seed }) {
    const { deck_hash } = this.state.commitment.statement;
    return { deck_hash, currency, bets, client_seed_hash: await hash(seed) };
  }

  /** @param {string} action */
  #tablePath(action) {
    return `tables/${encodeURIComponent(this.#place.table.id)}/${action}`;
  }
}

/** @param {SeenRound} round */
function actionsPath({ id }) {
  return `rounds/${encodeURIComponent(id)}/actions`;
}
