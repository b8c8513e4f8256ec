/**
 * Rules for what the house signs about money: the player's balances, and their place in its liabilities.
 *
 * A `rewound` is the `head` and `balances` at an earlier entry, worked back from the newest statement through the
 * entries that lead to it. It is `null` where those entries were too many to fetch, or did not come.
 */

import { displayAmount } from "../../fair/amount.js";
import { balancesOf, differingCurrency, figuresIn } from "../../fair/money/balances.js";
import { checkCounted } from "../../fair/money/tree.js";
import { PARTS, parseChange } from "./money.js";
import { fault, GO_ON, notice } from "./verdicts.js";

/** @import { BalanceStatement, Inclusion, Root } from "../../fair/types.js" */
/** @import { Balance } from "../types.js" */
/** @typedef {Pick<BalanceStatement, "head" | "balances">} Rewound */
/** @typedef {{house: string, player: string}} Owner */

const HOUR_MS = 3_600_000;
/** A root is due each day, and may be built at any hour of it. */
const OLDEST_ROOT_MS = 48 * HOUR_MS;

/**
 * `rewound` is at `saved`'s entry. `shown` has the balances that the ledger showed at `offered`'s.
 * @param {{expected: Owner, saved: BalanceStatement | null, offered: BalanceStatement, rewound: Rewound | null,
 *   shown: Record<string, Balance>}} seen
 */
export function judgeStatement({ expected, saved, offered, rewound, shown }) {
  return (
    ofAnother(expected, offered) ??
    (saved?.epoch === offered.epoch ? breakSince(saved, offered, rewound) : null) ??
    unlikeShown(offered, shown) ??
    GO_ON
  );
}

/**
 * For an inclusion whose paths lead to `root`. `statement` was fetched after it, and has passed. `rewound` is at the
 * inclusion's entry, and `next_time` is the earliest among the entries after that.
 * @param {{expected: Owner, root: Root, inclusion: Inclusion, saved: BalanceStatement | null,
 *   statement: BalanceStatement, rewound: Rewound | null, next_time: string | null}} seen
 */
export function judgeInclusion({ expected, root, inclusion, saved, statement, rewound, next_time: next }) {
  const stranger = ofAnother(expected, inclusion);
  if (stranger) return stranger;
  if (inclusion.epoch !== statement.epoch) {
    return notice("unchecked", "The amount was not checked, since the house has just been restored.");
  }
  const { number } = inclusion;
  const totals = `The house's totals for ${root.day}`;
  const kept = saved?.epoch === inclusion.epoch ? [statement, saved] : [statement];
  const then = kept.find((each) => each.number === number) ?? rewound;
  if (number > statement.number || (then && then.head !== inclusion.head)) {
    return fault("ledger-fork", `${totals} count another ledger than the one that it signs for you.`);
  }
  const miscount = then && checkCounted(inclusion, balancesOf(then));
  if (miscount) return fault(miscount.code, `A check failed: ${miscount.message}.`);
  const laterTimes = [next, ...kept.filter((each) => each.number > number).map(({ time }) => time)];
  if (laterTimes.some((time) => time && Date.parse(root.time) - Date.parse(time) > HOUR_MS)) {
    return fault("inclusion-stale", `${totals} leave out your ledger from entry ${number + 1} on.`);
  }
  if (!then) return notice("unchecked", "The amount was not checked against your ledger.");
  return Date.parse(statement.time) - Date.parse(root.time) > OLDEST_ROOT_MS
    ? notice("old-root", "It has shown no totals since.")
    : GO_ON;
}

/**
 * For the evidence of a fault in the money, once the house has been asked for its own. It has `answered` if that came
 * whole. The fault is `proved` if the verifier then blames the house.
 * @param {{code: string, answered: boolean, proved: boolean}} seen
 */
export function judgeSigning({ code, answered, proved }) {
  if (proved) return GO_ON;
  if (!answered) return notice("would-not-sign", "The house would not sign its ledger when asked.");
  return code === "balance"
    ? notice("would-not-sign", "The house would not sign the figures that it showed.")
    : GO_ON;
}

/** @param {Owner} expected @param {Owner} statement */
function ofAnother(expected, statement) {
  const wrong = /** @type {const} */ (["house", "player"]).find((name) => statement[name] !== expected[name]);
  return wrong ? fault(wrong, `The house signed for another ${wrong}'s money.`) : null;
}

/** @param {BalanceStatement} saved @param {BalanceStatement} offered @param {Rewound | null} rewound */
function breakSince(saved, offered, rewound) {
  const { number } = saved;
  if (offered.number < number) {
    const message = `The house had signed for ${number} ledger entries, and now signs for ${offered.number}.`;
    return fault("ledger-fork", message);
  }
  const then = offered.number === number ? offered : rewound;
  if (then === null) return null;
  if (then.head !== saved.head) {
    return fault("ledger-fork", `The house has rewritten the ledger that it signed up to entry ${number}.`);
  }
  const currency = differingCurrency(balancesOf(then), balancesOf(saved));
  if (currency === undefined) return null;
  const message = `The ${currency} balance that the house signs does not follow from the one that it signed at entry ${number}.`;
  return fault("ledger-sum", message);
}

/** @param {BalanceStatement} offered @param {Record<string, Balance>} shown */
function unlikeShown(offered, shown) {
  const signed = balancesOf(offered);
  for (const currency of [...signed.keys(), ...Object.keys(shown)]) {
    for (const part of PARTS) {
      const figures = [parseChange(shown[currency]?.[part] ?? "0"), figuresIn(signed, currency)[part]];
      if (figures[0] === figures[1]) continue;
      const [was, is] = figures.map((units) => displayAmount(units));
      const name = part.replace("_", " ");
      return fault("balance", `The house showed ${was} ${currency} as ${name}, but signs for ${is}.`);
    }
  }
  return null;
}
