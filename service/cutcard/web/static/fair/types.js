/** The protocol's values as types; `shapes.js` holds the same as checks. Nothing here runs. */

/** @typedef {Record<string, string>} Amounts */
/** @typedef {Record<string, number>} Paytable */

/**
 * @typedef {{game: "three-card-poker", ante_required: boolean, tie: "push" | "player",
 *   ante_bonus: Paytable | null, ante_bonus_when: "always" | "play" | "win", pair_plus: Paytable | null,
 *   fold_loses_side_bets: boolean, six_card: Paytable | null, six_card_max_win: Amounts | null}} ThreeCardRules
 * @typedef {{game: "red-dog", decks: number, spread: number[], three_of_a_kind: number}} RedDogRules
 * @typedef {ThreeCardRules | RedDogRules} Rules
 */

/**
 * @typedef {{type: "cutcard.commitment.v1", key: string, time: string, house: string, epoch: string,
 *   player: string, table: string, number: number, rules: string, deck_hash: string,
 *   previous: string | null}} Commitment
 * @typedef {{type: "cutcard.acceptance.v1", key: string, time: string, commitment: string, currency: string,
 *   bets: Amounts, client_seed_hash: string}} Acceptance
 * @typedef {{type: "cutcard.rotation.v1", key: string, time: string, new_key: string}} Rotation
 * @typedef {{type: "cutcard.reversal.v1", key: string, time: string, record: string, reason: string}} Reversal
 * @typedef {Commitment | Acceptance | Rotation | Reversal} Statement
 */

/**
 * @template {Statement} [Kind=Statement]
 * @typedef {{statement: Kind, signature: string}} Signed
 */

/**
 * @typedef {{currency: string | null, bets: Amounts, decision: string | null}} Wager
 * @typedef {Wager & {type: "cutcard.record.v1", time: string, commitment: string, acceptance: string | null,
 *   ending: "settled" | "reshuffled" | "expired" | "voided", salt: string, deck: string,
 *   client_seed: string | null, dealt: string, returns: Amounts}} DeckRecord
 * @typedef {{type: "cutcard.proof.v1", rules: Rules, commitment: Signed<Commitment>,
 *   acceptance: Signed<Acceptance> | null, record: DeckRecord, receipt: Signed<Commitment>}} Proof
 */

/**
 * A failed check. Anyone can cause one whose `blame` is "file", so it accuses nobody.
 * @typedef {{code: string, blame: "file" | "house", message: string}} Fault
 * @typedef {{file: string, line: number}} Place
 */

export {};
