/** The parts of the report about a player's balance, in plain words. */

import { displayAmount } from "../fair/amount.js";
import { element, table } from "../ui/dom.js";

/** @import { BankFigures, BankStatement } from "../fair/money/bank.js" */
/** @import { Debit } from "../fair/money/debits.js" */
/** @import { Included } from "../fair/money/judge.js" */

const MOST_REASON_CHARACTERS = 300;
const DEBIT_CAUSES = new Map([
  ["adjustment", "the house adjusted the balance"],
  ["reversal", "the house reversed a round"],
  ["deposit-reversal", "the house took back a deposit"],
  ["withdrawal-sent", "a withdrawal was paid that the account's withdrawal key did not sign"],
  ["restore", "the house went back to a backup"],
]);

/** @type {[label: string, figure: keyof BankFigures, sign: bigint][]} */
const MOVEMENTS = [
  ["Deposited", "deposited", 1n],
  ["Won", "won", 1n],
  ["Lost", "lost", -1n],
  ["Prizes and other credits", "credits", 1n],
  ["Other debits", "debits", -1n],
  ["Withdrawn", "withdrawn", -1n],
  ["Withdrawal fees", "fees", -1n],
];

/** @param {Debit} debit */
export function debitWords({ amount, currency, cause, reason }) {
  const why = DEBIT_CAUSES.get(cause) ?? `the house booked it as “${shortened(cause)}”`;
  const words = `${displayAmount(amount)} ${currency}: ${why}`;
  if (!reason) return words;
  return cause === "restore"
    ? `${words}, and ${shortened(reason)}`
    : `${words}, saying “${shortened(reason).replace(/\.$/, "")}”`;
}

/** @param {string} text */
function shortened(text) {
  return text.length > MOST_REASON_CHARACTERS ? `${text.slice(0, MOST_REASON_CHARACTERS)}…` : text;
}

/** @param {Included} included */
export function inclusionWords({ player, day, counted, compared }) {
  const amounts = Object.entries(counted).map(([currency, amount]) => `${displayAmount(amount)} ${currency}`);
  const words = `The house's signed totals for ${day} count ${amounts.join(" and ") || "nothing"} for ${player}.`;
  const sentences = [
    words,
    amounts.length === 0 && "Money that arrived after they were signed is counted the next day.",
    !compared && "These files do not show what it owed then, so the amount was not checked.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {BankStatement} statement */
export function bankView({ player, time, after, number, currencies }) {
  const entries = after === number ? "with no ledger entries" : `ledger entries ${after + 1} to ${number}`;
  const signed = `${time.slice(0, 10)} at ${time.slice(11, 16)} UTC`;
  const tables = Object.entries(currencies).map(([code, figures]) =>
    table(`Bank statement in ${code}`, [code, "Amount"], bankRows(figures)),
  );
  return element(
    "li",
    {},
    element("p", { class: "muted" }, `For ${player}, ${entries}. Signed on ${signed}.`),
    tables.length === 0
      ? element("p", {}, "The house has signed that it owes nothing.")
      : element("div", { class: "columns" }, ...tables),
  );
}

/** @param {BankFigures} figures */
function bankRows(figures) {
  const movements = MOVEMENTS.filter(([, name]) => figures[name] !== 0n);
  return [
    ["Opening balance", displayAmount(figures.opening)],
    ...movements.map(([label, name, sign]) => [label, displayAmount(sign * figures[name], { signed: true })]),
    [
      element("strong", {}, "The house has signed that it owes"),
      element("strong", {}, displayAmount(figures.owed)),
    ],
    ...(figures.debt === 0n ? [] : [["It claims a debt of", displayAmount(figures.debt)]]),
  ];
}
