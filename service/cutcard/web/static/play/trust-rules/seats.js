/** Rules for the account, the seat, and whatever happened at it while we were away. */

import { EXPIRED } from "./rounds.js";
import { fault, GO_ON, notice, same, surprise } from "./verdicts.js";

/** @import { Account, Commitment } from "../../fair/types.js" */

const PLAYED_ELSEWHERE = surprise(
  "played-elsewhere",
  "A deck here was played or shuffled, and not from this browser. Have you played at this table on another device?",
);

/** A restore rewrites the seats and the ledger, which must not be taken for cheating. @param {{saved: string | null, offered: string}} seen */
export function judgeEpoch({ saved, offered }) {
  if (saved === null || saved === offered) return GO_ON;
  if (offered < saved)
    return fault("epoch", "The house has gone back to the decks from before its last restore.");
  return surprise(
    "restored",
    "The house says that it was restored from a backup. Rounds and payments since that backup may be lost, so check your balances.",
  );
}

/**
 * @param {{expected: Pick<Commitment, "house" | "player" | "table" | "rules">, saved: Commitment | null,
 *   offered: Commitment}} seen `saved` and `offered` are of one epoch
 */
export function judgeDeck({ expected, saved, offered }) {
  for (const name of /** @type {const} */ (["house", "player", "table"])) {
    if (offered[name] !== expected[name]) return fault(name, `The deck was signed for another ${name}.`);
  }
  if (offered.rules !== expected.rules) {
    return fault("rules", "The deck was signed for other rules than those on the felt.");
  }
  if (saved === null || same(saved, offered) || offered.number > saved.number) return GO_ON;
  return fault("fork", `The house replaced deck ${saved.number}, which it had already signed for.`);
}

/**
 * @param {{house: string, player: string, epoch: string, play_key: string, withdrawal_key: string | null,
 *   saved: Account | null, account: Account | null, change: {effective: string} | null}} seen
 *   `saved` is the last account statement that we saw
 */
export function judgeAccount(seen) {
  const { saved, account, change } = seen;
  if (account === null) {
    return saved?.epoch === seen.epoch
      ? fault("account", "The house has dropped your keys, though it signed for them.")
      : notice("register", "The account has no signing keys.");
  }
  for (const name of /** @type {const} */ (["house", "player"])) {
    if (account[name] !== seen[name]) return fault(name, `The house signed for the keys of another ${name}.`);
  }
  if (account.play_key !== seen.play_key || ![null, account.withdrawal_key].includes(seen.withdrawal_key)) {
    return surprise(
      "keys-changed",
      "This account's keys are not those of your recovery phrase. If you have a new phrase, sign out and sign in with it. If you asked for no change, tell the operator.",
    );
  }
  return change ? notice("key-change", `Your keys are to be replaced from ${change.effective} on.`) : GO_ON;
}

/**
 * For a deck that was offered after the account statement. Unless that covers it, it promises nothing.
 * @param {{account: Account, commitment: Commitment}} seen
 */
export function judgeCoverage({ account, commitment }) {
  const { epoch, table, number } = commitment;
  if (account.epoch === epoch && (account.decks[table] ?? 0) <= number) return GO_ON;
  return fault("account", `The house's statement of your keys does not cover deck ${number}.`);
}

/**
 * For a deck that has no bet from this browser.
 * @param {{commitment: Commitment, account: Account | null, play_key: string | null, ending: string | null,
 *   bet_key: string | null, was_refused: boolean, former_key: boolean}} seen `ending` is `null` while it is in play
 */
export function judgeElsewhere(seen) {
  const { commitment, account, play_key: playKey, ending, bet_key: betKey } = seen;
  // A signed bet is sealed, so the house gains nothing by a shuffle. A leak calls for one.
  if (ending === "reshuffled") return playKey || seen.former_key ? GO_ON : PLAYED_ELSEWHERE;
  const { number, epoch, table } = commitment;
  const firstSigned = account?.epoch === epoch ? (account.decks[table] ?? 0) : Number.POSITIVE_INFINITY;
  if (betKey === null) {
    return number < firstSigned
      ? PLAYED_ELSEWHERE
      : fault("consent", `Deck ${number} has a bet that you did not sign.`);
  }
  if (betKey === playKey) return judgeOwnBet(ending, seen.was_refused);
  if (playKey === null) return PLAYED_ELSEWHERE;
  // The deck that was current when the keys changed may hold a bet by the old one.
  return number <= firstSigned
    ? surprise("other-key", `Deck ${number} has a bet by another key, such as that of an earlier phrase.`)
    : fault("player-key", `Deck ${number} has a bet that was signed by a key other than yours.`);
}

/** @param {string | null} ending @param {boolean} wasRefused */
function judgeOwnBet(ending, wasRefused) {
  if (wasRefused) return surprise("refused-bet", "The house refused a bet of yours, and has taken it since.");
  if (ending === "expired") return EXPIRED;
  if (ending === "voided") {
    return surprise(
      "voided",
      "A round begun on another device was voided. If that device had sent your cut, the house knew the cards.",
    );
  }
  if (ending !== null) return GO_ON;
  return notice("resumed", "Begun on another device. If you decided there, that decision still binds.");
}
