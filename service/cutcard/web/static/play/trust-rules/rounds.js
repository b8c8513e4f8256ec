/** Rules that hold what the house says of a round against what the player sent and saw. */

import { isCard, splitCards } from "../../fair/cards.js";
import { spreadOf } from "../../fair/red-dog.js";
import { openingBets } from "../../fair/settle.js";
import { fault, GO_ON, notice, same, surprise } from "./verdicts.js";

/** @import { Acceptance, Amounts, Commitment, DeckRecord, Rules } from "../../fair/types.js" */
/** @import { Round, Stake } from "../types.js" */

/**
 * What we saved of one bet. Only a signed round has a `bet_digest`. A round that was begun elsewhere has no `since`,
 * the time of the bet by our clock. `confirmed`: the player has said that the acceptance's date is right.
 * @typedef {Stake & {sealed: boolean, seed: string | null, seed_hash: string | null, bet_digest: string | null,
 *   reserved: string | null, acceptance: Acceptance | null, seed_sent: boolean, shown: string[] | null,
 *   decision: string | null, raised: string | null, since: number | null, confirmed: boolean}} Wager
 */
/** The step of ours that a view is the reply to, or `null` where we only looked. @typedef {"bet" | "seed" | "decision" | null} Answers */

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const CLOCK_MARGIN_MS = 5 * MINUTE_MS;
const SEAL_TIMEOUT_MS = 60 * MINUTE_MS;
const EXPIRY_MS = 90 * DAY_MS;

export const TOO_LATE = notice("too-late", "By this device's clock, it is too late to deal this bet.");
export const EXPIRED = surprise(
  "expired",
  "The house says that your round expired unfinished, after 90 days.",
);
const OTHER_SEED = fault("seed", "The house put another cut in place of yours.");

/** @param {Wager} wager */
export function isSigned(wager) {
  return wager.bet_digest !== null;
}

/** How long the house must wait for a seed before it may void the bet. @param {boolean} isSignedRound */
export function waitForSeed(isSignedRound) {
  return isSignedRound ? EXPIRY_MS : SEAL_TIMEOUT_MS;
}

/** A house that gets a seed late could see the cards and then void. We judge by our own clock. @param {Wager} wager @param {number} now */
export function isTooLateForSeed(wager, now) {
  return wager.acceptance !== null && hasWaited(wager, wager.acceptance, waitForSeed(isSigned(wager)), now);
}

/** @param {{wager: Wager, commitment_digest: string, acceptance: Acceptance | null}} seen */
export function judgeAcceptance({ wager, commitment_digest: commitment, acceptance }) {
  if (acceptance === null) return fault("acceptance", "The house took your bet without signing for it.");
  if (wager.acceptance && !same(wager.acceptance, acceptance)) {
    return fault("acceptance", "The house signed twice for one bet, in two ways.");
  }
  if (acceptance.commitment !== commitment) return fault("fork", "The house took your bet for another deck.");
  const isOurSeed = wager.seed_hash === null || wager.seed_hash === acceptance.client_seed_hash;
  return (
    faultInStakes(acceptance, wager) ??
    (isOurSeed ? null : OTHER_SEED) ??
    faultInSignedBet(acceptance, wager) ??
    GO_ON
  );
}

/** Before each sending of the seed. @param {{wager: Wager, now: number}} seen */
export function judgeSeed({ wager, now }) {
  if (isTooLateForSeed(wager, now)) return TOO_LATE;
  const dated = wager.acceptance?.time ?? "";
  if (!isSigned(wager) || wager.confirmed || Math.abs(now - Date.parse(dated)) <= DAY_MS) return GO_ON;
  return surprise(
    "clock",
    `The house dated your bet ${dated}, which is over a day from this device's clock. It may cancel an undealt bet 90 days after that date, so a false date could let it see the cards first.`,
  );
}

/** For a view of a round that is sealed or open. @param {{rules: Rules, wager: Wager, view: Round, answers: Answers}} seen */
export function judgeRound({ rules, wager, view, answers }) {
  if (answers === "decision") {
    return fault("decision", `The house took your ${wager.decision}, and did not settle the round.`);
  }
  if (view.state === "sealed") {
    if (answers === "seed") return fault("seed", "The house took your cut, and did not deal.");
    return wager.sealed && !wager.shown
      ? GO_ON
      : fault("cards", "The house took back a round that it had dealt.");
  }
  // Any of the player's devices can work out a signed round's seed.
  const couldDeal = wager.seed === null || wager.seed_sent || isSigned(wager);
  if (!couldDeal) return fault("seed", "The house dealt before it had your cut.");
  const shown = faceUp(rules, view);
  return (
    faultInStakes(view, wager) ?? faultInHand(rules, shown, wager) ?? faultInCards(shown, wager) ?? GO_ON
  );
}

/** @param {Rules} rules @param {Round} view */
export function faceUp(rules, { cards }) {
  return Object.keys(layout(rules, [])).flatMap((place) => cards[place] ?? []);
}

/**
 * For a proof that passes the verifier. After a surprise it still stands, and the round is over.
 * @param {{rules: Rules, wager: Wager, commitment: Commitment, view: Round | null, answers: Answers, now: number,
 *   proof: {commitment: Commitment, acceptance: Acceptance | null, record: DeckRecord}}} seen
 */
