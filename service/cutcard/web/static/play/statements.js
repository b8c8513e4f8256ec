/** Fetches, checks and keeps the house's signed word on the player's money: their balances, and that its totals count them. */

import { checkInclusion, checkRoot, checkRoots } from "../fair/money/tree.js";
import { Alarm, ask, heed, withheld } from "./alarm.js";
import { booksAfter, entriesSince, isFarBehind, openBooks } from "./ledger.js";
import { askOnce, followBack } from "./signed-ledger.js";
import { judgeEpoch } from "./trust-rules/seats.js";
import { judgeInclusion, judgeStatement } from "./trust-rules/statements.js";
import { same } from "./trust-rules/verdicts.js";

/** @import { BalanceStatement, Inclusion, Root, Signed, Statement } from "../fair/types.js" */
/** @import { Place } from "./place.js" */
/** @import { Rewound } from "./trust-rules/statements.js" */
/** @import { Verdict } from "./trust-rules/verdicts.js" */

/**
 * A `Counting` is the player's place under one root, with what their ledger says of that position.
 * @typedef {Pick<Place, "api" | "trust" | "journal">} Customer
 * @typedef {{root: Signed<Root>, inclusion: Signed<Inclusion>, rewound: Rewound | null}} Counting
 * @typedef {{state: "no-root" | "unsigned" | "new-key"} | {state: "counted", counting: Counting, verdict: Verdict}} Standing
 */

/** Throws an `Alarm` at a fault. @param {Customer} customer @returns {Promise<Standing>} */
export async function checkMoney(customer) {
  const { api, trust, journal } = customer;
  const saved = await journal.statement();
  // First, so that an honest statement is at or after its position.
  const offered = await askOnce(api, "liabilities/inclusion", "root");
  try {
    const statement = await checkStatement(customer, saved);
    if (!statement || !offered) return { state: "unsigned" };
    if (offered.root === null) return { state: "no-root" };
    const inclusion = await signedByKeyInUse(customer, offered.inclusion, "cutcard.inclusion.v1");
    // A root is signed once, so it may be by a key from before a leak, which this browser need not know.
    const root = await trust.statement(offered.root, "cutcard.liabilities.v1").catch((error) => {
      throw error instanceof Alarm && error.code === "untrusted-key" ? new KeyInDoubt() : error;
    });
    return await checkCounting(customer, { root, inclusion }, saved, statement);
  } catch (error) {
    // A table, or History, asks the player about a new key.
    if (error instanceof KeyInDoubt || (error instanceof Alarm && error.newKey)) return { state: "new-key" };
    throw error;
  }
}

class KeyInDoubt extends Error {}

/** `null` where the house gives none, or a restore came in between. @param {Customer} customer @param {Signed<BalanceStatement> | null} saved */
async function checkStatement(customer, saved) {
  const { api, journal } = customer;
  const epochNow = async () => String((await api.get("house", "epoch")).epoch);
  const [epoch, books] = await Promise.all([epochNow(), journal.books()]);
  const start = books?.epoch === epoch && !(await isFarBehind(api, books)) ? books : await openBooks(api);
  const reply = await askOnce(api, "statement", "statement");
  if (!reply) return null;
  const signed = await signedByKeyInUse(customer, reply.statement, "cutcard.balances.v1");
  const offered = signed.statement;
  // It would call for lines that the journal lacks.
  if (offered.covers !== null) return null;
  const passed = (await entriesSince(api, start)).filter(({ number }) => number <= offered.number);
  const { rewound, entries } =
    saved?.statement.epoch === offered.epoch
      ? await followBack(api, offered, saved.statement)
      : { rewound: null, entries: [] };
  if ((await epochNow()) !== epoch) return null;
  if (saved && offered.epoch < saved.statement.epoch) {
    heed(judgeEpoch, { saved: saved.statement.epoch, offered: offered.epoch }, saved, signed);
  }
  const shown = booksAfter(start, passed).balances;
  const seen = { expected: ownerOf(customer), saved: saved?.statement ?? null, offered, rewound, shown };
  const { alarm } = ask(judgeStatement, seen, saved, signed);
  // Entries call for their proofs, so they go along only where they are what shows the fault.
  if (alarm?.code.startsWith("ledger-")) alarm.lines.push(...entries);
  if (alarm) throw alarm;
  if (!saved || !saysTheSame(saved, signed)) await journal.saveStatement(signed);
  return signed;
}

/**
 * The paths and the ledger are followed once for each root. The rule runs each time, since a root grows old.
 * @param {Customer} customer @param {Pick<Counting, "root" | "inclusion">} offered
 * @param {Signed<BalanceStatement> | null} saved @param {Signed<BalanceStatement>} statement
 * @returns {Promise<Standing>}
 */
async function checkCounting(customer, offered, saved, statement) {
  const { api, journal } = customer;
  const last = await journal.counting();
  const isKnown = last !== null && saysTheSame(last.inclusion, offered.inclusion);
  const { root, inclusion } = isKnown ? last : offered;
  const failed =
    checkRoot(offered.root.statement) ??
    (last && (await checkRoots(last.root.statement, offered.root.statement))) ??
    (isKnown ? null : await checkInclusion(inclusion.statement, root.statement));
  if (failed?.code === "missing") return { state: "unsigned" };
  if (failed) {
    throw withheld(failed.code, `A check failed: ${failed.message}.`, last?.root, offered.root, inclusion);
  }
  const { rewound, entries } =
    isKnown && last.rewound
      ? { rewound: last.rewound, entries: [] }
      : await followBack(api, statement.statement, inclusion.statement);
  const nextTime = entries.map(({ time }) => time).sort()[0] ?? null;
  const seen = {
    expected: ownerOf(customer),
    root: root.statement,
    inclusion: inclusion.statement,
    saved: saved?.statement ?? null,
    statement: statement.statement,
    rewound,
    next_time: nextTime,
  };
  const verdict = heed(judgeInclusion, seen, root, inclusion, saved, statement, ...entries);
  const counting = { root, inclusion, rewound };
  if (!isKnown || rewound !== last.rewound) await journal.saveCounting(counting);
  return { state: "counted", counting, verdict };
}

/**
 * These are signed on request, so a key from before a leak counts for nothing.
 * @template {Statement["type"]} Type @param {Customer} customer @param {unknown} value @param {Type} type
 */
async function signedByKeyInUse({ trust }, value, type) {
  const signed = await trust.statement(value, type);
  if (!(await trust.isCurrent(signed))) throw new KeyInDoubt();
  return signed;
}

/** One that is only signed again would add nothing to the journal. @param {Signed} earlier @param {Signed} later */
function saysTheSame(earlier, later) {
  return same({ ...earlier.statement, time: null }, { ...later.statement, time: null });
}

/** @param {Customer} customer */
function ownerOf({ trust, journal }) {
  return { house: trust.house, player: journal.player };
}
