/** Decks and rounds that this browser did not bet on: another device's, or the house's own invention. */

import { betProblem } from "../fair/consent.js";
import { digest, hash } from "../fair/encoding.js";
import { readPlayerSigned } from "../fair/shapes.js";
import { ask, heed, withheld } from "./alarm.js";
import { playKey, roundSeed } from "./secrets.js";
import { judgeAcceptance } from "./trust-rules/rounds.js";
import { judgeElsewhere } from "./trust-rules/seats.js";
import { roundOf, wagerOf } from "./wagers.js";

/** @import { Bet, PlayerSigned, SignedAcceptance } from "../fair/types.js" */
/** @import { Place } from "./place.js" */
/** @import { Round, SeatState, SeenRound } from "./types.js" */

/**
 * The verdict on a deck, and whether our key signed its bet.
 * @param {Pick<Place, "trust" | "journal" | "secrets">} place @param {Pick<SeatState, "commitment" | "refused">} state
 * @param {string | null} ending @param {PlayerSigned<Bet> | null} bet already checked
 * @param {unknown[]} lines
 */
export async function weighDeck(
  { trust, journal, secrets },
  { commitment, refused = [] },
  ending,
  bet,
  ...lines
) {
  const seen = {
    commitment: commitment.statement,
    account: (await journal.account())?.statement ?? null,
    play_key: secrets ? (await playKey(secrets.play)).hex : null,
    ending,
    bet_key: bet?.statement.key ?? null,
    was_refused: bet !== null && refused.includes(bet.statement.nonce),
    former_key: !(await trust.isCurrent(commitment)),
  };
  return { ...ask(judgeElsewhere, seen, ...lines), isOurs: bet !== null && seen.bet_key === seen.play_key };
}

/**
 * Takes over a round in play. Where our key signed it, the phrase gives its seed.
 * @param {Place} place @param {SeatState} state @param {Round} view @param {SeenRound["acceptance"]} acceptance already checked
 */
export async function adopt(place, state, view, acceptance) {
  const accepted = acceptance?.statement;
  const bet = accepted && "bet" in accepted ? await betNamedIn(accepted, view.bet, acceptance) : null;
  const verdict = await weighDeck(place, state, null, bet, bet, acceptance);
  if (verdict.kind === "fault") throw verdict.alarm;
  const { currency, bets } = accepted ?? view;
  const seed = bet && verdict.isOurs ? await seedOf(place, bet.statement) : "";
  /** @type {SeenRound} */
  const round = {
    ...roundOf({ currency, bets, seed, savedAt: Date.now(), bet: bet ?? undefined }, view.id, acceptance),
    adopted: true,
    notice: verdict.kind === "notice" ? verdict.message : "",
  };
  if (acceptance) await checkAcceptance(state, round, acceptance);
  return { round, alarm: verdict.alarm };
}

/** @param {SeatState} state @param {SeenRound} round @param {SeenRound["acceptance"]} acceptance */
export async function checkAcceptance({ commitment }, round, acceptance) {
  const seen = {
    wager: await wagerOf(round),
    commitment_digest: await digest(commitment.statement),
    acceptance: acceptance?.statement ?? null,
  };
  heed(judgeAcceptance, seen, round.bet, acceptance);
}

/** @param {SignedAcceptance} accepted @param {unknown} value @param {unknown} line the acceptance with its signature */
async function betNamedIn(accepted, value, line) {
  const bet = readPlayerSigned(value, "cutcard.bet.v1");
  const problem =
    (await digest(bet)) === accepted.bet
      ? await betProblem(bet, accepted)
      : "the house shows another bet than it accepted";
  if (problem) throw withheld("consent", `A check failed: ${problem}.`, bet, line);
  return bet;
}

/** Empty where the bet's maker, a program with our key, drew its seed in a way of its own. @param {Place} place @param {Bet} bet */
async function seedOf({ secrets }, { commitment, nonce, client_seed_hash: seedHash }) {
  const seed = secrets ? await roundSeed(secrets.play, commitment, nonce) : "";
  return (await hash(seed)) === seedHash ? seed : "";
}