export function judgeEnding({ rules, wager, commitment, proof, view, answers, now }) {
  const { acceptance, record } = proof;
  if (!same(proof.commitment, commitment)) {
    return fault("fork", "The proof shows another deck than the one that you were offered.");
  }
  if (wager.acceptance && !same(wager.acceptance, acceptance)) {
    return fault("acceptance", "The proof shows another bet than the house accepted.");
  }
  const canOnlyBeOurs = answers === "decision" && !isSigned(wager);
  const found =
    faultInSignedBet(acceptance, wager) ??
    faultInCut(record, wager) ??
    faultInStakes({ ...record, bets: openingBets(record.bets) }, wager) ??
    (canOnlyBeOurs ? faultInDecision(record, wager) : null) ??
    faultInCards(splitCards(record.dealt).slice(0, cardsShown(rules)), wager) ??
    (view && faultInView(rules, view, record));
  if (found) return found;
  if (record.ending === "voided") return judgeVoid(wager, record, now);
  if (record.ending !== "expired") return judgeDecision(wager, record);
  const isDue = hasWaited(wager, acceptance ?? commitment, EXPIRY_MS, now);
  return isDue ? EXPIRED : fault("expired", "The house let your round expire before 90 days had passed.");
}

/** @param {Wager} wager @param {DeckRecord} record @param {number} now */
function judgeVoid(wager, record, now) {
  // The device that began a signed round may have sent its seed.
  const isFromElsewhere = isSigned(wager) && !wager.since;
  if (!wager.seed_sent && !wager.shown && !isFromElsewhere) return GO_ON;
  const mayHaveBeenLost = record.client_seed === null && isTooLateForSeed(wager, now);
  if (wager.seed_sent && !wager.shown && !mayHaveBeenLost) {
    return fault(
      "voided",
      "The house voided your round after it was sent your cut, and showed you no cards.",
    );
  }
  return surprise("voided", "The house voided a round after it could know the cards. Your stake came back.");
}

/** @param {Wager} wager @param {DeckRecord} record */
function judgeDecision(wager, { decision, bets }) {
  if (decision === null || same([decision, bets.raise ?? null], [wager.decision, wager.raised])) return GO_ON;
  if (!isSigned(wager)) {
    return surprise(
      "played-elsewhere",
      `The round ended with a ${decision} that this browser did not send. Did you finish it on another device?`,
    );
  }
  // The verifier has found our signature on it.
  return wager.decision
    ? notice("decided-elsewhere", `The ${decision} that you chose on another device stands.`)
    : GO_ON;
}

/**
 * The statement's time counts only for a round that was begun elsewhere, which we did not time.
 * @param {Wager} wager @param {{time: string}} statement @param {number} wait @param {number} now
 */
function hasWaited({ since }, { time }, wait, now) {
  // Where our clock has been set back, we cannot tell how long it was.
  const waited = since === null ? now - Date.parse(time) : Math.abs(now - since);
  return waited >= wait - CLOCK_MARGIN_MS;
}

/** @param {Acceptance | null} acceptance @param {Wager} wager */
function faultInSignedBet(acceptance, wager) {
  const accepted = acceptance && "bet" in acceptance ? [acceptance.bet, acceptance.reserved] : [null, null];
  if (same(accepted, [wager.bet_digest, wager.reserved])) return null;
  return fault("acceptance", "The house did not accept your bet as you signed it.");
}

/** @param {DeckRecord} record @param {Wager} wager */
function faultInCut({ client_seed: used, ending }, { seed, sealed }) {
  const wasNeverDealt = used === null && sealed && ending === "voided";
  return wasNeverDealt || seed === null || seed === used ? null : OTHER_SEED;
}

/** @param {{currency: string | null, bets: Amounts}} reported @param {{currency: string | null, bets: Amounts}} placed */
function faultInStakes(reported, placed) {
  if (same([reported.currency, reported.bets], [placed.currency, placed.bets])) return null;
  return fault("bet", "The house shows other bets than you placed.");
}

/** @param {DeckRecord} record @param {Wager} wager */
function faultInDecision({ decision, bets }, wager) {
  if (decision === null) return null;
  if (decision !== wager.decision) {
    return fault("decision", `You chose ${wager.decision}, but the house recorded ${decision}.`);
  }
  if ((bets.raise ?? null) === wager.raised) return null;
  return fault("bet", `You raised by ${wager.raised}, but the house recorded ${bets.raise}.`);
}

/** @param {Rules} rules @param {string[]} cards @param {Wager} wager */
function faultInHand(rules, cards, { bets }) {
  const isWhole = cards.length === cardsShown(rules) && cards.every(isCard);
  if (isWhole && (rules.game === "red-dog" ? spreadOf(cards) > 0 : "ante" in bets)) return null;
  return fault("cards", "The house asks for a decision on cards that offer none.");
}

/** @param {string[]} cards @param {Wager} wager */
function faultInCards(cards, { shown }) {
  if (shown === null || same(shown, cards)) return null;
  const now = cards.join(" ") || "none";
  return fault("cards", `You were shown the cards ${shown.join(" ")}, but the house now says ${now}.`);
}

/** @param {Rules} rules @param {Round} view @param {DeckRecord} record */
function faultInView(rules, view, record) {
  if (!same(view.cards, layout(rules, splitCards(record.dealt)))) {
    return fault("cards", "The house shows other cards than its proof does.");
  }
  const isPaidAsProved = same(view.returns, record.returns);
  return (
    faultInStakes(view, record) ??
    (isPaidAsProved ? null : fault("payout", "The house shows another payout than its proof does."))
  );
}

/** Before the decision. @param {Rules} rules */
function cardsShown({ game }) {
  return game === "red-dog" ? 2 : 3;
}

/** @param {Rules} rules @param {string[]} dealt */
function layout({ game }, dealt) {
  return game === "red-dog" ? { board: dealt } : { player: dealt.slice(0, 3), dealer: dealt.slice(3) };
}
