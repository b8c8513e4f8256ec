/** A player's rounds, ledger, deposits and withdrawals, newest first. */

import { labelledCode, panel, twoLines } from "../casino/widgets.js";
import { causeName, money, tableName } from "../casino/words.js";
import { sumAmounts } from "../fair/amount.js";
import { element } from "../ui/dom.js";
import { listFilters, optionsOf, roundLink, stateBadge } from "./browsing.js";
import { link, pagedRecords, utcTime } from "./parts.js";

/** @import { LedgerEntry, Round } from "../play/types.js" */
/** @import { Filter } from "./browsing.js" */
/** @import { Office } from "./office.js" */
/** @import { Column } from "./parts.js" */
/** @import { Player } from "./player.js" */
/** @import { Visit } from "./router.js" */

const ROUND_STATES = ["sealed", "open", "settled", "expired", "voided", "reversed"];

/** @param {Office} office @returns {Filter} */
function currencyFilter(office) {
  return ["currency", "Currency", optionsOf(office.decimals.keys())];
}

/** @param {Visit} visit @param {Player} player */
export async function roundsSection(visit, { path }) {
  const { office } = visit;
  const { form, query } = listFilters(
    visit,
    currencyFilter(office),
    ["table", "Table", optionsOf(office.tables, tableName)],
    ["state", "State", optionsOf(ROUND_STATES)],
  );
  /** @type {Column<Round>[]} */
  const columns = [
    ["Round", ({ id }) => roundLink(office, id)],
    ["Time", ({ time }) => utcTime(time)],
    ["Table", ({ table }) => tableName(table)],
    ["State", ({ state }) => stateBadge(state)],
    ["Staked", ({ bets, currency }) => money(sumAmounts(bets), currency), "figure"],
    ["Returned", ({ returns, currency }) => returns && money(sumAmounts(returns), currency), "figure"],
  ];
  return [form, panel("Rounds", await pagedRecords(office, `${path}/rounds`, query, "rounds", columns))];
}

/** What an entry did to each part of the balance, such as "−5 USDT" and "+5 USDT held". @param {LedgerEntry} entry */
export function changesOf({ change, currency }) {
  const parts = [
    [change.available, currency],
    [change.held, `${currency} held`],
    [change.withdraw_only, `${currency} to withdraw only`],
  ];
  const moved = parts.flatMap(([amount, unit]) =>
    amount && amount !== "0" ? [money(amount, unit, { signed: true })] : [],
  );
  return moved.length > 0 ? moved : [money("0", currency)];
}

/** @type {Column<LedgerEntry>[]} */
export const ENTRY_COLUMNS = [
  ["Entry", ({ cause, reason }) => twoLines(causeName(cause), reason)],
  ["Time", ({ time }) => utcTime(time)],
  ["Change", changeCell, "figure"],
  ["Available after", ({ balance, currency }) => money(balance.available, currency), "figure"],
];

/** @param {LedgerEntry} entry */
function changeCell(entry) {
  const [first = "", ...others] = changesOf(entry);
  return twoLines(first, ...others);
}

/** @param {Visit} visit @param {Player} player */
export async function ledgerSection(visit, { path }) {
  const { office } = visit;
  const { form, query } = listFilters(visit, currencyFilter(office));
  /** @type {Column<LedgerEntry>} */
  const subject = [
    "For",
    ({ subject }) =>
      element("code", {}, subject.startsWith("rnd_") ? link(subject, `#/rounds/${subject}`) : subject),
  ];
  const columns = [...ENTRY_COLUMNS.slice(0, 2), subject, ...ENTRY_COLUMNS.slice(2)];
  return [
    form,
    panel("Ledger", await pagedRecords(office, `${path}/ledger/latest`, query, "entries", columns)),
  ];
}

/** @param {Visit} visit @param {Player} player */
export async function paymentsSection(visit, { id, path }) {
  const { office } = visit;
  const { form, query } = listFilters(visit, currencyFilter(office));
  /** @type {Column<any>[]} */
  const common = [
    ["Amount", ({ amount, currency }) => money(amount, currency)],
    ["Time", ({ time }) => utcTime(time)],
    ["State", ({ state }) => stateBadge(state)],
  ];
  const [deposits, withdrawals, payments] = await Promise.all([
    pagedRecords(office, `${path}/deposits`, query, "deposits", [...common, ["Details", details]]),
    pagedRecords(office, `${path}/withdrawals`, query, "withdrawals", [...common, ["Details", details]]),
    pagedRecords(office, "cashier/payments", { ...query, player: id }, "payments", [
      ...common,
      ["Confirmations", ({ confirmations }) => String(confirmations)],
      ["Details", details],
    ]),
  ]);
  return [
    form,
    panel("Deposits", deposits),
    panel("Withdrawals", withdrawals),
    panel("Payments seen on a chain", payments),
  ];
}

/** @param {{id: string, reference?: string, address?: string, transaction_id?: string, reason?: string}} record */
function details({ id, reference, address, transaction_id, reason }) {
  const named = { Id: id, Reference: reference, To: address, Transaction: transaction_id };
  const lines = Object.entries(named).flatMap(([label, text]) => (text ? [labelledCode(label, text)] : []));
  return twoLines(reason ?? "", ...lines);
}
