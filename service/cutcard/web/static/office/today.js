/** What needs a person, and how the house is doing. */

import { button, choice, explain, field, panel } from "../casino/widgets.js";
import { counted } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { attentionView } from "./attention.js";
import { countChart, moneyChart } from "./charts.js";
import {
  countOf,
  DOLLARS,
  daysAfter,
  daysBetween,
  showCount,
  showSum,
  sumOf,
  today,
  unitOptions,
  usualUnit,
} from "./figures.js";
import { coverView } from "./liabilities.js";
import { withQuery } from "./office.js";
import { link, problem, utcTime } from "./parts.js";
import { returnsView } from "./returns.js";

/** @import { Row } from "./figures.js" */
/** @import { Office } from "./office.js" */
/** @import { Visit } from "./router.js" */

const DAYS = 30;

/** @param {Visit} visit */
export async function todayPage(visit) {
  const { office } = visit;
  const mayReport = office.may("reports");
  const [status, trends, returns, owed] = await Promise.all([
    office.read("status"),
    mayReport ? readTrends(visit).catch(withoutTrends) : { node: null, unitField: null, unrated: [] },
    mayReport && office.read("reports/returns"),
    mayReport && office.read("reports/liabilities"),
  ]);
  const toolbar = element(
    "div",
    { class: "toolbar" },
    element("p", { class: "muted" }, `As of ${utcTime(new Date().toISOString())}`),
    trends.unitField,
    button("Refresh", () => visit.refresh()),
  );
  const attention = attentionView(office, status, returns.tables ?? [], owed.cover ?? {}, trends.unrated);
  return [
    toolbar,
    panel("Needs a person", ...attention),
    trends.node,
    owed && panel("Liabilities and wallets", coverView(owed)),
    returns && panel("Returns", ...returnsView(returns.tables)),
  ];
}

/** What needs a person must show even while the books are catching up. @param {unknown} error */
function withoutTrends(error) {
  return { node: problem(explain(error)), unitField: null, unrated: [] };
}

/** @param {Visit} visit */
async function readTrends({ office, query, signal }) {
  const unit = query.get("currency") ?? (await usualUnit(office));
  const [first, last] = [daysAfter(today(), 1 - DAYS), today()];
  const asked = { by: "day", from: first, to: daysAfter(last, 1), currency: unit === DOLLARS ? null : unit };
  /** @type {(report: string) => Promise<Row[]>} */
  const read = async (report) => (await office.readOnce(`reports/${report}`, asked)).rows;
  const [turnover, profit] = await Promise.all([read("turnover"), read("profit")]);
  const days = daysBetween(first, last);
  const ofToday = (/** @type {Row[]} */ rows) => rows.filter(({ day }) => day === last);
  const more = (/** @type {string} */ report, /** @type {string} */ text) =>
    link(text, withQuery(`#/reports/${report}`, { currency: unit }));
  /** @param {string} title @param {string} report @param {Row[]} rows @param {string} name */
  const moneyTrend = (title, report, rows, name) =>
    trend(
      title,
      showSum(sumOf(ofToday(rows), name, unit), unit),
      more(report, `${showSum(sumOf(rows, name, unit), unit)} in ${DAYS} days`),
      moneyChart(title, { days, rows, signal }, name, unit),
    );
  const players = trend(
    "Players",
    showCount(countOf(ofToday(turnover), "players")),
    more("turnover", `${counted(showCount(countOf(turnover, "rounds")), "round")} in ${DAYS} days`),
    countChart("Players", { days, rows: turnover, signal }, "players"),
  );
  const node = element(
    "div",
    { class: "trends" },
    moneyTrend("Turnover", "turnover", turnover, "counted"),
    moneyTrend("Profit", "profit", profit, "profit"),
    players,
  );
  const units = choice(unitOptions(office), unit);
  units.addEventListener("change", () => location.assign(withQuery("#/today", { currency: units.value })));
  const unrated = sumOf(profit, "profit", unit) === null ? await unratedCoins(office, asked) : [];
  return { node, unitField: field("Coin", units), unrated };
}

/** A fee or a prize needs a rate too, though `status` counts only rounds. @param {Office} office @param {Row} asked @returns {Promise<string[]>} */
async function unratedCoins(office, asked) {
  const [{ rows }, { missing }] = await Promise.all([
    office.readOnce("reports/profit", { ...asked, by: "currency" }),
    office.read("rates"),
  ]);
  return rows
    .filter((/** @type {Row} */ row) => row.profit_usd === null && missing.includes(row.currency))
    .map((/** @type {Row} */ row) => row.currency);
}

/** @param {string} title @param {string} figure today's @param {HTMLElement} period @param {HTMLElement} chart */
function trend(title, figure, period, chart) {
  const headline = element("p", { class: "headline" }, element("strong", {}, figure), " today");
  return panel(title, headline, element("p", {}, period), chart);
}
