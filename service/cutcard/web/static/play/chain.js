/** One seat's saved state, and how it moves along the chain of decks: only a proof that passes moves it on. */

import { hash } from "../fair/encoding.js";
import { Alarm, ask, withheld } from "./alarm.js";
import { checkAcceptance, weighDeck } from "./elsewhere.js";
import { checkPayment, checkReversals, entriesSince, findRound, openBooks } from "./ledger.js";
import { checkDeck, proofsBetween, roundIdOf, takeSeat } from "./place.js";
import { judgeEnding } from "./trust-rules/rounds.js";
import { GO_ON, same } from "./trust-rules/verdicts.js";
import { roundOf, wagerOf } from "./wagers.js";

/** @import { Commitment, Proof, Signed } from "../fair/types.js" */
/** @import { Place } from "./place.js" */
/** @import { Answers } from "./trust-rules/rounds.js" */
/** @import { LedgerEntry, Round, SeatState, SeenRound, Stop } from "./types.js" */

const RECENT_PROOFS = 12;

/** Takes the current deck as it stands: at a first visit, and after a restore. @param {Place} place @param {SeatState | null} earlier */
export async function sitAfresh(place, earlier) {
  // The books come first, so that a round which is then found open must end after them.
  const books = await openBooks(place.api);
  const { commitment } = await takeSeat(place, null);
  /** @type {SeatState} */
  const state = { recent: [], ...earlier, ...freshDeck(commitment), books, showing: false };
  await place.journal.save(state, [commitment]);
  return state;
}

/** @param {Signed<Commitment>} commitment */
function freshDeck(commitment) {
  return { commitment, offers: [], refused: [], shuffling: false, round: null };
}

/** @param {SeatState} state @param {Proof} proof @param {boolean} isWitnessed */
function withMark({ recent, unwitnessed = [] }, proof, isWitnessed) {
  const added = isWitnessed ? [] : [proof.commitment.statement.deck_hash];
  return {
    recent: [...recent, proof].slice(-RECENT_PROOFS),
    unwitnessed: [...unwitnessed, ...added].slice(-RECENT_PROOFS),
  };
}

export class Chain {
  #place;
  /** What was found on the way and waits for the player. @type {Stop | null} */
  pause = null;
  /** The ledger's entries that were no part of the rounds checked. @type {LedgerEntry[]} */
  otherEntries = [];
  /** @type {string[]} */
  notices = [];

  /** @param {Place} place @param {SeatState} state */
  constructor(place, state) {
    this.#place = place;
    this.state = state;
  }

