/** Balances, withdrawals, deposits and the ledger. */

import { parseChange } from "../../play/ledger.js";
import { element, table } from "../../ui/dom.js";
import { button, explain, labelledCode, note, panel, twoLines, valued, warning } from "../widgets.js";
import { causeName, money, when } from "../words.js";
import { countedLine } from "./counted.js";
import { depositButton } from "./deposit.js";
import { follow } from "./following.js";
import { listing } from "./listing.js";
import { waitingPayments } from "./payments.js";
import { withdrawPanel } from "./withdraw.js";

/** @import { Balance, LedgerEntry } from "../../play/types.js" */
/** @import { Purse } from "../purse.js" */
/** @import { Visit } from "../router.js" */

const PARTS = /** @type {const} */ ([
  ["available", "Available"],
  ["held", "Held"],
  ["withdraw_only", "Withdraw only"],
]);
const WITHDRAWAL_STATES = new Map([
  ["pending", "Waiting for approval"],
  ["approved", "Approved"],
  ["claimed", "Being sent"],
  ["sent", "Sent"],
  ["rejected", "Refused by the house"],
  ["cancelled", "Cancelled"],
  ["failed", "Could not be sent"],
]);

/** @param {Visit} visit */
export async function walletPage(visit) {
  const { api, purse } = visit.player;
  const [own, withdraw, debts, waiting, withdrawals, deposits, ledger] = await Promise.all([
    follow(
      visit,
      async () => purse.balances,
      (all) => balancesView(purse, all),
    ),
    withdrawPanel(visit),
    follow(visit, async () => (await api.get("balances")).debts, debtsView),
    waitingPayments(visit),
    withdrawalsList(visit),
    depositsList(visit),
    listing(visit, "ledger/latest", "entries", ["Cause", "Change"], ledgerCells),
  ]);
  return [
    element(
      "div",
      { class: "columns" },
      panel("Your money", own.node, debts.node, depositButton(visit.house)),
      withdraw,
    ),
    countedLine(visit.player.auditor, visit.signal),
    waiting,
    panel("Withdrawals", withdrawals),
    panel("Deposits", deposits),
    panel(
      "Ledger",
      note(
        "Every change of a balance, newest first. In Three Card Poker, the Play bet is held from the deal.",
      ),
      ledger,
    ),
  ];
}

/** One row for each part of a balance that holds something. @param {Purse} purse @param {Record<string, Balance>} balances */
function balancesView(purse, balances) {
  const rows = Object.entries(balances).flatMap(([currency, balance]) =>
    partsIn(balance).map(([part, name]) => [name, valued(purse, balance[part] ?? "0", currency)]),
  );
  const has = (/** @type {keyof Balance} */ part) =>
    Object.values(balances).some((balance) => parseChange(balance[part]) !== 0n);
  return [
    rows.length > 0 ? table("Balances", ["Balance", "Amount"], rows) : note("Nothing yet, in any coin."),
    has("held") && note("Held is a Play bet still to come, or a withdrawal not yet sent."),
    has("withdraw_only") &&
      note(
        "Withdraw only is a deposit that passed your limit, or came while you could not play. It cannot be bet.",
      ),
  ];
}

/** Those that are not zero. @param {Balance} balance or a change of one */
function partsIn(balance) {
  return PARTS.filter(([part]) => parseChange(balance[part]) !== 0n);
}

/** @param {Record<string, string>} debts */
function debtsView(debts) {
  return Object.entries(debts).map(([currency, debt]) =>
    warning(
      `You owe the house ${money(debt, currency)}, which a correction could not take from your balance.`,
    ),
  );
}

/** @param {Visit} visit */
async function withdrawalsList(visit) {
  const { api, purse } = visit.player;
  const problem = element("p", { class: "bad", role: "status" });
  const cancel = async (/** @type {string} */ id) => {
    problem.textContent = await api
      .post(`withdrawals/${encodeURIComponent(id)}/cancel`)
      .then(() => "", explain);
    await purse.refresh();
  };
  const list = await listing(visit, "withdrawals", "withdrawals", ["Withdrawal", "Amount"], (item) => [
    twoLines(
      WITHDRAWAL_STATES.get(item.state) ?? item.state,
      item.reason && `Reason: ${item.reason}`,
      when(item.time),
      item.fee !== "0" && `${money(item.payout, item.currency)} after a fee of ${money(item.fee)}`,
      labelledCode(`On ${visit.house.networkName(item.network)} to`, item.address),
      item.transaction_id && labelledCode("Transaction", item.transaction_id),
    ),
    element(
      "div",
      {},
      valued(purse, item.amount, item.currency),
      ["pending", "approved"].includes(item.state) &&
        button("Cancel", () => cancel(item.id), {
          "aria-label": `Cancel ${money(item.amount, item.currency)} to ${item.address}`,
        }),
    ),
  ]);
  return element("div", {}, list, problem);
}

/** @param {Visit} visit */
function depositsList(visit) {
  return listing(visit, "deposits", "deposits", ["Deposit", "Amount"], (item) => [
    twoLines(
      item.state === "reversed" ? "Reversed" : item.withdraw_only ? "Received, to withdraw only" : "Received",
      item.reason && `Reason: ${item.reason}`,
      when(item.time),
    ),
    valued(visit.player.purse, item.amount, item.currency),
  ]);
}

/** One line for each part of the balance that moved. @param {LedgerEntry} entry */
function ledgerCells({ time, cause, reason, currency, change, balance }) {
  const changes = partsIn(change).map(([part, name]) => {
    const units = parseChange(change[part]);
    const [direction, outcome] = units < 0n ? ["from", "leaving"] : ["to", "making"];
    return twoLines(
      money(units, currency, { signed: true }),
      `${direction} ${name.toLowerCase()}, ${outcome} ${money(balance[part] ?? "0")}`,
    );
  });
  return [
    twoLines(causeName(cause), reason && `Reason: ${reason}`, when(time)),
    changes.length > 0 ? element("div", {}, ...changes) : "Nothing back",
  ];
}
