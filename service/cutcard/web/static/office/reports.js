/** Picks a report and its days. The address holds the choice, so that it can be kept or sent on. */

import { choice, explain, field, panel } from "../casino/widgets.js";
import { Mistake, tableName } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { DOLLARS, daysAfter, today, unitOptions, usualUnit } from "./figures.js";
import { withQuery } from "./office.js";
import { input, link, problem } from "./parts.js";
import {
  cashierView,
  liabilitiesView,
  logView,
  movementsView,
  profitView,
  tableReturnsView,
  turnoverView,
} from "./report-views.js";

/** @import { Office } from "./office.js" */
/** @import { Asked, View } from "./report-views.js" */
/** @import { Visit } from "./router.js" */

/** @typedef {{name: string, title: string, scopes: string[], asks: (keyof Asked)[], view: View}} Report */

/** @type {(keyof Asked)[]} */
const GROUPED = ["first", "last", "by", "currency", "table"];
/** @type {Report[]} */
const REPORTS = [
  { name: "profit", title: "Profit", scopes: ["reports"], asks: GROUPED, view: profitView },
  { name: "turnover", title: "Turnover", scopes: ["reports"], asks: GROUPED, view: turnoverView },
  {
    name: "movements",
    title: "Movements",
    scopes: ["reports"],
    asks: ["first", "last"],
    view: movementsView,
  },
  { name: "liabilities", title: "Liabilities", scopes: ["reports"], asks: ["last"], view: liabilitiesView },
  { name: "returns", title: "Returns", scopes: ["reports"], asks: [], view: tableReturnsView },
  {
    name: "cashier",
    title: "Cashier",
    scopes: ["cashier", "support"],
    asks: ["first", "last"],
    view: cashierView,
  },
  { name: "log", title: "Operator log", scopes: ["admin"], asks: [], view: logView },
];
/** @type {[string, string][]} */
const GROUPS = [
  ["day", "Day"],
  ["table", "Table"],
  ["currency", "Coin"],
];
const DAY_FIELD = { type: "date", required: "", min: "2000-01-01", max: "2999-12-31" };

/** @param {Visit} visit */
export async function reportsPage(visit) {
  const { office, id, query } = visit;
  const allowed = REPORTS.filter(({ scopes }) => office.may(...scopes));
  const report = id ? allowed.find(({ name }) => name === id) : allowed[0];
  const tabs = element("div", { class: "tabs", role: "group", "aria-label": "Reports" });
  for (const { name, title } of allowed) {
    const tab = link(title, withQuery(`#/reports/${name}`, Object.fromEntries(query)));
    if (name === report?.name) tab.ariaCurrent = "true";
    tabs.append(tab);
  }
  if (!report) return [tabs, problem("This key opens no report of that name.")];
  /** @type {Asked} */
  const asked = {
    first: query.get("first") ?? daysAfter(today(), -29),
    last: query.get("last") ?? today(),
    by: query.get("by") ?? "day",
    currency: query.get("currency") ?? (report.asks.includes("currency") ? await usualUnit(office) : DOLLARS),
    table: query.get("table") ?? "",
  };
  const shown = await show(visit, report, asked).catch((error) => problem(explain(error)));
  return [tabs, report.asks.length > 0 && filters(visit, report, asked), shown];
}

/** @param {Visit} visit @param {Report} report @param {Asked} asked */
async function show(visit, { title, asks, view }, asked) {
  const { first, last, by } = asked;
  const isDay = (/** @type {string} */ day) =>
    /^2\d{3}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day);
  if (!isDay(first) || !isDay(last)) throw new Mistake("Pick the days from the calendar.");
  if (asks.includes("first") && last < first) throw new Mistake("The last day is before the first.");
  if (!GROUPS.some(([group]) => group === by)) throw new Mistake("Pick what each row stands for.");
  const made = panel(title, ...(await view(visit, asked)));
  made.classList.add("report");
  return made;
}

/** @param {Visit} visit @param {Report} report @param {Asked} asked */
function filters({ office, query, refresh }, { name, asks }, asked) {
  const all = controls(office, asked, asks.includes("first"));
  const address = (/** @type {Partial<Asked>} */ changes) =>
    withQuery(`#/reports/${name}`, { ...Object.fromEntries(query), ...changes });
  const made = element(
    "form",
    { class: "report-filters" },
    ...asks.map((key) => field(...all[key])),
    element("button", { class: "primary" }, "Show"),
  );
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    const wanted = address(Object.fromEntries(asks.map((key) => [key, all[key][1].value])));
    if (wanted === location.hash) refresh();
    else location.assign(wanted);
  });
  const shortcuts = periods().map(([label, first, last]) => link(label, address({ first, last })));
  return element("div", {}, made, asks.includes("first") && element("p", { class: "periods" }, ...shortcuts));
}

/** @param {Office} office @param {Asked} asked @param {boolean} isRange @returns {Record<keyof Asked, [string, HTMLInputElement | HTMLSelectElement]>} */
function controls(office, { first, last, by, currency, table }, isRange) {
  /** @type {[string, string][]} */
  const tables = office.tables.map((id) => [id, tableName(id)]);
  return {
    first: ["First day", input({ ...DAY_FIELD, value: first })],
    last: [isRange ? "Last day" : "At the end of", input({ ...DAY_FIELD, value: last })],
    by: ["A row for each", choice(GROUPS, by)],
    currency: ["Coin", choice(unitOptions(office), currency)],
    table: ["Table", choice([["", "All"], ...tables], table)],
  };
}

/** @returns {[label: string, first: string, last: string][]} */
function periods() {
  const now = today();
  const monthStart = (/** @type {string} */ day) => `${day.slice(0, 8)}01`;
  const lastMonthEnd = daysAfter(monthStart(now), -1);
  return [
    ["Today", now, now],
    ["This month", monthStart(now), now],
    ["Last month", monthStart(lastMonthEnd), lastMonthEnd],
    ["This year", `${now.slice(0, 4)}-01-01`, now],
  ];
}
