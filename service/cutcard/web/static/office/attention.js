/** What needs a person, the gravest first. */

import { note } from "../casino/widgets.js";
import { counted, DAY_MS, money, tableName } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { link, utcTime } from "./parts.js";
import { rateLink } from "./promotions-rates.js";

/** @import { Row } from "./figures.js" */
/** @import { Liabilities } from "./liabilities.js" */
/** @import { Office } from "./office.js" */
/** @import { TableReturn } from "./returns.js" */

/** @typedef {[tone: "bad" | "warn", text: string, way?: HTMLElement | false]} Item */

/** `status` lacks each part that the key may not read. @param {Office} office @param {Row} status @param {TableReturn[]} returns @param {Liabilities["cover"]} cover @param {string[]} unrated coins whose profit has no rate */
export function attentionView(office, status, returns, cover, unrated) {
  const items = [...faults(status, returns, cover), ...chores(office, status, unrated)];
  const lines = items.map(([tone, text, way = false]) =>
    element("li", { "data-tone": tone }, element("span", {}, text), way),
  );
  return [
    lines.length > 0
      ? element("ul", { class: "attention" }, ...lines)
      : element("p", { class: "good" }, "Nothing that this key can see needs a person."),
    isRecent(status.last_backup) && note(`The last backup was made at ${utcTime(status.last_backup)}.`),
  ];
}

/** @param {Row} status @param {TableReturn[]} returns @param {Liabilities["cover"]} cover @returns {Iterable<Item>} */
function* faults(status, returns, cover) {
  if (status.frozen)
    yield ["bad", "The house is frozen after a restore. It takes no bet and pays nothing out."];
  for (const [currency, { covered, surplus }] of Object.entries(cover)) {
    if (covered === false) yield ["bad", `The wallets are short by ${money(surplus.slice(1), currency)}.`];
  }
  for (const table of new Set(returns.filter(({ alarm }) => alarm).map((row) => row.table))) {
    yield ["bad", `The return alarm is on at ${tableName(table)}.`];
  }
  for (const { network, message, time } of status.alerts ?? []) {
    yield ["bad", `The teller on ${network}, at ${utcTime(time)}: ${message}`];
  }
}

/** @param {Office} office @param {Row} status @param {string[]} unrated @returns {Iterable<Item>} */
function* chores(office, status, unrated) {
  const { closed, withdrawals, second_approvals, missing_rates = [], last_backup } = status;
  const queue = () => link("Open the queue", "#/withdrawals");
  if (closed) yield ["warn", "The house is closed, and takes no new bets."];
  if (withdrawals?.pending)
    yield ["warn", `${counted(withdrawals.pending, "withdrawal")} to review.`, queue()];
  if (second_approvals)
    yield ["warn", `${counted(second_approvals, "act")} waiting for a second key.`, queue()];
  const unsent = withdrawals ? withdrawals.approved + withdrawals.claimed : 0;
  if (unsent) yield ["warn", `${counted(unsent, "withdrawal")} approved and not yet sent.`, queue()];
  const heldUp = new Map(unrated.map((currency) => [currency, "the profit in dollars"]));
  for (const { currency, rounds } of missing_rates) heldUp.set(currency, counted(rounds, "round"));
  for (const [currency, what] of heldUp) {
    const way = office.may("promotions") && rateLink(currency);
    yield ["warn", `${currency} has no dollar rate, which holds up ${what}.`, way];
  }
  if (last_backup === null) yield ["warn", "The house has no backup on record."];
  else if (last_backup && !isRecent(last_backup)) {
    yield ["warn", `The last backup is over a day old, from ${utcTime(last_backup)}.`];
  }
}

/** @param {string | null | undefined} time */
function isRecent(time) {
  return Boolean(time && Date.now() - Date.parse(time) <= DAY_MS);
}
