/**
 * One seat's side of the protocol. Its caller holds the player's lock.
 *
 * Nothing is sent before it is saved: the seed and the bet, then the acceptance, then the decision. So whatever
 * is cut short, `catchUp` can tell our own doing from the house's.
 */

import { hash } from "../fair/encoding.js";
import { checkAccount } from "./account.js";
import { ask, heed, withheld } from "./alarm.js";
import { Refusal } from "./api.js";
import { adopt, checkAcceptance } from "./elsewhere.js";
import { isFarBehind, openBooks } from "./ledger.js";
import { tablePath, takeSeat } from "./place.js";
import { ABOUT_THE_API_KEY, judgeRefusal } from "./trust-rules/replies.js";
import { faceUp, judgeRound, judgeSeed } from "./trust-rules/rounds.js";
import { judgeCoverage } from "./trust-rules/seats.js";
import { same } from "./trust-rules/verdicts.js";
import { makeOffer, roomForRaise, roundOf, signDecision, wagerOf } from "./wagers.js";

/** @import { Chain } from "./chain.js" */
/** @import { Place } from "./place.js" */
/** @import { Answers } from "./trust-rules/rounds.js" */
/** @import { Decision, Round, SeatState, SeenRound, Stake } from "./types.js" */

/** Refusals which mean that the seat or the account is not as we last saw it. */
const OUT_OF_STEP = ["stale-deck", "conflict", "round-open", "wrong-signature"];
const FOR_LACK_OF_ROOM = ["insufficient-funds", "player-limit"];

class TooLate extends Error {}

export class Dealing {
  #place;
  #chain;
  #isFirstVisit;

  /** @param {Place} place @param {Chain} chain @param {boolean} isFirstVisit */
  constructor(place, chain, isFirstVisit) {
    this.#place = place;
    this.#chain = chain;
    this.#isFirstVisit = isFirstVisit;
  }

  get state() {
    return this.#chain.state;
  }

  /** Brings the saved state level with the house's, and sends again whatever was left unanswered. */
  async catchUp() {
    const { api } = this.#place;
    const before = this.state;
    // Opened ahead of the look at the seat, so that no round of its deck can have ended before them.
    const books = (await isFarBehind(api, before.books)) && (await openBooks(api));
    const { commitment, round } = await this.#takeCoveredSeat();
    await this.#chain.followTo(commitment);
    if (round) return this.#advance(round, null);
    if (this.state.round) throw withheld("forgotten", "The house has dropped a bet that it had accepted.");
    if (books && this.state === before && before.offers.length === 0) await this.#chain.save({ books });
  }

