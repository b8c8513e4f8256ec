/** The reports' days and sums. Only a chart ever turns an amount into a Number. */

import { DAY_MS, money } from "../casino/words.js";
import { displayAmount, totalOf } from "../fair/amount.js";

/** @import { Office } from "./office.js" */

/** A row of a report. @typedef {Record<string, any>} Row */

export const DOLLARS = "USD";
const DECIMALS = 18;
const COIN = 10n ** BigInt(DECIMALS);
const CENT = COIN / 100n;

/** In UTC. */
export function today() {
  return new Date().toISOString().slice(0, 10);
}

/** @param {string} day @param {number} count */
export function daysAfter(day, count) {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

/** Both included. @param {string} first @param {string} last */
export function daysBetween(first, last) {
  const length = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  return Array.from({ length }, (_, index) => daysAfter(first, index));
}

/** Dollars, unless the house has no rate at all: then the coin that is played most. @param {Office} office @returns {Promise<string>} */
export async function usualUnit(office) {
  if ((await office.read("rates")).rates.length > 0) return DOLLARS;
  /** @type {Row[]} */
  const unrated = (await office.read("status")).missing_rates;
  return unrated.sort((one, other) => other.rounds - one.rounds)[0]?.currency ?? DOLLARS;
}

/** @param {Office} office @returns {[value: string, label: string][]} */
export function unitOptions(office) {
  return [DOLLARS, ...office.decimals.keys()].map((code) => [
    code,
    code === DOLLARS ? "All, in dollars" : code,
  ]);
}

/** The total of a member such as `profit`, or of `profit_usd`. Null where a rate is missing. @param {Row[]} rows @param {string} name @param {string} unit */
export function sumOf(rows, name, unit) {
  const figures = rows.map((row) => row[unit === DOLLARS ? `${name}_usd` : name]);
  return figures.includes(null) ? null : totalOf(figures.map(readFigure));
}

/** @param {Row[]} rows @param {string} name */
export function countOf(rows, name) {
  return rows.reduce((total, row) => total + row[name], 0);
}

/** @param {number} count */
export function showCount(count) {
  return count.toLocaleString("en");
}

/** Coins in full, and dollars to the nearest cent. @param {bigint | null} units @param {string} [unit] */
export function showSum(units, unit = "") {
  if (units === null) return "No rate";
  if (unit !== DOLLARS) return money(units, unit);
  const cents = ((units < 0n ? -units : units) + CENT / 2n) / CENT;
  const sign = units < 0n && cents > 0n ? "−" : "";
  return `${sign}$${displayAmount((cents / 100n) * COIN)}.${String(cents % 100n).padStart(2, "0")}`;
}

/** @param {bigint} units */
export function roughly(units) {
  return Number(units) / Number(COIN);
}

/** Dollars come with up to 36 decimals, of which an amount's 18 are kept. @param {string} figure */
function readFigure(figure) {
  const [whole = "", fraction = ""] = figure.split(".");
  return BigInt(whole + fraction.slice(0, DECIMALS).padEnd(DECIMALS, "0"));
}
