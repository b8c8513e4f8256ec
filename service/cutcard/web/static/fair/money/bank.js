/** The bank statement: where a player's money came from and went, over one run. */

import { parseAmount } from "../amount.js";
import { figuresIn, owed } from "./balances.js";
import { isOfRound, isOfWithdrawal } from "./entries.js";
import { groupBy } from "./order.js";
import { payoutsByWithdrawal } from "./withdrawals.js";

/** @import { Payout } from "../types.js" */
/** @import { Posting } from "./entries.js" */
/** @import { Run } from "./ledgers.js" */
/** @import { Sums } from "./sums.js" */

/**
 * @typedef {Record<"deposited" | "won" | "lost" | "credits" | "debits" | "withdrawn" | "fees", bigint>} Flows
 * @typedef {Flows & Record<"opening" | "owed" | "debt", bigint>} BankFigures
 * @typedef {{house: string, player: string, time: string, after: number, number: number,
 *   currencies: Record<string, BankFigures>}} BankStatement
 */

/** @param {Map<Run, Sums>} sums of all of a player's runs, in order @returns {BankStatement | null} */
export function bankStatement(sums) {
  const signed = [...sums].filter(([run]) => run.own.length > 0).reverse();
  const chosen = signed.find(([run]) => run.entries.length > 0) ?? signed[0];
  const statement = chosen?.[0].statements.at(-1);
  if (chosen === undefined || statement === undefined) return null;
  const [run, { opening, closing }] = chosen;
  const entriesIn = groupBy(run.entries, ({ currency }) => currency);
  const payouts = payoutsByWithdrawal(run);
  const codes = [...new Set([...closing.keys(), ...entriesIn.keys()])].sort();
  const currencies = codes.map((code) => {
    const last = figuresIn(closing, code);
    const flows = flowsOf(entriesIn.get(code) ?? [], payouts);
    return [code, { opening: owed(figuresIn(opening, code)), ...flows, owed: owed(last), debt: last.debt }];
  });
  const { house, player, time } = statement;
  return {
    house,
    player,
    time,
    after: run.first,
    number: run.last,
    currencies: Object.fromEntries(currencies),
  };
}

/** @param {Posting[]} entries @param {Map<string, Payout[]>} payouts by withdrawal @returns {Flows} */
function flowsOf(entries, payouts) {
  const flows = { deposited: 0n, won: 0n, lost: 0n, credits: 0n, debits: 0n, withdrawn: 0n, fees: 0n };
  for (const entry of entries) {
    const { gain, cause, subject } = entry;
    if (gain > 0n) {
      flows[isOfRound(entry) ? "won" : cause === "deposit" ? "deposited" : "credits"] += gain;
    } else if (isOfWithdrawal(entry)) {
      const stated = parseAmount(payouts.get(subject)?.at(-1)?.fee ?? "0");
      // biome-ignore lint/complexity/useMathMinMax: Math.min takes no BigInt.
      const fee = stated < -gain ? stated : -gain;
      flows.fees += fee;
      flows.withdrawn += -gain - fee;
    } else {
      flows[isOfRound(entry) ? "lost" : "debits"] -= gain;
    }
  }
  return flows;
}
