/** Makes and signs what the player sends: a bet with its seed, and a decision. */

import { formatAmount, parseAmount, sumAmounts } from "../fair/amount.js";
import { drawSeed } from "../fair/cut.js";
import { digest, hash } from "../fair/encoding.js";
import { Refusal } from "./api.js";
import { playKey, roundSeed } from "./secrets.js";

/** @import { Commitment, Signed } from "../fair/types.js" */
/** @import { Place } from "./place.js" */
/** @import { Wager } from "./trust-rules/rounds.js" */
/** @import { Decision, Offer, SeenRound, Stake } from "./types.js" */

/** A seed serves one bet on one deck. @param {Place} place @param {Signed<Commitment>} deck @param {Stake} stake @param {string} reserved @returns {Promise<Offer>} */
export async function makeOffer({ secrets }, deck, { currency, bets }, reserved) {
  const savedAt = Date.now();
  if (!secrets) return { currency, bets, seed: drawSeed(), savedAt };
  const [commitment, nonce] = [await digest(deck.statement), drawSeed()];
  const seed = await roundSeed(secrets.play, commitment, nonce);
  const key = await playKey(secrets.play);
  const bet = await key.sign({
    type: /** @type {const} */ ("cutcard.bet.v1"),
    commitment,
    currency,
    bets,
    client_seed_hash: await hash(seed),
    reserved,
    nonce,
  });
  return { currency, bets, seed, savedAt, bet };
}

/** As much of a Red Dog Ante as the balance and the player's limits leave room to reserve. @param {Place} place @param {Stake} stake */
export async function roomForRaise({ api, decimals }, { currency, bets }) {
  const [{ balances }, protection] = await Promise.all([
    api.get("balances", "balances"),
    api.get("limits", "limits"),
  ]);
  /** @type {{kind: string, currency: string, remaining: string}[]} */
  const limits = protection.limits;
  const binding = limits.filter((limit) => limit.currency === currency && limit.kind !== "deposit");
  const ceilings = [balances[currency].available, ...binding.map(({ remaining }) => remaining)];
  const ante = sumAmounts(bets);
  let room = ante;
  for (const left of ceilings.map((ceiling) => parseAmount(ceiling) - ante)) if (left < room) room = left;
  const smallest = parseAmount("1") / 10n ** BigInt(decimals.get(currency) ?? 0);
  return room < 0n ? null : formatAmount(room - (room % smallest));
}

/** Refuses one that the house could refuse, since no second decision is ever signed. @param {Place} place @param {SeenRound} round @param {Decision} decision */
export async function signDecision({ secrets }, { bet, acceptance, cards }, { action, amount }) {
  if (!bet || !acceptance) return undefined;
  const key = secrets && (await playKey(secrets.play));
  if (key?.hex !== bet.statement.key) {
    const detail =
      "This round needs the recovery phrase that began it. Sign in with that phrase to finish it.";
    throw new Refusal({ code: "other-phrase", detail });
  }
  const { reserved } = bet.statement;
  if (amount !== undefined && (amount === "0" || parseAmount(amount) > parseAmount(reserved))) {
    throw new Refusal({
      code: "over-reserved",
      detail: `Raise by up to ${reserved}, which is held for you.`,
    });
  }
  return key.sign({
    type: /** @type {const} */ ("cutcard.decision.v1"),
    acceptance: await digest(acceptance.statement),
    dealt: cards.join(" "),
    decision: action,
    amount: amount ?? null,
  });
}

/** A bet that has just been accepted. @param {Offer} offer @param {string} id @param {SeenRound["acceptance"]} acceptance @returns {SeenRound} */
export function roundOf(offer, id, acceptance) {
  return { ...offer, id, acceptance, adopted: false, seedSent: false, cards: [], decision: null };
}

/** A round as the trust rules take it. @param {SeenRound} round @returns {Promise<Wager>} */
export async function wagerOf(round) {
  const { currency, bets, seed, bet, acceptance, adopted, cards, decision } = round;
  return {
    currency,
    bets,
    sealed: !adopted || acceptance !== null,
    seed: seed || null,
    seed_hash: seed ? await hash(seed) : null,
    bet_digest: bet ? await digest(bet) : null,
    reserved: bet?.statement.reserved ?? null,
    acceptance: acceptance?.statement ?? null,
    seed_sent: round.seedSent,
    shown: cards.length > 0 ? cards : null,
    decision: decision?.action ?? null,
    raised: decision?.amount ?? null,
    since: adopted ? null : round.savedAt,
    confirmed: round.isDateConfirmed ?? false,
  };
}
