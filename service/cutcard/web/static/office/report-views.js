/** Each report as a table, with its downloads. */

import { note } from "../casino/widgets.js";
import { money, tableName } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { countChart, moneyChart } from "./charts.js";
import { countOf, DOLLARS, daysAfter, daysBetween, showCount, showSum, sumOf, today } from "./figures.js";
import { coverView } from "./liabilities.js";
import { downloadButton, pagedRecords, records, utcTime } from "./parts.js";
import { returnsView } from "./returns.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Row } from "./figures.js" */
/** @import { Query } from "./office.js" */
/** @import { Column } from "./parts.js" */
/** @import { Visit } from "./router.js" */

/** `first` and `last` are days, and both count. @typedef {{first: string, last: string, by: string, currency: string, table: string}} Asked */
/** @typedef {(visit: Visit, asked: Asked) => Promise<Child[]>} View */
/** The rows that one line of a table adds up. @typedef {{label: string, rows: Row[]}} Line */

const PROFIT_PARTS = {
  game_win: "Games' win",
  fees: "Plus fees",
  prizes: "Less prizes",
  commission: "Less commission",
  adjustments: "Less adjustments",
  shortfalls: "Less shortfalls",
  profit: "Profit",
};
const TURNOVER_PARTS = {
  staked: "Staked",
  returned: "Returned",
  house_win: "House's win",
  theoretical_win: "Win in theory",
  counted: "Turnover",
};
const MOVEMENTS = {
  opening: "Opening",
  deposits: "Deposits",
  deposit_reversals: "Reversed deposits",
  withdrawals: "Withdrawals sent",
  fees: "Fees",
  games: "Players' net win",
  charity: "Expired Antes",
  prizes: "Prizes",
  commission: "Commission",
  adjustments: "Adjustments",
  shortfalls: "Shortfalls",
  grants: "Play money",
  closing: "Closing",
};
const OWED_PARTS = {
  available: "Available",
  held: "Held",
  withdraw_only: "Withdraw only",
  in_play: "In play",
  total: "Total",
};
const CASHIER_LISTS = {
  deposits: "Deposits",
  withdrawals: "Withdrawals",
  adjustments: "Adjustments",
  payments: "Payments",
};

/** @type {View} */
export async function profitView(visit, asked) {
  const query = groupedQuery(asked);
  const { rows, revaluing } = await visit.office.readOnce("reports/profit", query);
  const columns = isInCoins(asked)
    ? [...coinColumns(PROFIT_PARTS), dollarColumn("In dollars", "profit")]
    : Object.entries(PROFIT_PARTS).map(([name, heading]) => dollarColumn(heading, name));
  const span = spanOf(visit, asked, rows);
  return [
    revaluing &&
      element("p", { class: "warn" }, "A rate is being applied. Look again shortly for the dollars."),
    span && moneyChart("Profit", span, "profit", asked.currency),
    groupedTable("Profit", asked, rows, columns),
    downloads(csvButton(visit, "Download CSV", "reports/profit", asked, query)),
  ];
}

/** @type {View} */
export async function turnoverView(visit, asked) {
  const query = groupedQuery(asked);
  const { rows } = await visit.office.readOnce("reports/turnover", query);
  /** @type {Column<Line>[]} */
  const columns = [["Rounds", (line) => showCount(countOf(line.rows, "rounds")), "figure"]];
  // A player may play on many days, so the days' counts have no total.
  if (asked.by === "day") {
    columns.push(["Players", ({ rows: [row, other] }) => !other && showCount(row?.players), "figure"]);
  }
  if (isInCoins(asked)) columns.push(...coinColumns(TURNOVER_PARTS));
  columns.push(dollarColumn(isInCoins(asked) ? "In dollars" : "Turnover", "counted"));
  const span = spanOf(visit, asked, rows);
  const titled = (/** @type {string} */ title, /** @type {HTMLElement} */ chart) =>
    element("figure", {}, element("figcaption", {}, title), chart);
  return [
    span &&
      element(
        "div",
        { class: "columns" },
        titled("Turnover", moneyChart("Turnover", span, "counted", asked.currency)),
        titled("Players", countChart("Players", span, "players")),
      ),
    groupedTable("Turnover", asked, rows, columns),
    downloads(
      csvButton(visit, "Download CSV", "reports/turnover", asked, query),
      csvButton(visit, "Download by player", "reports/turnover", asked, { ...query, by: "player,currency" }),
    ),
  ];
}

/** @type {View} */
export async function movementsView(visit, asked) {
  /** @type {{rows: Row[]}} */
  const { rows } = await visit.office.readOnce("reports/movements", moments(asked));
  const names = Object.entries(MOVEMENTS);
  const used = rows.filter((row) => names.some(([name]) => row[name] !== "0"));
  const isEnd = (/** @type {string} */ name) => name === "opening" || name === "closing";
  const lines = names.filter(([name]) => isEnd(name) || used.some((row) => row[name] !== "0"));
  /** @type {Column<[string, string]>[]} */
  const coins = used.map((row) => [
    row.currency,
    ([name]) => money(row[name], "", { signed: !isEnd(name) }),
    "figure",
  ]);
  const list = records(
    "Movements",
    [["Owed to players", ([, label]) => label], ...coins],
    used.length > 0 ? lines : [],
    "The house owed nothing in these days.",
  );
  list.classList.add("totalled");
  return [list, downloads(csvButton(visit, "Download CSV", "reports/movements", asked, moments(asked)))];
}