  /**
   * All in one write, so that a pause is never lost. Several surprises make one pause.
   * @param {Partial<SeatState>} changes @param {(Proof | Signed | null)[]} [lines] @param {(Alarm | null)[]} [surprises]
   */
  async save(changes, lines = [], surprises = []) {
    for (const alarm of surprises.filter((each) => each !== null)) {
      this.pause ??= alarm.toStop(this.state);
      if (this.pause.message.includes(alarm.message)) continue;
      this.pause.message += ` ${alarm.message}`;
      this.pause.lines.push(...alarm.lines);
    }
    const state = { ...this.state, ...changes };
    await this.#place.journal.save(
      state,
      lines.filter((line) => line !== null),
      this.pause,
    );
    this.state = state;
  }

  /** Checks every deck from the saved one up to this one. @param {Signed<Commitment>} current */
  async followTo(current) {
    const { api } = this.#place;
    while (!same(current.statement, this.state.commitment.statement)) {
      const { commitment, round, books } = this.state;
      await checkDeck(this.#place, commitment, current);
      const view = round && (await findRound(api, round.id));
      if (view?.proof) {
        await this.conclude(view.proof, view, null);
        continue;
      }
      const proofs = await proofsBetween(this.#place, commitment.statement, current.statement);
      if (proofs[0]?.commitment.statement.number !== commitment.statement.number)
        await this.lackProof(current);
      const entries = await entriesSince(api, books);
      for (const proof of proofs) await this.conclude(proof, null, null, entries);
    }
  }

  /** @param {unknown[]} lines @returns {Promise<never>} */
  lackProof(...lines) {
    const message = `The house has moved on from deck ${this.state.commitment.statement.number}, and shows no proof of it.`;
    return this.unlessRestored(() => Promise.reject(withheld("no-proof", message, ...lines)));
  }

  /** A restore loses proofs, entries and keys honestly, and may have come since we last looked. @template Result @param {() => Promise<Result>} check */
  async unlessRestored(check) {
    try {
      return await check();
    } catch (error) {
      if (error instanceof Alarm) await takeSeat(this.#place, this.state.commitment, ...error.lines);
      throw error;
    }
  }

  /** Our bet that this acceptance seals, if any. @param {SeenRound["acceptance"]} acceptance */
  async offerFor(acceptance) {
    for (const offer of this.state.offers) {
      if ((await hash(offer.seed)) === acceptance?.statement.client_seed_hash) return offer;
    }
    return null;
  }

  /**
   * Takes the proof of the saved deck.
   * @param {unknown} value @param {Round | null} view @param {Answers} answers
   * @param {LedgerEntry[]} [entries] the ledger since the books, where it has been read already
   */
  async conclude(value, view, answers, entries) {
    const proof = await this.#place.trust.proof(value);
    const round = this.state.round ?? (await this.#unansweredBetIn(proof));
    const verdict = round
      ? await this.#weighOurs(proof, round, view, answers)
      : await this.#weighAnother(proof);
    if (verdict.kind === "fault") throw verdict.alarm;
    if (verdict.kind === "notice") this.notices.push(verdict.message);
    const isPaid = verdict.isOurs && proof.record.ending !== "reshuffled";
    const paid = { adopted: round?.adopted ?? true, balance: view?.balance ?? null };
    const { books, others, reversals } = isPaid
      ? await this.unlessRestored(() => this.#checkMoney(proof, paid, entries))
      : { books: this.state.books, others: [], reversals: [] };
    const isWitnessed = round ? !round.adopted && verdict.kind === "go-on" : this.state.shuffling;
    const marks = verdict.isOurs ? withMark(this.state, proof, isWitnessed) : {};
    const alarms = [verdict.alarm, ...reversals.map(({ alarm }) => alarm)];
    this.otherEntries.push(...others);
    await this.save(
      { ...freshDeck(proof.receipt), books, ...marks, showing: round !== null },
      [proof, proof.receipt, ...reversals.map(({ reversal }) => reversal)],
      alarms.filter((alarm) => alarm?.kind === "surprise"),
    );
    // A false reversal is no fault of this round, which has passed.
    const fault = alarms.find((alarm) => alarm?.kind === "fault");
    if (fault) throw fault;
  }

  /** Our bet was taken, its reply was lost, and the round has ended since. @param {Proof} proof */
  async #unansweredBetIn({ commitment, acceptance }) {
    const offer = await this.offerFor(acceptance);
    const round = offer && roundOf(offer, roundIdOf(commitment), acceptance);
    if (round) await checkAcceptance(this.state, round, acceptance);
    return round;
  }

  /** @param {Proof} proof @param {SeenRound} round @param {Round | null} view @param {Answers} answers */
  async #weighOurs(proof, round, view, answers) {
    const { commitment, acceptance, record } = proof;
    const seen = {
      rules: proof.rules,
      wager: await wagerOf(round),
      commitment: this.state.commitment.statement,
      proof: { commitment: commitment.statement, acceptance: acceptance?.statement ?? null, record },
      view,
      answers,
      now: Date.now(),
    };
    return { ...ask(judgeEnding, seen, proof), isOurs: true };
  }

  /** @param {Proof} proof */
  async #weighAnother(proof) {
    const { commitment, shuffling } = this.state;
    const { ending } = proof.record;
    await checkDeck(this.#place, commitment, proof.commitment);
    if (!same(proof.commitment.statement, commitment.statement)) await this.lackProof(proof);
    if (shuffling && ending === "reshuffled") return { ...GO_ON, alarm: null, isOurs: true };
    return weighDeck(this.#place, this.state, ending, "bet" in proof ? proof.bet : null, proof);
  }

  /** @param {Proof} proof @param {Parameters<typeof checkPayment>[3]} paid @param {LedgerEntry[]} [entries] */
  async #checkMoney(proof, paid, entries) {
    const { books } = this.state;
    const checked = checkPayment(books, entries ?? (await entriesSince(this.#place.api, books)), proof, paid);
    return { ...checked, reversals: await checkReversals(this.#place, checked.others) };
  }
}
