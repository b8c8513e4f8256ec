/** Holds what the house has signed against what this browser saw and sent. Each check throws an `Alarm`. */

import { isCard, splitCards } from "../fair/cards.js";
import { canonical, digest, hash } from "../fair/encoding.js";
import { openingBets } from "../fair/settle.js";
import { fault, surprise } from "./alarm.js";

/** @import { Acceptance, Commitment, Proof, Signed } from "../fair/types.js" */
/** @import { Round, SeatState, SeenRound, Table } from "./types.js" */

/** @param {unknown} left @param {unknown} right */
export function same(left, right) {
  return canonical(left) === canonical(right);
}

/** @param {Signed<Commitment>} commitment @param {string} house @param {string} player @param {Table} table */
export async function checkSeat(commitment, house, player, table) {
  const { statement } = commitment;
  if (!same([statement.house, statement.player, statement.table], [house, player, table.id])) {
    throw fault("seat", "The deck was signed for another house, player or table.", commitment);
  }
  if (statement.rules !== (await digest(table.rules))) {
    throw fault("rules", "The deck was signed for other rules than those on the felt.", commitment);
  }
}

/** @param {Commitment} saved @param {Signed<Commitment>} offered @param {Proof[]} unsaved evidence that the journal lacks */
export function checkNotRestored(saved, offered, ...unsaved) {
  if (offered.statement.epoch <= saved.epoch) return;
  const text =
    "The house says that it was restored from a backup. Rounds and payments since that backup may be lost, so check your balances.";
  throw surprise("restored", text, ...unsaved, offered);
}

/** For a commitment that is not the saved one. @param {Commitment} saved @param {Signed<Commitment>} offered */
export function checkIsLater(saved, offered) {
  const { epoch, number } = offered.statement;
  checkNotRestored(saved, offered);
  if (epoch < saved.epoch || number <= saved.number) {
    throw fault("fork", `The house replaced deck ${saved.number}, which it had already signed for.`, offered);
  }
}

/** The bet of ours that an acceptance is for, if any. @param {SeatState} state @param {Acceptance} acceptance */
export async function offerAccepted({ commitment, offers }, acceptance) {
  const accepted = [acceptance.commitment, acceptance.currency, acceptance.bets, acceptance.client_seed_hash];
  const deck = await digest(commitment.statement);
  for (const offer of offers) {
    if (same([deck, offer.currency, offer.bets, await hash(offer.seed)], accepted)) return offer;
  }
  return null;
}

/** The face-up cards of an unfinished round, which never change once shown. @param {string[]} seen @param {Round} round @param {Table} table */
export function checkCards(seen, round, { rules }) {
  const [cards = [], count] = rules.game === "red-dog" ? [round.cards.board, 2] : [round.cards.player, 3];
  const isWhole = cards.length === (round.state === "sealed" ? 0 : count) && cards.every(isCard);
  if (!isWhole || (seen.length > 0 && !same(seen, cards))) {
    throw fault("cards", "The house changed the cards of a round in play.");
  }
  return cards;
}

/** For a proof that passed its own checks. @param {SeatState} state @param {Proof} proof */
export function checkProofIsOurs({ commitment, round }, proof) {
  const { record } = proof;
  const differs = (/** @type {string} */ code, /** @type {string} */ what) =>
    fault(code, `The proof shows ${what}.`, proof);
  if (!same(proof.commitment.statement, commitment.statement)) {
    throw differs("fork", "another deck than the one that you were offered");
  }
  if (round === null) return;
  // The acceptance holds the seed's hash, so this also ties the proof to our seed.
  if (!same(proof.acceptance?.statement ?? null, round.acceptance?.statement ?? null)) {
    throw differs("acceptance", "another bet or seed than the house accepted");
  }
  if (!same([record.currency, openingBets(record.bets)], [round.currency, round.bets])) {
    throw differs("bets", "other bets than you placed");
  }
  if (!same(splitCards(record.dealt).slice(0, round.cards.length), round.cards)) {
    throw differs("cards", "other cards than you were shown");
  }
}

/** @param {SeenRound} round @param {Proof} proof @param {boolean} isReply whether the proof answers our own request */
export function checkEnding({ seedSent, decision }, proof, isReply) {
  const { record } = proof;
  if (record.ending !== "settled") {
    if (record.ending === "voided" && !seedSent && record.dealt === "") return;
    const text =
      record.ending === "voided"
        ? "The house voided a round after it could know the cards. Your stake came back."
        : "The house says that your round expired unfinished.";
    throw surprise(record.ending, text, proof);
  }
  if (
    same([record.decision, record.bets.raise ?? null], [decision?.action ?? null, decision?.amount ?? null])
  )
    return;
  if (isReply) throw fault("decision", "The proof shows another decision than you made.", proof);
  const text = `The round ended with a ${record.decision} that this browser did not send. Did you finish it on another device?`;
  throw surprise("decision", text, proof);
}