/** @type {View} */
export async function liabilitiesView(visit, asked) {
  const query = { at: asked.last < today() ? moments(asked).to : null };
  const report = await visit.office.readOnce("reports/liabilities", query);
  /** @type {Column<[string, Row]>[]} */
  const parts = Object.entries(OWED_PARTS).map(([name, heading]) => [
    heading,
    ([, owed]) => money(owed[name]),
    "figure",
  ]);
  const rows = Object.entries(report.liabilities).filter(([, { total }]) => total !== "0");
  const name = `liabilities-${query.at ? asked.last : today()}.csv`;
  return [
    note(`As of ${utcTime(report.time)}.`),
    records("Liabilities", [["Coin", ([currency]) => currency], ...parts], rows, "Nothing was owed."),
    ...(query.at ? [] : [element("h3", {}, "Beside the wallets"), coverView(report)]),
    downloads(downloadButton(visit.office, "Download CSV", name, "reports/liabilities.csv", query)),
  ];
}

/** @type {View} */
export async function tableReturnsView({ office }) {
  const { tables } = await office.readOnce("reports/returns");
  const name = `returns-${today()}.csv`;
  return [
    ...returnsView(tables),
    downloads(downloadButton(office, "Download CSV", name, "reports/returns.csv")),
  ];
}

/** @type {View} */
export async function cashierView(visit, asked) {
  const buttons = Object.entries(CASHIER_LISTS).map(([name, label]) =>
    csvButton(visit, label, `cashier/${name}`, asked, moments(asked)),
  );
  const addresses = downloadButton(
    visit.office,
    "All deposit addresses",
    `deposit-addresses-${today()}.csv`,
    "cashier/deposit-addresses.csv",
  );
  return [note("Each list of these days, as a CSV file."), downloads(...buttons, addresses)];
}

/** @type {View} */
export async function logView({ office }) {
  const list = await pagedRecords(office, "operator/log", {}, "acts", [
    ["Time", ({ time }) => utcTime(time)],
    ["Key", ({ actor, actor_name }) => element("span", { title: actor }, actor_name ?? actor)],
    ["Act", ({ action }) => action.replaceAll("_", " ")],
    ["Details", ({ details }) => detailsView(details)],
  ]);
  return [list];
}

/** @param {Row} details the ids in an act's path, and its body */
function detailsView({ body, ...ids }) {
  const lines = [...Object.entries(ids), ...Object.entries(body ?? {})].map(([name, value]) =>
    element(
      "div",
      { class: "act-detail" },
      element("span", { class: "muted" }, `${name.replaceAll("_", " ")} `),
      typeof value === "string" ? value : JSON.stringify(value),
    ),
  );
  return lines.length > 0 && element("div", {}, ...lines);
}

/** @param {Asked} asked */
function groupedQuery({ first, last, by, currency, table }) {
  return { by, from: first, to: daysAfter(last, 1), table, currency: currency === DOLLARS ? null : currency };
}

/** @param {Asked} asked */
function moments({ first, last }) {
  return { from: `${first}T00:00:00Z`, to: `${daysAfter(last, 1)}T00:00:00Z` };
}

/** @param {Asked} asked */
function isInCoins({ by, currency }) {
  return by === "currency" || currency !== DOLLARS;
}

/** The days to draw, where there are any. @param {Visit} visit @param {Asked} asked @param {Row[]} rows */
function spanOf({ signal }, { by }, rows) {
  return (
    by === "day" && rows.length > 0 && { days: daysBetween(rows[0]?.day, rows.at(-1)?.day), rows, signal }
  );
}

/** Different coins have no total. @param {Record<string, string>} headings by member @returns {Column<Line>[]} */
function coinColumns(headings) {
  const isOneCoin = (/** @type {Row[]} */ rows) => rows.every((row) => row.currency === rows[0]?.currency);
  return Object.entries(headings).map(([name, heading]) => [
    heading,
    ({ rows }) => isOneCoin(rows) && showCoins(rows, name),
    "figure",
  ]);
}

/** An expected win is no payment, so its 18 decimals would be noise. @param {Row[]} rows @param {string} name */
function showCoins(rows, name) {
  const exact = showSum(sumOf(rows, name, ""));
  return name === "theoretical_win" ? exact.replace(/(\.0*\d{2})\d+/, "$1") : exact;
}

/** @param {string} heading @param {string} name @returns {Column<Line>} */
function dollarColumn(heading, name) {
  return [heading, ({ rows }) => showSum(sumOf(rows, name, DOLLARS), DOLLARS), "figure"];
}

/** @param {string} caption @param {Asked} asked @param {Row[]} rows @param {Column<Line>[]} columns */
function groupedTable(caption, { by }, rows, columns) {
  const labelOf = (/** @type {Row} */ row) =>
    by === "table" ? tableName(row.table ?? "At no table") : row[by];
  const lines = rows.map((row) => ({ label: labelOf(row), rows: [row] }));
  if (rows.length > 1) lines.push({ label: "Total", rows });
  const heading = { day: "Day", table: "Table" }[by] ?? "Coin";
  const list = records(
    caption,
    [[heading, ({ label }) => label], ...columns],
    lines,
    "Nothing in these days.",
  );
  list.classList.toggle("totalled", rows.length > 1);
  return list;
}

/** @param {Visit} visit @param {string} label @param {string} path @param {Asked} asked @param {Query} query */
function csvButton({ office }, label, path, { first, last }, query) {
  const name = `${path.split("/").at(-1)}-${first}-to-${last}.csv`;
  return downloadButton(office, label, name, `${path}.csv`, query);
}

/** @param {HTMLElement[]} buttons */
function downloads(...buttons) {
  return element("div", { class: "row downloads" }, ...buttons);
}