  /** Takes a step, and catches up where another device got in first. @param {() => Promise<void>} step */
  async inStep(step) {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Refusal && OUT_OF_STEP.includes(error.code))) throw error;
      const { commitment } = this.state;
      await this.catchUp();
      if (this.#chain.pause || this.state.round) return;
      if (this.state.commitment === commitment) throw error;
      // Every deck since has passed, and a fresh one is as good as the last.
      await step();
    }
  }

  /** @param {Stake} stake */
  async bet(stake) {
    const { trust, secrets, table } = this.#place;
    // Whoever has a leaked key could have signed this deck.
    if (!(await trust.isCurrent(this.state.commitment))) await this.shuffle();
    if (!(await trust.isCurrent(this.state.commitment))) {
      throw new Refusal({ code: "former-key", detail: "The house still signs with a key that has leaked." });
    }
    const ante = stake.bets.ante ?? "0";
    const view = await this.#offer(stake, ante).catch(async (error) => {
      const mayReserveLess =
        secrets && table.rules.game === "red-dog" && FOR_LACK_OF_ROOM.includes(error.code);
      const room = mayReserveLess ? await roomForRaise(this.#place, stake) : null;
      if (room === null || room === ante) throw error;
      return this.#offer(stake, room);
    });
    await this.#advance(view, "bet");
  }

  /** @param {Decision} decision */
  async decide(decision) {
    let { round } = this.state;
    if (round === null) return;
    if (!round.signedDecision) {
      round = { ...round, decision, signedDecision: await signDecision(this.#place, round, decision) };
      await this.#chain.save({ round });
    } else if (!same(decision, round.decision)) {
      // Given two signed decisions, the house would keep the one that suits it.
      this.#chain.notices.push(`You had already signed a ${round.decision?.action}, so that was sent again.`);
    }
    await this.#sendDecision(round);
  }

  async shuffle() {
    await this.#chain.save({ shuffling: true });
    const body = { deck_hash: this.state.commitment.statement.deck_hash };
    const { proof } = await this.#sendOrUndo("shuffle", body, { shuffling: false });
    await this.#chain.conclude(proof, null, null);
  }

  /** The seat, whose deck a signed player's account statement must cover. */
  async #takeCoveredSeat() {
    const look = () => takeSeat(this.#place, this.state.commitment);
    const first = await look();
    const account = await this.#checkAccount(first.commitment.statement.epoch);
    if (!account) return first;
    const seenAt = (/** @type {typeof first} */ { commitment }) => ({
      account: account.statement,
      commitment: commitment.statement,
    });
    if (judgeCoverage(seenAt(first)).kind === "go-on") return first;
    // Another device may have played between our look and the statement.
    const second = await look();
    heed(judgeCoverage, seenAt(second), account, second.commitment);
    return second;
  }

  /** Where the keys cannot be registered, a round in play can still be followed. @param {string} epoch */
  async #checkAccount(epoch) {
    const { secrets } = this.#place;
    if (!secrets) return null;
    try {
      return await this.#chain.unlessRestored(() => checkAccount(this.#place, secrets, epoch));
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "unauthorized") throw error;
      this.#chain.notices.push(
        `The house has lost your keys, and would not take them back. ${error.message}`,
      );
      return null;
    }
  }

  /** @param {Stake} stake @param {string} reserved @returns {Promise<Round>} */
  async #offer(stake, reserved) {
    const { commitment, offers, refused = [] } = this.state;
    const offer = await makeOffer(this.#place, commitment, stake, reserved);
    await this.#chain.save({ offers: [...offers, offer], showing: false });
    const { currency, bets, seed, bet } = offer;
    const { deck_hash } = commitment.statement;
    const body = { deck_hash, currency, bets, client_seed_hash: await hash(seed), signed: bet };
    return this.#sendOrUndo("bets", body, {
      offers,
      refused: bet ? [...refused, bet.statement.nonce] : refused,
    });
  }

  /** A refusal changed nothing, so what was saved for the request is taken back. @param {string} action @param {unknown} body @param {Partial<SeatState>} undo */
  async #sendOrUndo(action, body, undo) {
    try {
      return await this.#place.api.post(tablePath(this.#place, action), body, "proof");
    } catch (error) {
      if (error instanceof Refusal && !ABOUT_THE_API_KEY.includes(error.code)) await this.#chain.save(undo);
      throw error;
    }
  }

  /** @param {Round} view @param {Answers} answers @returns {Promise<void>} */
  async #advance(view, answers) {
    const round = await this.#takeUp(view, answers);
    if (view.proof) return this.#chain.conclude(view.proof, view, answers);
    if (view.state !== "sealed" && view.state !== "open") return this.#chain.lackProof();
    const { rules } = this.#place.table;
    heed(judgeRound, { rules, wager: await wagerOf(round), view, answers });
    if (view.state === "open") await this.#chain.save({ round: { ...round, cards: faceUp(rules, view) } });
    if (this.#chain.pause) return;
    if (view.state === "sealed") await this.#sendSeed(round);
    else if (round.decision) await this.#sendDecision(round);
  }

  /** The saved round. One that is new to us is checked and saved first. @param {Round} view @param {Answers} answers */
  async #takeUp(view, answers) {
    const { commitment, offers, round: known } = this.state;
    if (known && same(known.acceptance, view.acceptance)) return known;
    const acceptance = view.acceptance
      ? await this.#place.trust.acceptance(view.acceptance, commitment)
      : null;
    if (known) return checkAcceptance(this.state, known, acceptance).then(() => known);
    const offer = answers === "bet" ? offers.at(-1) : await this.#chain.offerFor(acceptance);
    if (offer) {
      await checkAcceptance(this.state, roundOf(offer, view.id, null), acceptance);
      const round = roundOf(offer, view.id, acceptance);
      await this.#chain.save({ round }, [acceptance]);
      return round;
    }
    const { round, alarm } = await adopt(this.#place, this.state, view, acceptance);
    // A browser that was never here has no account of its own for the round to be at odds with.
    const isExpected = this.#isFirstVisit && alarm?.code === "played-elsewhere";
    await this.#chain.save({ round }, [acceptance], isExpected ? [] : [alarm]);
    return round;
  }

  /** @param {SeenRound} round */
  async #sendSeed(round) {
    const wager = await wagerOf(round);
    const isInTime = () => heed(judgeSeed, { wager, now: Date.now() }).kind === "go-on";
    if (!round.seed || !isInTime()) return;
    await this.#chain.save({ round: { ...round, seedSent: true } });
    const before = () => {
      if (!isInTime()) throw new TooLate();
    };
    await this.#act("seed", round, { action: "deal", client_seed: round.seed }, before);
  }

  /** @param {SeenRound} round */
  #sendDecision(round) {
    return this.#act("decision", round, { ...round.decision, signed: round.signedDecision });
  }

  /** @param {"seed" | "decision"} step @param {SeenRound} round @param {unknown} body @param {() => void} [before] */
  async #act(step, { id }, body, before = () => {}) {
    const path = `rounds/${encodeURIComponent(id)}/actions`;
    const view = await this.#place.api
      .send("POST", path, body, { before, member: "proof" })
      .catch((error) => {
        if (error instanceof Refusal) return this.#weighRefusal(step, error);
        if (error instanceof TooLate) return null;
        throw error;
      });
    if (view) await this.#advance(view, step);
  }

  /** @param {"seed" | "decision"} step @param {Refusal} refusal */
  async #weighRefusal(step, refusal) {
    const { code } = refusal;
    const round = /** @type {SeenRound} */ (this.state.round);
    const wager = await wagerOf(round);
    const view = ABOUT_THE_API_KEY.includes(code) ? null : await this.#roundInPlay();
    // A decision is rightly refused where it signs for other cards than the house has: say that instead.
    if (view) heed(judgeRound, { rules: this.#place.table.rules, wager, view, answers: null });
    const found = { state: view?.state ?? null, available: view?.balance.available ?? null };
    const verdict = ask(judgeRefusal, { step, code, wager, ...found, now: Date.now() });
    if (verdict.code === "moved-on") return this.catchUp();
    if (verdict.code === "too-late") return;
    if (verdict.code === "refused") await this.#chain.save({ round: { ...round, decision: null } });
    throw verdict.alarm ?? refusal;
  }

  /** The saved deck's round as the house has it, or `null` where the seat has moved on. */
  async #roundInPlay() {
    const { commitment, round } = await takeSeat(this.#place, this.state.commitment);
    return same(commitment.statement, this.state.commitment.statement) ? round : null;
  }
}
