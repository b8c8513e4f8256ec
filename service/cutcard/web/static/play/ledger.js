/** Checks that a balance moved as a proof says, and that the ledger names whatever else moved it. */

import { displayAmount, parseAmount, sumAmounts } from "../fair/amount.js";
import { openingBets } from "../fair/settle.js";
import { fault, surprise } from "./alarm.js";

/** @import { Proof } from "../fair/types.js" */
/** @import { Api } from "./api.js" */
/** @import { Balance, LedgerEntry, SeatState } from "./types.js" */

const PAGE = 1000;
const DAY_MS = 24 * 3_600_000;
const PARTS = /** @type {const} */ (["available", "held", "withdraw_only"]);
const CAUSES_IN_PLAY = ["bet", "raise", "settlement", "void", "expiry"];
const EMPTY = { available: "0", held: "0" };

/** An amount that may begin with "-". @param {string} [text] */
export function parseChange(text = "0") {
  return text.startsWith("-") ? -parseAmount(text.slice(1)) : parseAmount(text);
}

/** @param {LedgerEntry} entry */
export function isPlay({ cause }) {
  return CAUSES_IN_PLAY.includes(cause);
}

/** @param {Api} api @returns {Promise<SeatState["books"]>} */
export async function openBooks(api) {
  return { ...(await api.get("balances")), savedAt: Date.now() };
}

/**
 * Whether the ledger has run on so far, as under a bot's play, that walking it would hold up the table.
 * @param {Api} api @param {SeatState["books"]} books
 */
export async function isFarBehind(api, { savedAt, ledger_cursor }) {
  return Date.now() - savedAt > DAY_MS && (await pageAfter(api, ledger_cursor)).entries.length === PAGE;
}

/** @param {Api} api @param {string} cursor */
function pageAfter(api, cursor) {
  return api.get(`ledger?after=${encodeURIComponent(cursor)}&limit=${PAGE}`);
}

/**
 * Walks the ledger from where `books` stand. Gives the books after it, and the entries that were not this round's play.
 * @param {Api} api @param {SeatState["books"]} books @param {Proof} proof
 * @param {{id: string, adopted: boolean, balance: Balance}} round `balance` is what the house reported with the proof
 */
export async function checkBooks(api, books, proof, round) {
  const currency = String(proof.record.currency);
  const after = { ...books, balances: { ...books.balances }, savedAt: Date.now() };
  const moved = { available: 0n, held: 0n };
  /** @type {LedgerEntry[]} */
  const others = [];
  let isReportedBalanceReal = false;
  let isStakedBefore = round.adopted;
  for await (const entry of entriesAfter(api, after)) {
    if (!follows(after.balances[entry.currency] ?? EMPTY, entry.change, entry.balance)) {
      throw fault(
        "balance",
        `Your ${entry.currency} balance changed, and the ledger does not say why.`,
        proof,
      );
    }
    after.balances[entry.currency] = entry.balance;
    if (!isPlay(entry) || entry.subject !== round.id) others.push(entry);
    else {
      if (entry.currency !== currency || parseChange(entry.change.withdraw_only) !== 0n) {
        throw fault("balance", "The round moved money that was no part of it.", proof);
      }
      moved.available += parseChange(entry.change.available);
      moved.held += parseChange(entry.change.held);
      isReportedBalanceReal = false;
      if (entry.cause === "bet") isStakedBefore = false;
    }
    // The reported balance must be one that the ledger reaches at or after the round's last entry.
    if (entry.currency === currency) isReportedBalanceReal ||= follows(entry.balance, EMPTY, round.balance);
  }
  const due = dueMovement(proof, isStakedBefore);
  if (moved.available !== due.available || moved.held !== due.held) {
    const [was, owed] = [moved, due].map(({ available }) => displayAmount(available, { signed: true }));
    const message = `The round moved your balance by ${was} ${currency}, but its proof says ${owed}, with nothing left held.`;
    throw fault("balance", message, proof);
  }
  if (!isReportedBalanceReal)
    throw fault("balance", "The balance shown is not the one in your ledger.", proof);
  return { books: after, others };
}

/** Pauses play where the operator undid a settled round. @param {LedgerEntry[]} entries */
export function checkNoneReversed(entries) {
  const undone = entries.filter(({ cause, subject }) => cause === "reversal" && subject.startsWith("rnd_"));
  if (undone.length === 0) return;
  const rounds = [...new Set(undone.map(({ subject }) => subject))].join(", ");
  const text = `The operator undid the stakes and returns of ${rounds}. The house's export, under History, should hold its signed reason.`;
  throw surprise("reversed", text);
}

/** @param {Proof} proof @param {boolean} isStakedBefore whether the stakes and hold were taken before the books were opened */
function dueMovement({ rules, record }, isStakedBefore) {
  const net = sumAmounts(record.returns) - sumAmounts(record.bets);
  if (!isStakedBefore) return { available: net, held: 0n };
  const hold = rules.game === "red-dog" ? 0n : parseAmount(record.bets.ante ?? "0");
  return { available: net + sumAmounts(openingBets(record.bets)) + hold, held: -hold };
}

/** @param {Balance} before @param {Balance} change @param {Balance} after */
function follows(before, change, after) {
  return PARTS.every(
    (part) => parseChange(before[part]) + parseChange(change[part]) === parseChange(after[part]),
  );
}

/** Moves `place` along as it reads. @param {Api} api @param {{ledger_cursor: string}} place @returns {AsyncGenerator<LedgerEntry>} */
export async function* entriesAfter(api, place) {
  for (let isFull = true; isFull; ) {
    const page = await pageAfter(api, place.ledger_cursor);
    yield* page.entries;
    place.ledger_cursor = page.next;
    isFull = page.entries.length === PAGE;
  }
}
