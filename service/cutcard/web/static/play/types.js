/** The API's replies and the journal's entries, as types. Nothing here runs. */

/** @import { Acceptance, Amounts, Bet, Commitment, Decision as DecisionStatement, PlayerSigned, Proof, Rotation, Rules, Signed } from "../fair/types.js" */

/**
 * @typedef {{deposits: boolean, withdrawals: boolean, least_deposit: string, least_withdrawal: string, fee: string,
 *   instructions: string | null, confirmations: number | null}} CashierTerms
 * @typedef {{code: string, decimals: number, terms: Record<string, CashierTerms>}} Currency `terms` is by network
 * @typedef {{available: string, held: string, withdraw_only?: string}} Balance
 * @typedef {{balances: Record<string, Balance>, ledger_cursor: string}} Balances
 * @typedef {Balances & {savedAt: number}} Books the balances up to which the ledger has been checked
 * @typedef {{id: string, number: number, time: string, currency: string, cause: string, subject: string,
 *   reason: string | null, change: Balance, balance: Balance}} LedgerEntry
 * @typedef {{id: string, rules: Rules, limits: Record<string, Record<string, {min: string, max: string}>>,
 *   house_edge: Record<string, string>}} Table
 * @typedef {{id: string, table: string, number: number, state: string, time: string, currency: string,
 *   bets: Amounts, cards: Record<string, string[]>, bet?: unknown, acceptance: unknown, returns: Amounts | null,
 *   proof: unknown, balance: Balance}} Round
 */

/**
 * @typedef {{house: string, pems: string[], former: string[], rotations: Signed<Rotation>[]}} Pin
 * @typedef {{currency: string, bets: Amounts}} Stake
 * @typedef {Stake & {seed: string, savedAt: number, bet?: PlayerSigned<Bet> | undefined}} Offer a bet that was sent
 *   and not refused; it has `bet` where it is signed
 * @typedef {{action: "play" | "fold" | "raise" | "call", amount?: string}} Decision
 */

/**
 * A round as this browser saw it. An `adopted` one was begun elsewhere, so its `seed` is empty here
 * unless the phrase gives it. `notice` is shown while it is in play. A journal from 1.0.0 lacks every optional member.
 * @typedef {Offer & {id: string, acceptance: Signed<Acceptance> | null, adopted: boolean, seedSent: boolean,
 *   cards: string[], decision: Decision | null, signedDecision?: PlayerSigned<DecisionStatement> | undefined,
 *   isDateConfirmed?: boolean, notice?: string}} SeenRound
 */

/**
 * Why play stopped. A "fault" has no honest cause; a "surprise" may have one, which only the player knows.
 * `lines` are for `cutcard-verify`, and `seen` is this browser's unsigned account. Going on pins `newKey`.
 * @typedef {{kind: "fault" | "surprise", code: string, message: string, lines: unknown[], newKey?: string | null,
 *   seen: {commitment?: Signed<Commitment> | null, round?: SeenRound | null, judged?: unknown}}} Stop
 */

/**
 * All that is known of one seat. `offers`, `refused`, `shuffling` and `round` belong to `commitment` alone.
 * @typedef {object} SeatState
 * @property {Signed<Commitment>} commitment
 * @property {Offer[]} offers
 * @property {string[]} [refused] the nonces of signed bets that the house refused
 * @property {boolean} shuffling
 * @property {SeenRound | null} round
 * @property {Books} books
 * @property {Proof[]} recent the last few checked proofs, oldest first
 * @property {string[]} [unwitnessed] the deck hashes of those that were not wholly played here
 * @property {boolean} showing whether the last of them is still on the felt
 */

export {};
