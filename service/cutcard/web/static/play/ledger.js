/** Reads the ledger, and has the trust rules hold rounds and reported balances against it. */

import { digest } from "../fair/encoding.js";
import { readProof } from "../fair/shapes.js";
import { ask, heed } from "./alarm.js";
import { Refusal } from "./api.js";
import { roundIdOf } from "./place.js";
import { isOfRound, judgeLedger, judgeReversal, NOTHING } from "./trust-rules/money.js";

/** @import { DeckRecord, Proof } from "../fair/types.js" */
/** @import { Api } from "./api.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Place } from "./place.js" */
/** @import { Balance, Books, LedgerEntry } from "./types.js" */

export { parseChange } from "./trust-rules/money.js";

const PAGE = 1000;
const DAY_MS = 24 * 3_600_000;
const CAUSES_IN_PLAY = ["bet", "raise", "settlement", "void", "expiry"];
/** @type {Books} */
const BEFORE_ANY_ENTRY = { balances: {}, ledger_cursor: "", savedAt: 0 };

/** @param {LedgerEntry} entry */
export function isPlay({ cause }) {
  return CAUSES_IN_PLAY.includes(cause);
}

/** The balances as the house reports them. @param {Api} api @returns {Promise<Books>} */
export async function openBooks(api) {
  const { balances, ledger_cursor } = await api.get("balances", "balances");
  return { balances, ledger_cursor, savedAt: Date.now() };
}

/**
 * Whether the ledger has run on so far, as under a bot's play, that walking it would hold up the page.
 * The check then starts from the present balance. @param {Api} api @param {Books} books
 */
export async function isFarBehind(api, { savedAt, ledger_cursor }) {
  return Date.now() - savedAt > DAY_MS && (await pageAfter(api, ledger_cursor)).entries.length === PAGE;
}

/** @param {Api} api @param {Books} books @returns {Promise<LedgerEntry[]>} */
export async function entriesSince(api, books) {
  const entries = [];
  for (let cursor = books.ledger_cursor; ; ) {
    const page = await pageAfter(api, cursor);
    entries.push(...page.entries);
    if (page.entries.length < PAGE || page.next === cursor) return entries;
    cursor = page.next;
  }
}

/**
 * Checks that a round moved the money that its proof says. The books move up to its last entry and no further,
 * since another device may have played the seat's next rounds already.
 * @param {Books} books @param {LedgerEntry[]} entries all since the books; those passed are taken out
 * @param {Proof} proof @param {{adopted: boolean, balance: Balance | null}} round `balance` came with the proof
 */
export function checkPayment(books, entries, proof, { adopted, balance }) {
  const { bets, returns } = proof.record;
  const [id, currency] = [roundIdOf(proof.commitment), String(proof.record.currency)];
  const passed = entries.splice(0, entries.map((entry) => isOfRound(entry, id)).lastIndexOf(true) + 1);
  const seen = {
    balances: books.balances,
    entries: balance ? [...passed, ...entries] : passed,
    claimed: balance ? { [currency]: balance } : {},
    round: { id, currency, bets, returns, held: heldFor(proof), adopted },
  };
  heed(judgeLedger, seen, proof);
  return { books: booksAfter(books, passed), others: passed.filter((entry) => !isOfRound(entry, id)) };
}

/** An alarm for each entry that undoes a round. A surprise's lines are the proof and the signed reversal. @param {Place} place @param {LedgerEntry[]} entries */
export function checkReversals({ api, trust }, entries) {
  const undone = entries.filter(({ cause, subject }) => cause === "reversal" && subject.startsWith("rnd_"));
  const check = async (/** @type {string} */ round) => {
    const view = await findRound(api, round);
    const proof = view?.proof ? readProof(view.proof) : null;
    const found = proof && (await findReversal(api, proof.record));
    const reversal = found ? await trust.statement(found, "cutcard.reversal.v1") : null;
    const seen = {
      round,
      record_digest: proof && (await digest(proof.record)),
      reversal: reversal?.statement ?? null,
    };
    return { reversal, alarm: ask(judgeReversal, seen, proof, reversal).alarm };
  };
  return Promise.all([...new Set(undone.map(({ subject }) => subject))].map(check));
}

/** @param {Api} api @param {string} id @returns {Promise<import("./types.js").Round | null>} */
export function findRound(api, id) {
  return api.get(`rounds/${encodeURIComponent(id)}`, "state").catch((error) => {
    if (!(error instanceof Refusal && error.code === "not-found")) throw error;
    return null;
  });
}

/** Only the export has it. Not yet checked. @param {Api} api @param {DeckRecord} record */
export async function findReversal(api, record) {
  const to = new Date(Date.parse(record.time) + 1).toISOString();
  /** @type {any[]} */
  const lines = await api.lines(`proofs?${new URLSearchParams({ from: record.time, to })}`);
  const name = await digest(record);
  return lines.find(({ statement }) => statement?.record === name) ?? null;
}

/**
 * The balances that the ledger's entries lead to, which are the ones to show. Where the house reports others,
 * that fault is saved. Gives `null` where a restore came in between.
 * @param {Api} api @param {Journal} journal
 * @returns {Promise<{balances: Record<string, Balance>, isDisputed: boolean, hasDeposit: boolean} | null>}
 */
export async function checkedBalances(api, journal) {
  const epochNow = async () => String((await api.get("house", "epoch")).epoch);
  const saved = (await journal.books()) ?? { ...BEFORE_ANY_ENTRY, epoch: await epochNow() };
  const start = (await isFarBehind(api, saved)) ? await openBooks(api) : saved;
  const { balances: claimed } = await openBooks(api);
  const entries = await entriesSince(api, start);
  const { alarm } = ask(judgeLedger, { balances: start.balances, entries, claimed, round: null });
  if (alarm && (await epochNow()) !== saved.epoch) {
    await journal.saveBooks(undefined);
    return null;
  }
  const books = { ...booksAfter(start, entries), epoch: saved.epoch };
  if (alarm) await journal.saveStop("", alarm.toStop(null));
  else if (books.ledger_cursor !== saved.ledger_cursor) await journal.saveBooks(books);
  const shown = Object.keys(claimed).map((currency) => [currency, books.balances[currency] ?? NOTHING]);
  const hasDeposit = entries.some(({ cause }) => cause === "deposit");
  return { balances: Object.fromEntries(shown), isDisputed: alarm !== null, hasDeposit };
}

/** An entry's id is also a cursor. @param {Books} books @param {LedgerEntry[]} entries @returns {Books} */
export function booksAfter(books, entries) {
  const reached = Object.fromEntries(entries.map(({ currency, balance }) => [currency, balance]));
  const cursor = entries.at(-1)?.id ?? books.ledger_cursor;
  return { balances: { ...books.balances, ...reached }, ledger_cursor: cursor, savedAt: Date.now() };
}

/** What the house set aside for the later bet. @param {Proof} proof */
function heldFor(proof) {
  if (proof.type === "cutcard.proof.v2") return proof.bet.statement.reserved;
  return proof.rules.game === "red-dog" ? "0" : (proof.record.bets.ante ?? "0");
}

/** @param {Api} api @param {string} cursor empty for the start */
function pageAfter(api, cursor) {
  return api.get(`ledger?limit=${PAGE}${cursor && `&after=${encodeURIComponent(cursor)}`}`, "entries");
}
