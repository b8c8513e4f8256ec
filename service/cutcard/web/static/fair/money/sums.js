/** Works out the balances along a run, and holds every statement and inclusion on it against them. */

import { giveWay } from "../pace.js";
import { balancesOf, differingCurrency, figuresIn, undo, worth } from "./balances.js";
import { houseError, missing } from "./faults.js";
import { groupBy } from "./order.js";
import { checkCounted } from "./tree.js";

/** @import { Balances } from "./balances.js" */
/** @import { Posting } from "./entries.js" */
/** @import { MoneyError } from "./faults.js" */
/** @import { Run } from "./ledgers.js" */

/**
 * `worthLost` has the entries that lower the player's worth.
 * @typedef {{opening: Balances, closing: Balances, worthLost: Map<Posting, bigint>, errors: MoneyError[]}} Sums
 */

/** @param {Run} run @returns {Promise<Sums>} */
export async function addUp(run) {
  const statementsAt = groupBy([...run.statements].reverse(), ({ number }) => number);
  const inclusionsAt = groupBy(run.inclusions, ({ number }) => number);
  const latest = run.statements.at(-1);
  const closing = latest ? balancesOf(latest) : new Map();
  const worthLost = new Map();
  /** @type {MoneyError[]} */
  const errors = [];
  let balances = closing;
  let signer = latest;
  for (let number = run.last; number >= run.first; number -= 1) {
    await giveWay();
    for (const statement of statementsAt.get(number) ?? []) {
      const currency = differingCurrency(balances, balancesOf(statement));
      const message = `the ${currency} that the house signed for at entry ${number} does not add up to what it signed for at entry ${signer?.number}`;
      if (currency !== undefined) errors.push(houseError(statement, "ledger-sum", message));
      balances = balancesOf(statement);
      signer = statement;
    }
    if (number === 0 && signer) {
      const currency = differingCurrency(balances, new Map());
      const message = `the ${currency} that the house signed for is not the sum of the ledger's entries`;
      if (currency !== undefined) errors.push(houseError(signer, "ledger-sum", message));
      balances = new Map();
    }
    for (const inclusion of inclusionsAt.get(number) ?? []) {
      const fault = checkCounted(inclusion, balances);
      if (fault) errors.push({ ...fault, ...inclusion.place });
    }
    const entry = run.entries[number - run.first - 1];
    if (entry === undefined) break;
    const before = undo(balances, entry);
    const lost = worth(figuresIn(before, entry.currency)) - worth(figuresIn(balances, entry.currency));
    if (lost > 0n) worthLost.set(entry, lost);
    balances = before;
  }
  const [firstEntry] = run.entries;
  if (firstEntry && run.first > 0 && !statementsAt.has(run.first) && !inclusionsAt.has(run.first)) {
    errors.push(
      missing(firstEntry, `entry ${run.first} is missing, and so is a statement of the balances after it`),
    );
  }
  return { opening: balances, closing, worthLost, errors };
}
