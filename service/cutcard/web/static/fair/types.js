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
 *   bets: Amounts, client_seed_hash: string}} UnsignedAcceptance of an unsigned round
 * @typedef {Omit<UnsignedAcceptance, "type"> & {type: "cutcard.acceptance.v2", reserved: string,
 *   bet: string}} SignedAcceptance of a signed round
 * @typedef {UnsignedAcceptance | SignedAcceptance} Acceptance
 * @typedef {{type: "cutcard.account.v1", key: string, time: string, house: string, epoch: string,
 *   player: string, play_key: string, withdrawal_key: string, decks: Record<string, number>}} Account
 * @typedef {{type: "cutcard.rotation.v1", key: string, time: string, new_key: string}} Rotation
 * @typedef {{type: "cutcard.reversal.v1", key: string, time: string, record: string, reason: string}} Reversal
 * @typedef {Commitment | Acceptance | Account | Rotation | Reversal | MoneyStatement} Statement
 */

/**
 * @typedef {Record<"available" | "held" | "withdraw_only" | "in_play" | "debt", string>} SpeltFigures
 * @typedef {{type: "cutcard.entry.v1", player: string, number: number, time: string, currency: string,
 *   cause: string, subject: string, reason: string | null, reference: string | null, change: SpeltFigures,
 *   previous: string | null}} Entry
 * @typedef {{type: "cutcard.export.v1", house: string, player: string, time: string}} ExportStart
 * @typedef {{number: number, head: string | null}} Position in a player's ledger
 * @typedef {Position & {key: string, time: string, house: string, epoch: string, player: string}} AtPosition
 * @typedef {AtPosition & {type: "cutcard.balances.v1", balances: Record<string, SpeltFigures>,
 *   addresses: Record<string, string>, decks: Record<string, number>,
 *   restores: {epoch: string, reconciled: string | null}[],
 *   covers: {after: number, proofs: number, lines: string[]} | null}} BalanceStatement
 * @typedef {AtPosition & {type: "cutcard.payout.v1", withdrawal: string, currency: string, amount: string,
 *   fee: string, address: string, reference: string, request: string | null, state: string,
 *   transaction_id: string | null}} Payout
 * @typedef {{type: "cutcard.liabilities.v1", key: string, time: string, house: string, epoch: string,
 *   day: string, number: number, previous: string | null,
 *   currencies: Record<string, {hash: string, total: string}>}} Root
 * @typedef {{currency: string, amount: string, salt: string,
 *   path: {side: "left" | "right", hash: string, sum: string}[]}} Leaf
 * @typedef {AtPosition & {type: "cutcard.inclusion.v1", root: string, leaves: Leaf[]}} Inclusion
 * @typedef {BalanceStatement | Payout | Root | Inclusion} MoneyStatement
 */

/**
 * @template {Statement} [Kind=Statement]
 * @typedef {{statement: Kind, signature: string}} Signed
 */

/**
 * @typedef {{type: "cutcard.bet.v1", key: string, commitment: string, currency: string, bets: Amounts,
 *   client_seed_hash: string, reserved: string, nonce: string}} Bet
 * @typedef {{type: "cutcard.decision.v1", key: string, acceptance: string, dealt: string, decision: string,
 *   amount: string | null}} Decision
 * @typedef {{type: "cutcard.withdrawal.v1", key: string, house: string, player: string, currency: string,
 *   address: string, reference: string, amount: string, fee: string}} Withdrawal
 * @typedef {Bet | Decision | Withdrawal} PlayerStatement
 */

/**
 * @template {PlayerStatement} [Kind=PlayerStatement]
 * @typedef {{statement: Kind, signature: string}} PlayerSigned
 */

/**
 * @typedef {{currency: string | null, bets: Amounts, decision: string | null}} Wager
 * @typedef {Wager & {type: "cutcard.record.v1", time: string, commitment: string, acceptance: string | null,
 *   ending: "settled" | "reshuffled" | "expired" | "voided", salt: string, deck: string,
 *   client_seed: string | null, dealt: string, returns: Amounts}} UnsignedRecord
 * @typedef {Omit<UnsignedRecord, "type"> & {type: "cutcard.record.v2", signed_decision: string | null}} SignedRecord
 * @typedef {UnsignedRecord | SignedRecord} DeckRecord
 * @typedef {{type: "cutcard.proof.v1", rules: Rules, commitment: Signed<Commitment>,
 *   acceptance: Signed<UnsignedAcceptance> | null, record: UnsignedRecord,
 *   receipt: Signed<Commitment>}} UnsignedProof
 * @typedef {{type: "cutcard.proof.v2", rules: Rules, commitment: Signed<Commitment>, bet: PlayerSigned<Bet>,
 *   acceptance: Signed<SignedAcceptance>, decision: PlayerSigned<Decision> | null, record: SignedRecord,
 *   receipt: Signed<Commitment>}} SignedProof
 * @typedef {UnsignedProof | SignedProof} Proof
 */

/**
 * What a client adds to its evidence. Nobody signs these.
 * @typedef {{type: "cutcard.evidence.v1", summary: string, code: string, seen: object}} Complaint
 * @typedef {{type: "cutcard.relay.v1", url: string, round: string, client_seed: string,
 *   signed: PlayerSigned<Decision> | null}} Relay
 */

/**
 * A failed check. Anyone can cause one whose `blame` is "file", so it accuses nobody.
 * @typedef {{code: string, blame: "file" | "house", message: string}} Fault
 * @typedef {{file: string, line: number}} Place
 */

export {};
