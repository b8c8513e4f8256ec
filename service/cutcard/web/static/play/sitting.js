/** Takes a seat as it stands: at a first visit, and when the player chooses to go on after a surprise. */

import { fault } from "./alarm.js";
import { freshDeck } from "./dealing.js";
import { openBooks } from "./ledger.js";
import { proofsFrom, takeSeat } from "./place.js";
import { checkCards, checkProofIsOurs, same } from "./witness.js";

/** @import { Commitment, Proof, Signed } from "../fair/types.js" */
/** @import { Place } from "./place.js" */
/** @import { Round, SeatState, SeenRound } from "./types.js" */

/** @param {Place} place @param {SeatState | null} earlier */
export async function sitAfresh(place, earlier) {
  // The books come first, so that a round which is then found open must end after them.
  const books = await openBooks(place.api);
  const { commitment, round } = await takeSeat(place);
  const missed = earlier ? await missedProofs(place, earlier, commitment) : [];
  const adopted = round && (await adopt(place, round, commitment));
  /** @type {SeatState} */
  const state = {
    ...freshDeck(commitment),
    round: adopted,
    books,
    recent: earlier?.recent ?? [],
    showing: false,
  };
  await place.journal.save(
    state,
    ...missed,
    commitment,
    ...(adopted?.acceptance ? [adopted.acceptance] : []),
  );
  return state;
}

/**
 * The decks since the saved one, each checked and chained to the last, so that the journal has no gap.
 * @param {Place} place @param {SeatState} earlier @param {Signed<Commitment>} current
 */
async function missedProofs(place, earlier, current) {
  let expected = earlier.commitment.statement;
  if (expected.epoch !== current.statement.epoch) return [];
  /** @type {Proof[]} */
  const missed = [];
  while (expected.number < current.statement.number) {
    const page = await proofsFrom(place, expected);
    if (page.length === 0)
      throw fault("no-proof", `The house shows no proof of deck ${expected.number}.`, current);
    for (const line of page.filter(
      ({ commitment }) => commitment.statement.number < current.statement.number,
    )) {
      const proof = await place.trust.proof(line);
      if (missed.length === 0) checkProofIsOurs(earlier, proof);
      if (!same(proof.commitment.statement, expected)) throw brokenChain(expected, proof);
      missed.push(proof);
      expected = proof.receipt.statement;
    }
    if (!missed.includes(/** @type {Proof} */ (page[0]))) throw brokenChain(expected, current);
  }
  if (!same(expected, current.statement)) throw brokenChain(expected, ...missed, current);
  return missed;
}

/** @param {Commitment} expected @param {unknown[]} lines */
function brokenChain({ number }, ...lines) {
  return fault(
    "fork",
    `The house's history does not lead through deck ${number} as it was signed.`,
    ...lines,
  );
}

/** @param {Place} place @param {Round} round @param {Signed<Commitment>} commitment @returns {Promise<SeenRound>} */
async function adopt({ trust, table }, round, commitment) {
  const { id, currency, bets } = round;
  const acceptance = round.acceptance
    ? await trust.statement(round.acceptance, "cutcard.acceptance.v1", commitment)
    : null;
  const cards = checkCards([], round, table);
  return {
    id,
    currency,
    bets,
    seed: "",
    savedAt: Date.now(),
    acceptance,
    adopted: true,
    seedSent: false,
    cards,
    decision: null,
  };
}
